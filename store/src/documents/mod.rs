//! What the service does with one tenant's documents, on any storage.

mod append;
mod attribution;
mod blame;
mod browse;
mod content;
mod events;
mod replay_cache;
mod restore;
mod revert;
mod sequencers;
mod snapshots;
mod state;
#[cfg(test)]
mod tests;
mod threads;
mod timeline;
mod tracked_replay;
mod turns;
mod versions;

use std::sync::Arc;

use annals_model::{Budget, DocId, DocInfo, FormatName, Json, Seq, Slice, Snapshot, TenantId, Uid};

#[cfg(feature = "postgres")]
pub(crate) use self::threads::threads_in;
pub use self::{
    append::{Append, Stored},
    attribution::{Method, Tracked},
    browse::{Saved, VersionView},
    events::{Event, LinkedEvent, Permit},
    sequencers::Sequencers,
};
use crate::{
    CollabStorage, Result,
    fair::memory,
    room::{self, Binding, Policy},
    storage::{
        Act, Created, Entries, NewDoc, OnExisting, Range, check_snapshot, check_uid,
        linked::{self, Link, LinkedEntries, Position},
    },
};

/// One tenant's documents. It is cheap to make and to clone.
///
/// Reads go to the storage, never to a cache. An unknown document is [`Error::DocNotFound`](crate::Error).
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
        snapshot: Json,
    ) -> Result<Created> {
        let format = format.unwrap_or_else(|| self.default_format.clone());
        memory::patiently(|| async {
            let snapshot = match format.replayer()? {
                Some(replayer) => room::check_initial(replayer, snapshot.clone()).await?,
                None => snapshot.clone(),
            };
            self.storage.create_doc(NewDoc::new(id.clone(), format.clone(), snapshot)).await
        })
        .await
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
        self.save_linked_snapshot(id, uid, None, snapshot, existing).await
    }

    /// As [`Documents::save_snapshot`], only to the history that has `link` at the snapshot's seq.
    #[doc(hidden)]
    pub async fn save_linked_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        link: Option<Link>,
        snapshot: Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        let mut basis = Position { seq: snapshot.seq, link };
        // The storage checks it again. Only a write that names its document may go by a hint,
        // which could be of an earlier one with that id.
        let hint = self.sequencers.doc(&(self.tenant, id.clone())).filter(|doc| {
            let is_opaque = matches!(doc.format.replayer(), Ok(None));
            is_opaque && uid.is_some() && check_snapshot(doc, uid, snapshot.seq).is_ok()
        });
        let doc = match hint {
            Some(doc) => doc,
            None => {
                let seen = linked::info(&*self.storage, id).await?;
                if link.is_none() && matches!(seen.doc.format.replayer(), Ok(Some(_))) {
                    basis = seen.head();
                }
                seen.doc
            }
        };
        check_uid(&doc, uid)?;
        let (storage, replayer) = (&*self.storage, Binding::Service.replayer(&doc)?);
        let save =
            |it| room::save_snapshot(storage, self.policy, &doc, replayer, basis, it, existing);
        memory::patiently(|| save(snapshot.clone())).await
    }

    /// The latest snapshot, and as much of the tail as one reply carries.
    pub async fn load(&self, id: &DocId) -> Result<Slice> {
        Ok(self.linked_slice(id, None).await?.0)
    }

    /// The greatest snapshot at or before the range, and as many entries as one reply carries.
    pub async fn history(&self, id: &DocId, range: Range) -> Result<Slice> {
        Ok(self.linked_slice(id, Some(range)).await?.0)
    }

    /// [`Documents::history`], or [`Documents::load`] with no range, and the link at the head.
    #[doc(hidden)]
    pub async fn linked_slice(
        &self,
        id: &DocId,
        range: Option<Range>,
    ) -> Result<(Slice, Option<Link>)> {
        let (slice, link) = linked::slice(&*self.storage, id, range, Budget::REPLY).await?;
        if range.is_some() {
            self.witness_read(&slice.doc, slice.snapshot.seq).await?;
        }
        Ok((slice, link))
    }

    /// The entries after the range's start, up to and including its end.
    pub async fn entries(&self, id: &DocId, range: Range, budget: Budget) -> Result<Entries> {
        Ok(self.linked_entries(id, range, None, budget).await?.page)
    }

    /// As [`Documents::entries`], only of the history that has `link` at the range's start.
    #[doc(hidden)]
    pub async fn linked_entries(
        &self,
        id: &DocId,
        range: Range,
        link: Option<Link>,
        budget: Budget,
    ) -> Result<LinkedEntries> {
        let read = linked::entries(&*self.storage, id, range, link, budget).await?;
        if let Some(first) = read.page.entries.first() {
            self.witness_read(&read.page.doc, first.seq.minus(1)).await?;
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
