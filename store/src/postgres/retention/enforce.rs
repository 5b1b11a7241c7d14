//! Carrying out a verdict, under the locks that keep holds and rules from changing meanwhile.

use std::num::NonZeroU64;

use annals_model::{
    DocId, Seq,
    governance::{Action, Principal, RetentionOutcome as Outcome, Rule},
};

use super::verdict::database_time;
use crate::{
    Result,
    postgres::{
        Cause, Event, PostgresStorage,
        log::DocRow,
        transaction::{Mode, Tx},
    },
};

/// About how many entries are dropped under one lock, which appends and holds wait for.
const ENTRIES_PER_LOCK: u64 = 20_000;
/// The reason on a receipt.
const IDLE: &str = "retention: eraseIdleAfterDays";

/// Why a document is looked at, which decides the caps that count.
#[derive(Clone, Copy)]
pub(super) enum Occasion {
    /// The caller's count.
    Prune { keep_snapshots: u64 },
    /// The rule's count.
    Snapshot,
    /// All of the rule's caps.
    Sweep,
}

impl Occasion {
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

    fn event(self, id: &DocId) -> Event {
        let is_prune = matches!(self, Self::Prune { .. });
        Event::new(if is_prune { Action::DocumentPrune } else { Action::RetentionRun }).doc(id)
    }
}

#[derive(Default)]
pub(super) struct Enforced {
    /// `None` if the document is unknown, or gone.
    pub floor: Option<Seq>,
    pub outcome: Option<Outcome>,
}

impl PostgresStorage {
    pub(in crate::postgres) async fn prune_to(&self, id: &DocId, keep: u64) -> Result<Option<Seq>> {
        let occasion = Occasion::Prune { keep_snapshots: keep };
        Ok(self.enforce(id, occasion, None).await?.floor)
    }

    /// Applies the count of the document's rule. Without one, it takes no lock.
    pub(in crate::postgres) async fn retain_snapshots(
        &self,
        id: &DocId,
        default: Option<NonZeroU64>,
    ) -> Result<Option<Seq>> {
        let retention = self.retention(default).await?;
        if retention.rule_for(id).is_none_or(|rule| rule.keep_snapshots.is_none()) {
            return Ok(None);
        }
        // The rule deletes, not the key that happened to write.
        let system = self.clone().acting_as(Principal::System);
        Ok(system.enforce(id, Occasion::Snapshot, default).await?.floor)
    }

    /// Works in short transactions, each of which judges the document afresh and is audited.
    pub(super) async fn enforce(
        &self,
        id: &DocId,
        occasion: Occasion,
        default: Option<NonZeroU64>,
    ) -> Result<Enforced> {
        let (mut entries, mut snapshots, mut so_far) = (0, 0, None);
        loop {
            let mut tx = self.begin(Mode::Write).await?;
            tx.growth.cause = Some(occasion.cause());
            let Some(mut row) = tx.lock_doc_for_deletion(id).await? else {
                return Ok(Enforced::default());
            };
            let rule = tx.retention(default).await?.rule_for(id).cloned().unwrap_or_default();
            let now = database_time(&mut tx).await?;
            let verdict = tx.verdict(&row, &occasion.narrow(rule), now).await?;
            let goal = match verdict {
                Some(Outcome::Cut { earliest_seq, .. }) => earliest_seq,
                Some(Outcome::Erased { .. }) => {
                    tx.erase_doc(id, row.doc.uid, Some(IDLE.into())).await?;
                    tx.commit().await?;
                    self.database.heads().forget(self.tenant, id);
                    return Ok(Enforced { floor: None, outcome: verdict });
                }
                _ => {
                    if verdict == Some(Outcome::Held) && matches!(occasion, Occasion::Prune { .. })
                    {
                        tx.audit(occasion.event(id).refused("legal_hold")).await?;
                    }
                    tx.commit().await?;
                    let floor = Some(row.doc.earliest_seq);
                    return Ok(Enforced { floor, outcome: so_far.or(verdict) });
                }
            };
            if let Some(floor) = tx.next_floor(&mut row, goal).await? {
                let cut = tx.cut_history(&mut row, floor).await?;
                let event = (occasion.event(id).detail("earliestSeq", cut.floor))
                    .detail("entries", cut.entries)
                    .detail("snapshots", cut.snapshots);
                tx.audit(event).await?;
                (entries, snapshots) = (entries + cut.entries, snapshots + cut.snapshots);
                so_far = Some(Outcome::Cut { earliest_seq: cut.floor, entries, snapshots });
            }
            tx.commit().await?;
            if row.doc.earliest_seq == goal {
                return Ok(Enforced { floor: Some(goal), outcome: so_far });
            }
        }
    }
}

impl Tx {
    /// How far towards `goal` this transaction may cut. `None` if it has been spent on the tally
    /// of authors, which a cut would otherwise bring up to the head all at once.
    async fn next_floor(&mut self, row: &mut DocRow, goal: Seq) -> Result<Option<Seq>> {
        let tallied = row.tallied_seq.plus(ENTRIES_PER_LOCK);
        if tallied < row.doc.head_seq {
            self.tally_through(row, tallied).await?;
            return self.save_doc(row).await.map(|()| None);
        }
        let reach = row.doc.earliest_seq.plus(ENTRIES_PER_LOCK);
        if goal <= reach {
            return Ok(Some(goal));
        }
        // Stopping at stored snapshots keeps the totals as the preview counts them.
        let snapshot = self.snapshot_seq_at(row, reach).await?;
        Ok(Some(if snapshot > row.doc.earliest_seq { snapshot } else { goal }))
    }
}
