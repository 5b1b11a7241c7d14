//! The rows that let a blame and the dashboard's chart start near the end of a long log.
//!
//! They are derived from the log, so any of them may be deleted at any time.

use std::time::Duration;

use annals_model::Seq;

use super::{
    cipher::{Part, is_encrypted},
    codec,
    documents::{self, DocKey, DocRow},
    large_rows, links, snapshot_seqs,
};
use crate::{
    Result,
    fair::memory::{self, cost},
    postgres::db::{Mode, TenantDb, Tx},
    room::work,
    storage::replay_cache::{CacheKind, CachedReplay},
};

/// Of one kind: the row with the highest seq, and so many of those that were stored last.
const RECENT_ROWS: i64 = 3;
/// How long a read waits for a document that an import or an erasure holds.
const PATIENCE: Duration = Duration::from_millis(250);

fn part(row: &DocRow, kind: i16, seq: Seq) -> Part<'static> {
    Part::CachedReplay { kind, seq, epoch: row.epoch }
}

/// A row that does not decrypt is forged, or from another release, and is passed over.
pub(super) async fn get(
    tx: &mut Tx,
    row: &DocRow,
    kind: CacheKind,
    mut seq: Seq,
) -> Result<Option<Vec<u8>>> {
    #[derive(sqlx::FromRow)]
    struct Stored {
        seq: Seq,
        data: Vec<u8>,
    }
    let tenant = tx.tenant;
    let query = |seq: Seq, most: i64| {
        sqlx::query_as(
            "SELECT seq, length(data)::bigint AS total,
                    CASE WHEN length(data) <= $5 THEN data ELSE '' END AS data
             FROM annals.replay_cache
             WHERE tenant_id = $1 AND doc_key = $2 AND kind = $3 AND seq BETWEEN 1 AND $4
             ORDER BY seq DESC
             LIMIT 1",
        )
        .bind(tenant)
        .bind(row.key)
        .bind(kind as i16)
        .bind(seq)
        .bind(most)
    };
    while let Some(found) = large_rows::fetch::<Stored>(tx, |most| query(seq, most)).await?.pop() {
        if is_encrypted(&found.data)
            && let Some(blob) = row.cipher.decrypt(part(row, kind as i16, found.seq), found.data)?
        {
            memory::need(cost::stored(codec::expanded_size(&blob))).await?;
            return work::blocking(move || codec::decode_json(&blob)).await;
        }
        seq = found.seq.minus(1);
    }
    Ok(None)
}

/// It holds the document's lock, so an erasure either sees the row or makes this store none.
pub(crate) async fn put(db: &TenantDb, replay: CachedReplay) -> Result<()> {
    let CachedReplay { basis, snapshots, kind, seq, json } = replay;
    let Some(blob) = work::blocking(move || codec::encode_json(&json)).await?? else {
        return Ok(());
    };
    let mut tx = db.begin(Mode::Write).await?;
    tx.wait_for_locks(PATIENCE).await?;
    let row = documents::lock(&mut tx, &basis.doc.id).await?;
    let is_same =
        |row: &DocRow| (row.doc.uid, Some(row.epoch as u64)) == (basis.doc.uid, basis.epoch);
    let Some(row) = row.filter(is_same) else { return Ok(()) };
    links::check(&mut tx, &row, basis.head()).await?;
    if let Some(count) = snapshots
        && count != snapshot_seqs::count_before(&mut tx, &row, seq).await?
    {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO annals.replay_cache (tenant_id, doc_key, kind, seq, data) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (tenant_id, doc_key, kind, seq) DO UPDATE SET data = excluded.data, stored_at = excluded.stored_at",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(kind as i16)
    .bind(seq)
    .bind(row.cipher.encrypt(part(&row, kind as i16, seq), &blob)?)
    .execute(tx.sql())
    .await?;
    sqlx::query(
        "DELETE FROM annals.replay_cache
         WHERE tenant_id = $1 AND doc_key = $2 AND kind = $3 AND seq IN (
             SELECT seq FROM annals.replay_cache
             WHERE tenant_id = $1 AND doc_key = $2 AND kind = $3
             ORDER BY seq = max(seq) OVER () DESC, stored_at DESC
             OFFSET $4
         )",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(kind as i16)
    .bind(1 + RECENT_ROWS)
    .execute(tx.sql())
    .await?;
    tx.commit().await
}

/// Deletes the rows that depend on the version `seq` or a later one.
pub(crate) async fn clear_from(tx: &mut Tx, doc: DocKey, seq: Seq) -> Result<()> {
    let delete =
        "DELETE FROM annals.replay_cache WHERE tenant_id = $1 AND doc_key = $2 AND seq >= $3";
    sqlx::query(delete).bind(tx.tenant).bind(doc).bind(seq).execute(tx.sql()).await?;
    Ok(())
}
