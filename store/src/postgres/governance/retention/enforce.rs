//! Deleting what a rule has decided, under the locks that keep holds and rules from changing meanwhile.

use std::num::NonZeroU64;

use annals_model::{
    DocId, Seq,
    governance::{Action, Principal, RetentionOutcome as Outcome, Rule},
};

use super::{
    decide::{self, database_time},
    rules,
};
use crate::{
    Result,
    postgres::{
        audit::{self, AuditEvent},
        db::{Mode, TenantDb, Tx, removals::Cause},
        governance::erasure,
        log::{
            append::Heads,
            cut,
            documents::{self, DocRow},
            snapshot_seqs, tally,
        },
    },
};

/// About how many entries are dropped under one lock, which appends and holds wait for.
const ENTRIES_PER_LOCK: u64 = 20_000;

/// The reason on a receipt.
const IDLE: &str = "retention: eraseIdleAfterDays";

/// Why a document is looked at, which decides the caps that count.
#[derive(Clone, Copy)]
pub(super) enum Trigger {
    /// The caller's count.
    Prune { keep_snapshots: u64 },
    /// The rule's count.
    Snapshot,
    /// All of the rule's caps.
    Sweep,
}

impl Trigger {
    fn narrow(self, rule: Rule) -> Rule {
        let keep_snapshots = match self {
            Self::Prune { keep_snapshots } => Some(keep_snapshots),
            Self::Snapshot => rule.keep_snapshots,
            Self::Sweep => return rule,
        };
        Rule { keep_snapshots, keep_at_least_days: rule.keep_at_least_days, ..Rule::default() }
    }

    fn cause(self) -> Cause {
        if matches!(self, Self::Prune { .. }) { Cause::Prune } else { Cause::Retention }
    }

    fn event(self, id: &DocId) -> AuditEvent {
        let is_prune = matches!(self, Self::Prune { .. });
        AuditEvent::new(if is_prune { Action::DocumentPrune } else { Action::RetentionRun }).doc(id)
    }
}

#[derive(Default)]
pub(super) struct Enforced {
    /// `None` if the document is unknown, or gone.
    pub floor: Option<Seq>,
    pub outcome: Option<Outcome>,
}

pub(crate) async fn prune_to(db: &TenantDb, id: &DocId, keep: u64) -> Result<Option<Seq>> {
    let trigger = Trigger::Prune { keep_snapshots: keep };
    Ok(enforce(db, id, trigger, None).await?.floor)
}

/// Applies the count of the document's rule. Without one, it takes no lock.
pub(crate) async fn retain_snapshots(
    db: &TenantDb,
    id: &DocId,
    default: Option<NonZeroU64>,
) -> Result<Option<Seq>> {
    let retention = rules::current_rules(db, default).await?;
    if retention.rule_for(id).is_none_or(|rule| rule.keep_snapshots.is_none()) {
        return Ok(None);
    }
    // The rule deletes, not the key that happened to write.
    let system = db.clone().acting_as(Principal::System);
    Ok(enforce(&system, id, Trigger::Snapshot, default).await?.floor)
}

/// Works in short transactions, each of which judges the document afresh and is audited.
pub(super) async fn enforce(
    db: &TenantDb,
    id: &DocId,
    trigger: Trigger,
    default: Option<NonZeroU64>,
) -> Result<Enforced> {
    let (mut entries, mut snapshots, mut so_far) = (0, 0, None);
    loop {
        let mut tx = db.begin(Mode::Write).await?;
        tx.growth.cause = Some(trigger.cause());
        let Some(mut row) = documents::lock_for_deletion(&mut tx, id).await? else {
            return Ok(Enforced::default());
        };
        let rule = rules::rules(&mut tx, default).await?.rule_for(id).cloned().unwrap_or_default();
        let now = database_time(&mut tx).await?;
        let decision = decide::decide(&mut tx, &row, &trigger.narrow(rule), now).await?;
        let verdict = decision.as_ref().map(|(outcome, _)| outcome.clone());
        let (goal, unheld) = match decision {
            Some((Outcome::Cut { earliest_seq, .. }, Some(unheld))) => (earliest_seq, unheld),
            Some((Outcome::Erased { .. }, Some(unheld))) => {
                erasure::erase_locked_document(&mut tx, id, row.doc.uid, Some(IDLE.into()), unheld)
                    .await?;
                tx.commit().await?;
                db.database.state::<Heads>().forget(db.tenant, id);
                return Ok(Enforced { floor: None, outcome: verdict });
            }
            _ => {
                if verdict == Some(Outcome::Held) && matches!(trigger, Trigger::Prune { .. }) {
                    audit::record(&mut tx, trigger.event(id).refused("legal_hold")).await?;
                }
                tx.commit().await?;
                let floor = Some(row.doc.earliest_seq);
                return Ok(Enforced { floor, outcome: so_far.or(verdict) });
            }
        };
        if let Some(floor) = next_floor(&mut tx, &mut row, goal).await? {
            let cut = cut::apply(&mut tx, &mut row, floor, unheld).await?;
            let event = (trigger.event(id).detail("earliestSeq", cut.floor))
                .detail("entries", cut.entries)
                .detail("snapshots", cut.snapshots);
            audit::record(&mut tx, event).await?;
            (entries, snapshots) = (entries + cut.entries, snapshots + cut.snapshots);
            so_far = Some(Outcome::Cut { earliest_seq: cut.floor, entries, snapshots });
        }
        tx.commit().await?;
        if row.doc.earliest_seq == goal {
            return Ok(Enforced { floor: Some(goal), outcome: so_far });
        }
    }
}

/// How far towards `goal` this transaction may cut. `None` if it has been spent on the tally
/// of authors, which a cut would otherwise bring up to the head all at once.
async fn next_floor(tx: &mut Tx, row: &mut DocRow, goal: Seq) -> Result<Option<Seq>> {
    let tallied = row.tallied_seq.plus(ENTRIES_PER_LOCK);
    if tallied < row.doc.head_seq {
        tally::through(tx, row, tallied).await?;
        return documents::save(tx, row).await.map(|()| None);
    }
    let reach = row.doc.earliest_seq.plus(ENTRIES_PER_LOCK);
    if goal <= reach {
        return Ok(Some(goal));
    }
    // Stopping at stored snapshots keeps the totals as the preview counts them.
    let snapshot = snapshot_seqs::at(tx, row, reach).await?;
    Ok(Some(if snapshot > row.doc.earliest_seq { snapshot } else { goal }))
}
