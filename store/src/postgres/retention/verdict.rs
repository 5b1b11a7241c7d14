//! What a rule takes from one document. Nothing here writes.

use annals_model::{
    Seq, Timestamp,
    governance::{RetentionOutcome as Outcome, Rule},
};

use crate::{
    Result,
    postgres::{log::DocRow, transaction::Tx},
};

impl Tx {
    /// `None` if the document has nothing to lose.
    pub(super) async fn verdict(
        &mut self,
        row: &DocRow,
        rule: &Rule,
        now: Timestamp,
    ) -> Result<Option<Outcome>> {
        let doc = &row.doc;
        let loss = if rule.idle_by(now).is_some_and(|time| doc.updated_at <= time) {
            let snapshots = self.count_snapshots_before(row, doc.head_seq.plus(1)).await?;
            Outcome::Erased { entries: doc.head_seq.since(doc.earliest_seq), snapshots }
        } else {
            let by_count = self.floor_by_count(row, rule, now).await?;
            let floor = by_count.max(self.floor_by_age(row, rule, now).await?);
            if floor <= doc.earliest_seq {
                return Ok(None);
            }
            let cut = self.plan_cut(row, floor).await?;
            if cut.entries == 0 {
                return Ok(None);
            }
            Outcome::Cut { earliest_seq: cut.floor, entries: cut.entries, snapshots: cut.snapshots }
        };
        Ok(Some(if self.is_held(&doc.id).await? { Outcome::Held } else { loss }))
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
            Some(time) if row.doc.created_at <= time => self.last_written_by(row, time).await,
            _ => Ok(row.doc.earliest_seq),
        }
    }
}
