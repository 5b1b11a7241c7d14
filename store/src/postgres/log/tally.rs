//! How much each actor wrote, and when.
//!
//! Counting on every append would cost it another update, so the counts trail the log and are
//! brought up to the head by whoever needs them.

use std::collections::BTreeMap;

use annals_model::{Budget, Seq, Timestamp};

use super::{
    actors::{ActorNo, column},
    documents::DocRow,
    segments,
};
use crate::{Result, postgres::db::Tx};

/// One actor's part of a run of entries.
struct ActorCount {
    actor: ActorNo,
    entries: i64,
    first: (Seq, Timestamp),
    last: (Seq, Timestamp),
}

/// Each actor's part of a run of entries.
#[derive(Default)]
struct Tally(BTreeMap<ActorNo, ActorCount>);

impl Tally {
    /// Entries must come in order.
    fn count(&mut self, actor: ActorNo, seq: Seq, at: Timestamp) {
        let first = ActorCount { actor, entries: 0, first: (seq, at), last: (seq, at) };
        let count = self.0.entry(actor).or_insert(first);
        count.entries += 1;
        count.last = (seq, at);
    }

    fn into_counts(self) -> Vec<ActorCount> {
        self.0.into_values().collect()
    }
}

/// Brings the counts up to the head.
pub(crate) async fn through_head(tx: &mut Tx, row: &mut DocRow) -> Result<()> {
    let head = row.doc.head_seq;
    through(tx, row, head).await
}

pub(crate) async fn through(tx: &mut Tx, row: &mut DocRow, to: Seq) -> Result<()> {
    while row.tallied_seq < to {
        let (tally, reached) = step(tx, row, row.tallied_seq, to).await?;
        let counts = tally.into_counts();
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
        .bind(tx.tenant)
        .bind(row.key)
        .bind(column(&counts, |count| count.actor))
        .bind(column(&counts, |count| count.entries))
        .bind(column(&counts, |count| count.first.0))
        .bind(column(&counts, |count| count.first.1))
        .bind(column(&counts, |count| count.last.0))
        .bind(column(&counts, |count| count.last.1))
        .execute(tx.sql())
        .await?;
        row.tallied_seq = reached;
    }
    Ok(())
}

/// Takes the entries up to `floor` out of the counts, and deletes the actors who wrote no
/// others. It reads those entries, so it comes before their deletion.
pub(super) async fn remove_before(tx: &mut Tx, row: &mut DocRow, floor: Seq) -> Result<()> {
    through_head(tx, row).await?;
    sqlx::query(
        "DELETE FROM annals.actors WHERE tenant_id = $1 AND doc_key = $2 AND last_seq <= $3",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(floor)
    .execute(tx.sql())
    .await?;
    // Those who wrote on both sides of the floor, with their count of entries above it.
    let mut straddling: BTreeMap<ActorNo, i64> = sqlx::query_as(
        "SELECT actor, entries FROM annals.actors
         WHERE tenant_id = $1 AND doc_key = $2 AND first_seq <= $3",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(floor)
    .fetch_all(tx.sql())
    .await?
    .into_iter()
    .collect();

    let mut after = row.doc.earliest_seq;
    while !straddling.is_empty() && after < row.doc.head_seq {
        let is_pruned = after < floor;
        let end = if is_pruned { floor } else { row.doc.head_seq.min(after.plus(1000)) };
        let (tally, reached) = step(tx, row, after, end).await?;
        for count in tally.into_counts() {
            if is_pruned {
                straddling.entry(count.actor).and_modify(|entries| *entries -= count.entries);
            } else if let Some(entries) = straddling.remove(&count.actor) {
                restart_actor(tx, row, ActorCount { entries, ..count }).await?;
            }
        }
        after = reached;
    }
    Ok(())
}

async fn restart_actor(tx: &mut Tx, row: &DocRow, count: ActorCount) -> Result<()> {
    sqlx::query(
        "UPDATE annals.actors SET entries = $4, first_seq = $5, first_at = $6
         WHERE tenant_id = $1 AND doc_key = $2 AND actor = $3",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(count.actor)
    .bind(count.entries)
    .bind(count.first.0)
    .bind(count.first.1)
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// Counts the leading entries of `(after, to]`, and says how far it came.
async fn step(tx: &mut Tx, row: &DocRow, after: Seq, to: Seq) -> Result<(Tally, Seq)> {
    let records = segments::records(tx, row, (after, to), Budget::REPLY).await?;
    let mut tally = Tally::default();
    for record in &records {
        tally.count(record.actor, record.seq, record.at);
    }
    Ok((tally, after.plus(records.len() as u64)))
}
