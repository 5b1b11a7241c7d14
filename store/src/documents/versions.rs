//! Giving names to versions, and reading them back.

use annals_model::{DocId, NamedVersion, Seq, Uid, VersionName};

use super::Documents;
use crate::{
    Error, Result,
    storage::{Named, Origin, check_uid},
    world,
};

impl Documents {
    /// Keeps the state at `seq` under `name`, which moves there if it is in use.
    ///
    /// Repeating a call changes nothing, and succeeds even if `seq` has been pruned since.
    pub async fn name_version(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        name: VersionName,
        seq: Seq,
    ) -> Result<Named> {
        // The uid is read before the state, so the state cannot be of an erased predecessor.
        let doc = self.storage.info(id).await?.ok_or(Error::DocNotFound)?;
        check_uid(&doc, uid)?;
        if let Some(stored) = self.storage.named_version(id, &name).await?
            && stored.seq == seq
        {
            return Ok(Named { version: stored.info(), is_new: false });
        }
        let state = self.state(id, Some(seq)).await?.state;
        let version = NamedVersion { name, seq, created_at: world::now(), state };
        self.storage.save_version(id, doc.uid, version, Origin::History).await
    }

    pub async fn named_version(&self, id: &DocId, name: &VersionName) -> Result<NamedVersion> {
        let version = self.stored_version(id, name).await?;
        let doc = self.storage.info(id).await?.ok_or(Error::DocNotFound)?;
        self.witness_read(&doc, version.seq).await?;
        Ok(version)
    }

    /// For Annals' own use, and so not audited.
    pub(super) async fn stored_version(
        &self,
        id: &DocId,
        name: &VersionName,
    ) -> Result<NamedVersion> {
        match self.storage.named_version(id, name).await? {
            Some(version) => Ok(version),
            None if self.storage.info(id).await?.is_none() => Err(Error::DocNotFound),
            None => Err(Error::NotFound(
                "no version has that name; list the document's versions".into(),
            )),
        }
    }
}
