//! Saving a snapshot. Replacing one destroys it, so a hold refuses that and the audit log has it.

use annals_model::{DocId, FormatName, Snapshot, Uid, governance::Action};

use crate::{
    Error, Result,
    postgres::{
        audit::{self, AuditEvent},
        db::{Mode, TenantDb, locks, meters},
        governance::holds,
        log::{
            changes, documents, links,
            snapshots::{self, SnapshotWrite},
        },
    },
    storage::{OnExisting, check_snapshot, linked::Position},
};

pub(crate) async fn save(
    db: &TenantDb,
    id: &DocId,
    uid: Option<Uid>,
    basis: Position,
    snapshot: &Snapshot,
    existing: OnExisting,
) -> Result<()> {
    if snapshots::add_latest(db, id, uid, basis, snapshot).await? {
        return Ok(());
    }
    let mut tx = db.begin(Mode::Write).await?;
    if existing == OnExisting::Replace {
        locks::for_deletion(&mut tx).await?;
    }
    let mut row = documents::lock(&mut tx, id).await?.ok_or(Error::DocNotFound)?;
    check_snapshot(&row.doc, uid, snapshot.seq)?;
    links::check(&mut tx, &row, basis).await?;
    let may_replace = match existing {
        OnExisting::Replace => holds::allow_deletion(&mut tx, id).await?,
        OnExisting::Refuse => None,
    };
    let is_held = existing == OnExisting::Replace && may_replace.is_none();
    let put = snapshots::put(&mut tx, &mut row, snapshot.clone(), may_replace).await;
    let event = AuditEvent::new(Action::SnapshotReplace).doc(id).detail("seq", snapshot.seq);
    if is_held && matches!(put, Err(Error::SnapshotExists)) {
        return holds::refuse(tx, event).await;
    }
    let is_replaced = match put? {
        // Nothing is written, so a suspension has nothing to refuse.
        SnapshotWrite::Same => return tx.commit().await,
        put => put == SnapshotWrite::Replaced,
    };
    row.epoch += i64::from(is_replaced);
    documents::save(&mut tx, &mut row).await?;
    if row.doc.format == FormatName::OPAQUE {
        changes::note_rewrite(&mut tx, &row).await?;
    }
    if is_replaced {
        audit::record(&mut tx, event).await?;
    }
    meters::commit_if_admitted(tx).await
}
