//! Reads and writes that name a place in a log by the hash chain's link.
//!
//! A failover can lose commits, and their seqs then go to other entries. So whoever keeps what they
//! have read keeps its link too, and shows it when they go on. The functions here work on any
//! storage: one with no [`Chain`] gives no links and checks none.
//!
//! Read a link before the content that it is to vouch for. A failover between the two reads then
//! leaves a link that the log lacks, so the mistake is caught.

pub use annals_model::chain::Hash as Link;
use annals_model::{
    Budget, DocId, DocInfo, Entry, NamedVersion, Seq, Slice, Snapshot, Timestamp, Uid,
};
use async_trait::async_trait;

use super::{Act, CollabStorage, Entries, Named, OnExisting, Origin, Range};
use crate::{Error, Result};

/// The end of one entry in one history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub seq: Seq,
    pub link: Option<Link>,
}

/// A document, and what tells its history from another with the same head.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LinkedInfo {
    pub doc: DocInfo,
    /// At the head.
    pub link: Option<Link>,
    /// Rises when the past is changed under the same links, as when a snapshot is replaced.
    pub epoch: Option<u64>,
}

impl LinkedInfo {
    pub fn head(&self) -> Position {
        Position { seq: self.doc.head_seq, link: self.link }
    }
}

pub struct LinkedEntries {
    pub page: Entries,
    /// At the last entry or, with none, at the start of the range.
    pub link: Option<Link>,
    /// At each entry. Empty unless the caller gave a link and the storage can tell.
    pub links: Vec<Link>,
}

/// An append, and what its writer takes the log to be.
#[derive(Clone, Copy)]
pub struct LinkedAppend<'a> {
    pub uid: Option<Uid>,
    /// Before the first entry.
    pub link: Option<Link>,
    pub epoch: Option<u64>,
    pub entries: &'a [Entry],
    /// The version that the entries bring back, or that a revert starts from. The audit log gets it in their transaction.
    pub restores: Option<Seq>,
    /// When the writer took the entries. They lose an author who has been erased since.
    pub received: Timestamp,
}

/// What a storage with a hash chain can do beside [`CollabStorage`].
///
/// A call fails with [`Error::HistoryDiverged`] unless the log has the link that it is given.
#[async_trait]
pub trait Chain: CollabStorage {
    async fn linked_info(&self, id: &DocId) -> Result<Option<LinkedInfo>>;

    /// `history`, or `load` with no range, and the link at the head.
    async fn linked_slice(
        &self,
        id: &DocId,
        range: Option<Range>,
        budget: Budget,
    ) -> Result<Option<(Slice, Option<Link>)>> {
        plain_slice(self, id, range, budget).await
    }

    /// `link` is at the start of the range.
    async fn linked_entries(
        &self,
        id: &DocId,
        range: Range,
        link: Option<Link>,
        budget: Budget,
    ) -> Result<Option<LinkedEntries>>;

    /// Returns the link at the last entry.
    async fn linked_append(&self, id: &DocId, append: LinkedAppend<'_>) -> Result<Option<Link>>;

    /// `basis` is the snapshot's own position, or a later one of the history that gave it.
    async fn save_linked_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        basis: Position,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()>;

    /// The default suits a storage that works the state out itself.
    async fn save_linked_version(
        &self,
        id: &DocId,
        uid: Uid,
        _basis: Position,
        version: NamedVersion,
    ) -> Result<Named> {
        self.save_version(id, uid, version, Origin::History).await
    }
}

/// Compares the link that a caller gave, if any, with the log's.
pub fn check_link(doc: &DocInfo, given: Option<Link>, stored: Option<Link>) -> Result<()> {
    match given.zip(stored) {
        Some((given, stored)) if given != stored => {
            Err(Error::HistoryDiverged { head: doc.head_seq })
        }
        _ => Ok(()),
    }
}

pub async fn info(storage: &dyn CollabStorage, id: &DocId) -> Result<LinkedInfo> {
    let info = match storage.chain() {
        Some(chain) => chain.linked_info(id).await?,
        None => storage.info(id).await?.map(|doc| LinkedInfo { doc, link: None, epoch: None }),
    };
    info.ok_or(Error::DocNotFound)
}

pub async fn slice(
    storage: &dyn CollabStorage,
    id: &DocId,
    range: Option<Range>,
    budget: Budget,
) -> Result<(Slice, Option<Link>)> {
    let slice = match storage.chain() {
        Some(chain) => chain.linked_slice(id, range, budget).await?,
        None => plain_slice(storage, id, range, budget).await?,
    };
    slice.ok_or(Error::DocNotFound)
}

async fn plain_slice<S: CollabStorage + ?Sized>(
    storage: &S,
    id: &DocId,
    range: Option<Range>,
    budget: Budget,
) -> Result<Option<(Slice, Option<Link>)>> {
    let slice = match range {
        Some(range) => storage.history(id, range, budget).await?,
        None => storage.load(id, budget).await?,
    };
    Ok(slice.map(|slice| (slice, None)))
}

pub async fn entries(
    storage: &dyn CollabStorage,
    id: &DocId,
    range: Range,
    link: Option<Link>,
    budget: Budget,
) -> Result<LinkedEntries> {
    let unlinked = |page| LinkedEntries { page, link: None, links: Vec::new() };
    let entries = match storage.chain() {
        Some(chain) => chain.linked_entries(id, range, link, budget).await?,
        None => storage.entries(id, range, budget).await?.map(unlinked),
    };
    entries.ok_or(Error::DocNotFound)
}

pub async fn append(
    storage: &dyn CollabStorage,
    id: &DocId,
    append: LinkedAppend<'_>,
) -> Result<Option<Link>> {
    if let Some(chain) = storage.chain() {
        return chain.linked_append(id, append).await;
    }
    super::request::check_kept(storage, append.entries)?;
    storage.append(id, append.uid, append.entries).await?;
    if let Some((seq, last)) = append.restores.zip(append.entries.last()) {
        storage.witness(Act::of_new_entry(id, seq, last)).await?;
    }
    Ok(None)
}

pub async fn save_snapshot(
    storage: &dyn CollabStorage,
    doc: &DocInfo,
    basis: Position,
    snapshot: &Snapshot,
    existing: OnExisting,
) -> Result<()> {
    let (id, uid) = (&doc.id, Some(doc.uid));
    match storage.chain() {
        Some(chain) => chain.save_linked_snapshot(id, uid, basis, snapshot, existing).await,
        None => storage.save_snapshot(id, uid, snapshot, existing).await,
    }
}

/// Saves a version whose state was read after `basis` was.
pub async fn save_version(
    storage: &dyn CollabStorage,
    basis: &LinkedInfo,
    version: NamedVersion,
) -> Result<Named> {
    let DocInfo { id, uid, .. } = &basis.doc;
    match storage.chain() {
        Some(chain) => chain.save_linked_version(id, *uid, basis.head(), version).await,
        None => storage.save_version(id, *uid, version, Origin::History).await,
    }
}
