//! Where a document's snapshots lie, found without opening their packs.

use annals_model::Seq;

use super::{documents::DocRow, snapshots::missing};
use crate::{Result, postgres::db::Tx};

/// The seq of the oldest of the newest `count` snapshots. `None` for 0, or with fewer stored.
pub(crate) async fn oldest_of_newest(tx: &mut Tx, row: &DocRow, count: u64) -> Result<Option<Seq>> {
    if count == 0 {
        return Ok(None);
    }
    Ok(sqlx::query_scalar(
        "SELECT unnest(seqs) AS seq
         FROM (
             SELECT seqs FROM annals.snapshots
             WHERE tenant_id = $1 AND doc_key = $2
             ORDER BY first_seq DESC
             LIMIT $3
         ) AS newest
         ORDER BY seq DESC
         OFFSET $3 - 1 LIMIT 1",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(count.min(Seq::MAX.get()) as i64)
    .fetch_optional(tx.sql())
    .await?)
}

/// The seq of the greatest snapshot at or before `seq`.
pub(crate) async fn at(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<Seq> {
    let found: Option<Seq> = sqlx::query_scalar(
        "SELECT max(seq)
         FROM (
             SELECT seqs FROM annals.snapshots
             WHERE tenant_id = $1 AND doc_key = $2 AND first_seq <= $3
             ORDER BY first_seq DESC
             LIMIT 1
         ) AS pack, unnest(seqs) AS seq
         WHERE seq <= $3",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(seq)
    .fetch_one(tx.sql())
    .await?;
    found.ok_or_else(|| missing(seq))
}

pub(crate) async fn count_before(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<u64> {
    let count: i64 = sqlx::query_scalar(
        "SELECT count(*) FROM annals.snapshots, unnest(seqs) AS seq
         WHERE tenant_id = $1 AND doc_key = $2 AND first_seq < $3 AND seq < $3",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(seq)
    .fetch_one(tx.sql())
    .await?;
    Ok(count as u64)
}
