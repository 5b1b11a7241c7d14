//! Giving names to versions, and reading them back.

use annals_model::{DocId, NamedVersion, Seq, Uid, UserId, VersionName};

use super::Documents;
use crate::{
    Error, Result,
    fair::memory,
    room::check_version,
    storage::{Named, check_uid, linked},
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
        self.name_version_as(id, uid, name, seq, None).await
    }

    /// As [`Documents::name_version`], and records who gave the name.
    pub async fn name_version_as(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        name: VersionName,
        seq: Seq,
        user_id: Option<UserId>,
    ) -> Result<Named> {
        memory::patiently(|| self.try_naming(id, uid, name.clone(), seq, user_id.clone())).await
    }

    async fn try_naming(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        name: VersionName,
        seq: Seq,
        user_id: Option<UserId>,
    ) -> Result<Named> {
        let created_at = world::now();
        // The uid and the link are read before the state. So the storage refuses a state that is
        // of an erased predecessor, or of entries that a failover has lost.
        let basis = linked::info(&*self.storage, id).await?;
        check_uid(&basis.doc, uid)?;
        if let Some(stored) = self.storage.named_version(id, &name).await?
            && stored.seq == seq
        {
            return Ok(Named { version: stored.info(), is_new: false });
        }
        // The link vouches for nothing after it.
        check_version(&basis.doc, seq)?;
        let state = self.state(id, Some(seq)).await?.state;
        let version = NamedVersion { name, seq, created_at, user_id, state };
        linked::save_version(&*self.storage, &basis, version).await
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
