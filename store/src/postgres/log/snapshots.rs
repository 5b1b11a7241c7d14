//! Reading and writing single snapshots, whichever packs they lie in.

use annals_model::{DocId, Seq, Snapshot, Uid};

use super::{
    Unheld,
    append::Heads,
    documents::DocRow,
    packs::{self, OpenPack},
};
use crate::{
    Error, Result,
    postgres::db::{
        TenantDb, Tx, calls,
        spans::{self, Traced},
    },
    storage::{check_snapshot, linked::Position},
};

/// Beyond this, the round trips saved are nothing beside compressing twice after a wrong guess, and
/// a connection that is kept for calls would keep the room.
pub(super) const ONE_CALL_BYTES: usize = 1 << 20;

/// The usual snapshot is small, follows an append on the same node, and is the latest. Stores
/// such a one in one round trip, and returns false for any other.
pub(crate) async fn add_latest(
    db: &TenantDb,
    id: &DocId,
    uid: Option<Uid>,
    basis: Position,
    snapshot: &Snapshot,
) -> Result<bool> {
    if snapshot.state.size() > ONE_CALL_BYTES {
        return Ok(false);
    }
    let head = db.database.state::<Heads>().entry(db.tenant, id).get();
    let fits = |row: &DocRow| {
        check_snapshot(&row.doc, uid, snapshot.seq).is_ok()
            && basis.link.is_none_or(|link| link == row.head_link)
    };
    let Some(head) = head.filter(|head| fits(&head.row)) else { return Ok(false) };
    let mut pack = OpenPack::default();
    pack.fill(vec![snapshot.clone()]).await?;
    // A transaction reads the keys anew, and so finds a customer's new token.
    let Ok(pack) = pack.close(db.tenant, &head.row, &head.keyring).await else { return Ok(false) };
    let call = (calls::prepare(db, "SELECT annals.add_snapshot($1, $2, $3, $4, $5, $6, $7, $8)")?)
        .bind(head.row.key)
        .bind(&head.row.mac)
        .bind(snapshot.seq)
        .bind(&pack.mac)
        .bind(&pack.data);
    calls::run_write(db, call).traced(spans::call("add_snapshot")).await
}

/// What storing a snapshot changed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SnapshotWrite {
    Added,
    Replaced,
    Same,
}

/// The greatest snapshot at or before `seq`.
pub(crate) async fn at(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<Snapshot> {
    let pack = packs::at(tx, row, seq).await?;
    packs::authentic(tx, row, pack)?.snapshot_at(seq).await
}

/// The snapshots after `after` that share a pack with the first of them.
pub(super) async fn after(tx: &mut Tx, row: &DocRow, after: Seq) -> Result<Vec<Snapshot>> {
    let first = sqlx::query_scalar(
        "SELECT first_seq FROM annals.snapshots
         WHERE tenant_id = $1 AND doc_key = $2 AND $3 < ANY(seqs) AND first_seq >= coalesce((
             SELECT max(first_seq) FROM annals.snapshots
             WHERE tenant_id = $1 AND doc_key = $2 AND first_seq <= $3
         ), 0)
         ORDER BY first_seq
         LIMIT 1",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(after)
    .fetch_optional(tx.sql())
    .await?;
    let Some(first) = first else { return Ok(Vec::new()) };
    let pack = packs::at(tx, row, first).await?;
    packs::authentic(tx, row, pack)?.snapshots_from(after.plus(1)).await
}

/// Where the first pack after the one at `after` starts, or the first of all.
pub(super) async fn pack_after(
    tx: &mut Tx,
    row: &DocRow,
    after: Option<Seq>,
) -> Result<Option<Seq>> {
    Ok(sqlx::query_scalar(
        "SELECT min(first_seq) FROM annals.snapshots
         WHERE tenant_id = $1 AND doc_key = $2 AND first_seq > (SELECT coalesce($3, -1))",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(after)
    .fetch_one(tx.sql())
    .await?)
}

/// All of the pack that starts at `first`.
pub(super) async fn packed_snapshots(
    tx: &mut Tx,
    row: &DocRow,
    first: Seq,
) -> Result<Vec<Snapshot>> {
    let pack = packs::at(tx, row, first).await?;
    packs::authentic(tx, row, pack)?.snapshots_from(Seq::ZERO).await
}

/// Stores one snapshot anywhere in the history.
pub(crate) async fn put(
    tx: &mut Tx,
    row: &mut DocRow,
    snapshot: Snapshot,
    may_replace: Option<Unheld>,
) -> Result<SnapshotWrite> {
    // Without replay, a blame goes by the snapshots.
    super::replay_cache::clear_from(tx, row.key, snapshot.seq).await?;
    if last_in_pack_at(tx, row, snapshot.seq).await? < Some(snapshot.seq) {
        row.sealed_seq = row.sealed_seq.min(snapshot.seq.minus(1));
        insert(tx, row, vec![snapshot]).await?;
        return Ok(SnapshotWrite::Added);
    }
    let pack = packs::at(tx, row, snapshot.seq).await?;
    let first = pack.first_seq;
    let mut snapshots = packs::authentic(tx, row, pack)?.snapshots_from(first).await?;
    let place = snapshots.binary_search_by_key(&snapshot.seq, |stored| stored.seq);
    match place {
        Ok(index) if snapshots[index] == snapshot => return Ok(SnapshotWrite::Same),
        Ok(_) if may_replace.is_none() => return Err(Error::SnapshotExists),
        Ok(index) => snapshots[index] = snapshot,
        Err(index) => snapshots.insert(index, snapshot),
    }
    packs::delete(tx, row, first, first).await?;
    insert(tx, row, snapshots).await?;
    Ok(if place.is_ok() { SnapshotWrite::Replaced } else { SnapshotWrite::Added })
}

/// Deletes the snapshots before `floor`, which must have one itself.
pub(super) async fn delete_before(tx: &mut Tx, row: &mut DocRow, floor: Seq) -> Result<()> {
    let pack = packs::at(tx, row, floor).await?;
    if pack.first_seq == floor {
        return packs::delete(tx, row, Seq::ZERO, floor.minus(1)).await;
    }
    let kept = packs::authentic(tx, row, pack)?.snapshots_from(floor).await?;
    packs::delete(tx, row, Seq::ZERO, floor).await?;
    insert(tx, row, kept).await
}

/// Stores ordered snapshots among which no stored one lies.
pub(super) async fn insert(tx: &mut Tx, row: &mut DocRow, snapshots: Vec<Snapshot>) -> Result<()> {
    let mut open = OpenPack::default();
    let mut packs = open.fill(snapshots).await?;
    packs.push(open);
    packs::insert(tx, row, packs).await
}

/// The last snapshot of the last pack that starts at or before `seq`.
pub(crate) async fn last_in_pack_at(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<Option<Seq>> {
    Ok(sqlx::query_scalar(
        "SELECT seqs[cardinality(seqs)] FROM annals.snapshots
         WHERE tenant_id = $1 AND doc_key = $2 AND first_seq <= $3
         ORDER BY first_seq DESC
         LIMIT 1",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(seq)
    .fetch_optional(tx.sql())
    .await?)
}

pub(super) fn missing(seq: Seq) -> Error {
    Error::Corrupt(format!("the snapshot for seq {seq} is missing"))
}
