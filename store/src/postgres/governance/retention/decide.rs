//! What a rule takes from one document. Nothing here writes.

use annals_model::{
    Seq, Timestamp,
    governance::{RetentionOutcome as Outcome, Rule},
};

use crate::{
    Result,
    postgres::{
        db::Tx,
        governance::holds,
        log::{
            Unheld,
            cut::{self, Cut},
            documents::DocRow,
            segments, snapshot_seqs,
        },
    },
};

/// The moment that ages are counted to. What it decides cannot be undone, so it is not the node's
/// estimate of the database's time, but that time itself.
pub(super) async fn database_time(tx: &mut Tx) -> Result<Timestamp> {
    Ok(sqlx::query_scalar("SELECT now()").fetch_one(tx.sql()).await?)
}

/// `None` if the document has nothing to lose.
pub(super) async fn decide(
    tx: &mut Tx,
    row: &DocRow,
    rule: &Rule,
    now: Timestamp,
) -> Result<Option<(Outcome, Option<Unheld>)>> {
    let doc = &row.doc;
    let is_idle = rule.idle_by(now).is_some_and(|time| doc.updated_at <= time);
    let floor = match is_idle {
        true => None,
        false => {
            let by_count = floor_by_count(tx, row, rule, now).await?;
            Some(by_count.max(floor_by_age(tx, row, rule, now).await?))
        }
    };
    if floor.is_some_and(|floor| floor <= doc.earliest_seq) {
        return Ok(None);
    }
    // Before the counting, which takes longer with each snapshot that a hold keeps.
    let unheld = holds::allow_deletion(tx, &doc.id).await?;
    if unheld.is_none() {
        return Ok(Some((Outcome::Held, None)));
    }
    let outcome = match floor {
        Some(floor) => {
            let Cut { floor, entries, snapshots } = cut::plan(tx, row, floor).await?;
            Outcome::Cut { earliest_seq: floor, entries, snapshots }
        }
        None => Outcome::Erased {
            entries: doc.head_seq.since(doc.earliest_seq),
            snapshots: snapshot_seqs::count_before(tx, row, doc.head_seq.plus(1)).await?,
        },
    };
    Ok(Some((outcome, unheld)))
}

/// Always a stored snapshot, also where the minimum holds it back.
async fn floor_by_count(tx: &mut Tx, row: &DocRow, rule: &Rule, now: Timestamp) -> Result<Seq> {
    let earliest = row.doc.earliest_seq;
    let oldest = snapshot_seqs::oldest_of_newest(tx, row, rule.keep_snapshots.unwrap_or(0)).await?;
    let Some(floor) = oldest.filter(|floor| *floor > earliest) else { return Ok(earliest) };
    let Some(time) = rule.protects_after(now) else { return Ok(floor) };
    let limit = segments::last_written_by(tx, row, time).await?;
    snapshot_seqs::at(tx, row, floor.min(limit)).await
}

async fn floor_by_age(tx: &mut Tx, row: &DocRow, rule: &Rule, now: Timestamp) -> Result<Seq> {
    match rule.expires_by(now) {
        Some(time) if row.doc.created_at <= time => {
            let last = segments::last_written_by(tx, row, time).await?;
            cut::floor_for(tx, row, last).await
        }
        _ => Ok(row.doc.earliest_seq),
    }
}
