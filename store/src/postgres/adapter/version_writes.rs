//! Saving and deleting a named version. Moving or deleting one destroys its state, so a hold
//! refuses that and the audit log has it.

use annals_model::{DocId, NamedVersion, Uid, VersionName, changes::EventType, governance::Action};

use crate::{
    Error, Result,
    postgres::governance::erasure::in_flight,
    postgres::{
        audit::{self, AuditEvent},
        db::{Mode, TenantDb, meters},
        governance::holds,
        log::{changes, documents, links, versions},
    },
    storage::{Named, Origin, check_named_version, linked::Position},
};

pub(crate) async fn save(
    db: &TenantDb,
    id: &DocId,
    uid: Uid,
    basis: Position,
    mut version: NamedVersion,
    origin: Origin,
) -> Result<Named> {
    let mut tx = db.begin(Mode::Write).await?;
    let mut row = documents::lock_for_deletion(&mut tx, id).await?.ok_or(Error::DocNotFound)?;
    check_named_version(&row.doc, uid, version.seq, origin)?;
    links::check(&mut tx, &row, basis).await?;
    if let Some(user) = version.user_id.take() {
        version.user_id = in_flight::unless_erased(&mut tx, user, version.created_at).await?;
    }
    let stored = versions::info(&mut tx, &row, &version.name).await?;
    let named = Named { version: version.info(), is_new: stored.is_none() };
    let moved = match stored {
        Some(stored) if stored.seq == version.seq => {
            return Ok(Named { version: stored, ..named });
        }
        Some(stored) => {
            let event = AuditEvent::new(Action::VersionMove).doc(id).detail("seq", stored.seq);
            let Some(unheld) = holds::allow_deletion(&mut tx, id).await? else {
                return holds::refuse(tx, event).await;
            };
            versions::delete(&mut tx, &mut row, &version.name, unheld).await?;
            Some(event.detail("toSeq", version.seq))
        }
        None => None,
    };
    versions::add(&mut tx, &mut row, version).await?;
    documents::save(&mut tx, &mut row).await?;
    changes::note(&mut tx, &row, EventType::VersionNamed, Some(named.version.seq), None).await?;
    if let Some(event) = moved {
        audit::record(&mut tx, event).await?;
    }
    meters::commit_if_admitted(tx).await?;
    Ok(named)
}

pub(crate) async fn delete(db: &TenantDb, id: &DocId, name: &VersionName) -> Result<()> {
    let mut tx = db.begin(Mode::Write).await?;
    let Some(mut row) = documents::lock_for_deletion(&mut tx, id).await? else { return Ok(()) };
    let Some(stored) = versions::info(&mut tx, &row, name).await? else { return Ok(()) };
    let event = AuditEvent::new(Action::VersionDelete).doc(id).detail("seq", stored.seq);
    let Some(unheld) = holds::allow_deletion(&mut tx, id).await? else {
        return holds::refuse(tx, event).await;
    };
    versions::delete(&mut tx, &mut row, name, unheld).await?;
    documents::save(&mut tx, &mut row).await?;
    audit::record(&mut tx, event).await?;
    tx.commit().await
}
