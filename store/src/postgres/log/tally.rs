//! How much each actor wrote, and when.
//!
//! Counting on every append would cost it another update, so the counts trail the log and are
//! brought up to the head by whoever needs them.

use std::collections::BTreeMap;

use annals_model::{Budget, Seq, Timestamp};

use super::{
    actors::{ActorNo, column},
    row::DocRow,
};
use crate::{Result, postgres::transaction::Tx};

/// One actor's part of a run of entries.
struct Share {
    actor: ActorNo,
    entries: i64,
    first: (Seq, Timestamp),
    last: (Seq, Timestamp),
}

/// Each actor's part of a run of entries.
#[derive(Default)]
struct Tally(BTreeMap<ActorNo, Share>);

impl Tally {
    /// Entries must come in order.
    fn count(&mut self, actor: ActorNo, seq: Seq, at: Timestamp) {
        let first = Share { actor, entries: 0, first: (seq, at), last: (seq, at) };
        let share = self.0.entry(actor).or_insert(first);
        share.entries += 1;
        share.last = (seq, at);
    }

    fn into_shares(self) -> Vec<Share> {
        self.0.into_values().collect()
    }
}

impl Tx {
    /// Brings the counts up to the head.
    pub(in crate::postgres) async fn tally(&mut self, row: &mut DocRow) -> Result<()> {
        let head = row.doc.head_seq;
        self.tally_through(row, head).await
    }

    pub(in crate::postgres) async fn tally_through(
        &mut self,
        row: &mut DocRow,
        to: Seq,
    ) -> Result<()> {
        while row.tallied_seq < to {
            let (tally, reached) = self.tally_step(row, row.tallied_seq, to).await?;
            let shares = tally.into_shares();
            sqlx::query(
                "UPDATE annals.actors AS a
                 SET entries = a.entries + new.entries,
                     first_seq = coalesce(a.first_seq, new.first_seq),
                     first_at = coalesce(a.first_at, new.first_at),
                     last_seq = new.last_seq,
                     last_at = new.last_at
                 FROM unnest($3, $4, $5, $6, $7, $8)
                     AS new (actor, entries, first_seq, first_at, last_seq, last_at)
                 WHERE a.tenant_id = $1 AND a.doc_key = $2 AND a.actor = ANY($3) AND a.actor = new.actor",
            )
            .bind(self.tenant)
            .bind(row.key)
            .bind(column(&shares, |share| share.actor))
            .bind(column(&shares, |share| share.entries))
            .bind(column(&shares, |share| share.first.0))
            .bind(column(&shares, |share| share.first.1))
            .bind(column(&shares, |share| share.last.0))
            .bind(column(&shares, |share| share.last.1))
            .execute(self.sql())
            .await?;
            row.tallied_seq = reached;
        }
        Ok(())
    }

    /// Takes the entries up to `floor` out of the counts, and deletes the actors who wrote no
    /// others. It reads those entries, so it comes before their deletion.
    pub(super) async fn untally(&mut self, row: &mut DocRow, floor: Seq) -> Result<()> {
        self.tally(row).await?;
        sqlx::query(
            "DELETE FROM annals.actors WHERE tenant_id = $1 AND doc_key = $2 AND last_seq <= $3",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(floor)
        .execute(self.sql())
        .await?;
        // Those who wrote on both sides of the floor, with their count of entries above it.
        let mut straddling: BTreeMap<ActorNo, i64> = sqlx::query_as(
            "SELECT actor, entries FROM annals.actors
             WHERE tenant_id = $1 AND doc_key = $2 AND first_seq <= $3",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(floor)
        .fetch_all(self.sql())
        .await?
        .into_iter()
        .collect();

        let mut after = row.doc.earliest_seq;
        while !straddling.is_empty() && after < row.doc.head_seq {
            let is_pruned = after < floor;
            let end = if is_pruned { floor } else { row.doc.head_seq.min(after.plus(1000)) };
            let (tally, reached) = self.tally_step(row, after, end).await?;
            for share in tally.into_shares() {
                if is_pruned {
                    straddling.entry(share.actor).and_modify(|entries| *entries -= share.entries);
                } else if let Some(entries) = straddling.remove(&share.actor) {
                    self.restart_actor(row, Share { entries, ..share }).await?;
                }
            }
            after = reached;
        }
        Ok(())
    }

    async fn restart_actor(&mut self, row: &DocRow, share: Share) -> Result<()> {
        sqlx::query(
            "UPDATE annals.actors SET entries = $4, first_seq = $5, first_at = $6
             WHERE tenant_id = $1 AND doc_key = $2 AND actor = $3",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(share.actor)
        .bind(share.entries)
        .bind(share.first.0)
        .bind(share.first.1)
        .execute(self.sql())
        .await?;
        Ok(())
    }

    /// Counts the leading entries of `(after, to]`, and says how far it came.
    async fn tally_step(&mut self, row: &DocRow, after: Seq, to: Seq) -> Result<(Tally, Seq)> {
        let records = self.records(row, (after, to), Budget::REPLY).await?;
        let mut tally = Tally::default();
        for record in &records {
            tally.count(record.actor, record.seq, record.at);
        }
        Ok((tally, after.plus(records.len() as u64)))
    }
}
