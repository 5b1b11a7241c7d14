//! What the service does with one tenant's documents, on any storage.

mod append;
mod attribution;
mod browse;
mod events;
mod restore;
mod sequencers;
mod state;
#[cfg(test)]
mod tests;
mod trail;
mod turns;
mod versions;

use std::sync::Arc;

use annals_model::{Budget, DocId, DocInfo, FormatName, Json, Seq, Slice, Snapshot, TenantId, Uid};

pub use self::{
    append::Append,
    attribution::{Tracked, View},
    browse::{Content, Sight},
    events::{Event, Permit},
    sequencers::Sequencers,
};
use crate::{
    CollabStorage, Error, Result,
    room::{self, Binding, Policy},
    storage::{Act, Created, Entries, NewDoc, OnExisting, Range, check_snapshot, check_uid},
};

/// One tenant's documents. It is cheap to make and to clone.
///
/// Reads go to the storage, never to a cache. An unknown document is [`Error::DocNotFound`].
#[derive(Clone)]
pub struct Documents {
    storage: Arc<dyn CollabStorage>,
    tenant: TenantId,
    policy: Policy,
    default_format: FormatName,
    sequencers: Sequencers,
}

impl Documents {
    /// `storage` must be the storage of `tenant`, which keeps its documents apart in `sequencers`.
    pub fn new(
        storage: Arc<dyn CollabStorage>,
        tenant: TenantId,
        policy: Policy,
        sequencers: Sequencers,
    ) -> Self {
        Self { storage, tenant, policy, default_format: FormatName::OPAQUE, sequencers }
    }

    /// With this format, in place of `opaque`, for a new document that names none.
    pub fn with_default_format(self, default_format: FormatName) -> Self {
        Self { default_format, ..self }
    }

    pub fn default_format(&self) -> &FormatName {
        &self.default_format
    }

    pub fn storage(&self) -> &Arc<dyn CollabStorage> {
        &self.storage
    }

    pub fn policy(&self) -> Policy {
        self.policy
    }

    /// Registers a document. If the id is taken, nothing changes.
    pub async fn create(
        &self,
        id: DocId,
        format: Option<FormatName>,
        mut snapshot: Json,
    ) -> Result<Created> {
        let format = format.unwrap_or_else(|| self.default_format.clone());
        if let Some(replayer) = format.replayer()? {
            snapshot = room::check_initial(replayer, snapshot).await?;
        }
        self.storage.create_doc(NewDoc::new(id, format, snapshot)).await
    }

    /// Stores a client's snapshot, then prunes as the policy says.
    ///
    /// On a replayable format it must be the replayed state, however it is spelt.
    pub async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        // The storage checks it again. Only a write that names its document may go by a hint,
        // which could be of an earlier one with that id.
        let hint = self.sequencers.doc(&(self.tenant, id.clone()));
        let doc = match hint
            .filter(|doc| uid.is_some() && check_snapshot(doc, uid, snapshot.seq).is_ok())
        {
            Some(doc) => doc,
            None => self.storage.info(id).await?.ok_or(Error::DocNotFound)?,
        };
        check_uid(&doc, uid)?;
        let replayer = Binding::Service.replayer(&doc)?;
        room::save_snapshot(&*self.storage, self.policy, &doc, replayer, snapshot, existing).await
    }

    /// The latest snapshot, and as much of the tail as one reply carries.
    pub async fn load(&self, id: &DocId) -> Result<Slice> {
        self.storage.load(id, Budget::REPLY).await?.ok_or(Error::DocNotFound)
    }

    /// The greatest snapshot at or before the range, and as many entries as one reply carries.
    pub async fn history(&self, id: &DocId, range: Range) -> Result<Slice> {
        let slice = self.storage.history(id, range, Budget::REPLY).await?;
        let slice = slice.ok_or(Error::DocNotFound)?;
        self.witness_read(&slice.doc, slice.snapshot.seq).await?;
        Ok(slice)
    }

    /// The entries after the range's start, up to and including its end.
    pub async fn entries(&self, id: &DocId, range: Range, budget: Budget) -> Result<Entries> {
        let read = self.storage.entries(id, range, budget).await?.ok_or(Error::DocNotFound)?;
        if let Some(first) = read.entries.first() {
            self.witness_read(&read.doc, first.seq.minus(1)).await?;
        }
        Ok(read)
    }

    /// Comes before a caller sees the version `seq`.
    async fn witness_read(&self, doc: &DocInfo, seq: Seq) -> Result<()> {
        let act = match seq < doc.head_seq {
            true => Act::ReadPast { doc, seq },
            false => Act::Browse { doc, seq },
        };
        self.storage.witness(act).await
    }

    /// As [`CollabStorage::prune`]: the floor afterwards, or `None` for an unknown document.
    pub async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>> {
        self.storage.prune(id, keep_snapshots).await
    }

    /// Drops this node's copy of a document's content, after an erasure that went past this handle.
    #[doc(hidden)]
    pub fn forget(&self, id: &DocId) {
        self.sequencers.forget(&(self.tenant, id.clone()));
    }

    /// Erases a document, whatever state it is in. Does nothing if it is unknown.
    pub async fn delete(&self, id: &DocId) -> Result<()> {
        let (this, key) = (self.clone(), (self.tenant, id.clone()));
        room::work::finish(async move {
            let deleted = this.storage.delete_doc(&key.1).await;
            this.sequencers.forget(&key);
            deleted
        })
        .await
    }
}
