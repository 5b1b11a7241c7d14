//! Saving and deleting a named version. Moving or deleting one destroys its state, so a hold
//! refuses that and the audit log has it.

use annals_model::{DocId, NamedVersion, Uid, VersionName, governance::Action};

use crate::{
    Error, Result,
    postgres::{Event, PostgresStorage, log::links, transaction::Mode},
    storage::{Named, Origin, check_named_version, linked::Position},
};

impl PostgresStorage {
    pub(super) async fn write_version(
        &self,
        id: &DocId,
        uid: Uid,
        basis: Position,
        version: NamedVersion,
        origin: Origin,
    ) -> Result<Named> {
        let mut tx = self.begin(Mode::Write).await?;
        let mut row = tx.lock_doc_for_deletion(id).await?.ok_or(Error::DocNotFound)?;
        check_named_version(&row.doc, uid, version.seq, origin)?;
        links::check(&mut tx, &row, basis).await?;
        let stored = tx.version_info(&row, &version.name).await?;
        let named = Named { version: version.info(), is_new: stored.is_none() };
        let moved = match stored {
            Some(stored) if stored.seq == version.seq => {
                return Ok(Named { version: stored, ..named });
            }
            Some(stored) => {
                let event = Event::new(Action::VersionMove).doc(id).detail("seq", stored.seq);
                if tx.is_held(id).await? {
                    return tx.refuse_for_hold(event).await;
                }
                tx.delete_version(&mut row, &version.name).await?;
                Some(event.detail("toSeq", version.seq))
            }
            None => None,
        };
        tx.add_version(&mut row, version).await?;
        tx.save_doc(&mut row).await?;
        if let Some(event) = moved {
            tx.audit(event).await?;
        }
        tx.commit_if_admitted().await?;
        Ok(named)
    }

    pub(super) async fn remove_version(&self, id: &DocId, name: &VersionName) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        let Some(mut row) = tx.lock_doc_for_deletion(id).await? else { return Ok(()) };
        let Some(stored) = tx.version_info(&row, name).await? else { return Ok(()) };
        let event = Event::new(Action::VersionDelete).doc(id).detail("seq", stored.seq);
        if tx.is_held(id).await? {
            return tx.refuse_for_hold(event).await;
        }
        tx.delete_version(&mut row, name).await?;
        tx.save_doc(&mut row).await?;
        tx.audit(event).await?;
        tx.commit().await
    }
}
