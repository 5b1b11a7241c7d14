//! What a rule takes from one document. Nothing here writes.

use annals_model::{
    Seq, Timestamp,
    governance::{RetentionOutcome as Outcome, Rule},
};

use crate::{
    Result,
    postgres::{
        log::{Cut, DocRow},
        transaction::Tx,
    },
};

/// The moment that ages are counted to. What it decides cannot be undone, so it is not the node's
/// estimate of the database's time, but that time itself.
pub(super) async fn database_time(tx: &mut Tx) -> Result<Timestamp> {
    Ok(sqlx::query_scalar("SELECT now()").fetch_one(tx.sql()).await?)
}

impl Tx {
    /// `None` if the document has nothing to lose.
    pub(super) async fn verdict(
        &mut self,
        row: &DocRow,
        rule: &Rule,
        now: Timestamp,
    ) -> Result<Option<Outcome>> {
        let doc = &row.doc;
        let is_idle = rule.idle_by(now).is_some_and(|time| doc.updated_at <= time);
        let floor = match is_idle {
            true => None,
            false => {
                let by_count = self.floor_by_count(row, rule, now).await?;
                Some(by_count.max(self.floor_by_age(row, rule, now).await?))
            }
        };
        if floor.is_some_and(|floor| floor <= doc.earliest_seq) {
            return Ok(None);
        }
        // Before the counting, which takes longer with each snapshot that a hold keeps.
        if self.is_held(&doc.id).await? {
            return Ok(Some(Outcome::Held));
        }
        Ok(Some(match floor {
            Some(floor) => {
                let Cut { floor, entries, snapshots } = self.plan_cut(row, floor).await?;
                Outcome::Cut { earliest_seq: floor, entries, snapshots }
            }
            None => Outcome::Erased {
                entries: doc.head_seq.since(doc.earliest_seq),
                snapshots: self.count_snapshots_before(row, doc.head_seq.plus(1)).await?,
            },
        }))
    }

    /// Always a stored snapshot, also where the minimum holds it back.
    async fn floor_by_count(&mut self, row: &DocRow, rule: &Rule, now: Timestamp) -> Result<Seq> {
        let earliest = row.doc.earliest_seq;
        let oldest = self.oldest_of_newest_snapshots(row, rule.keep_snapshots.unwrap_or(0)).await?;
        let Some(floor) = oldest.filter(|floor| *floor > earliest) else { return Ok(earliest) };
        let Some(time) = rule.protects_after(now) else { return Ok(floor) };
        let limit = self.last_written_by(row, time).await?;
        self.snapshot_seq_at(row, floor.min(limit)).await
    }

    async fn floor_by_age(&mut self, row: &DocRow, rule: &Rule, now: Timestamp) -> Result<Seq> {
        match rule.expires_by(now) {
            Some(time) if row.doc.created_at <= time => {
                let last = self.last_written_by(row, time).await?;
                self.floor_for(row, last).await
            }
            _ => Ok(row.doc.earliest_seq),
        }
    }
}
