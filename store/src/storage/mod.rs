//! The `CollabStorage` contract: what an adapter implements.

mod act;
mod authors;
#[doc(hidden)]
pub mod linked;
mod reader;
#[doc(hidden)]
pub mod replay_cache;
mod request;
mod staging;
mod versions;
mod watch;

use std::{num::NonZeroU64, time::Duration};

use annals_model::{
    Author, Budget, CommentId, DocId, DocInfo, Entry, HoldId, NamedVersion, Page, PageRequest, Seq,
    Slice, Snapshot, Thread, ThreadKey, Uid, VersionInfo, VersionName, archive::Seal, chain::Hash,
    signature::Signed,
};
use async_trait::async_trait;

pub(crate) use self::reader::{last_stretches, next_entries};
pub(crate) use self::staging::{Gathered, check_unmoved};
#[cfg(feature = "postgres")]
pub(crate) use self::watch::Alarm;
pub(crate) use self::watch::{Notifier, Topic};
pub use self::{
    act::Act,
    reader::DocReader,
    request::{
        Created, Entries, IfMatch, NewDoc, OnExisting, Range, check_append, check_snapshot,
        check_uid,
    },
    staging::{Stage, Staging},
    versions::{Named, Origin, check_named_version},
    watch::{Pulse, Watch},
};
use crate::{Error, Result};

/// An append-only log and snapshots for each document of one tenant.
///
/// The twelve required methods are Jodit's contract. The rest have defaults: some are built on
/// the twelve and can be made faster, others answer [`Error::Unsupported`].
///
/// Every call is atomic, and a write is durable when it returns. An adapter treats payloads as
/// bytes and never replays them. [`contract`](crate::contract) checks all of this.
#[async_trait]
pub trait CollabStorage: Send + Sync {
    /// Connects and prepares the schema. Awaited before any other call.
    async fn init(&self) -> Result<()>;

    /// Releases what `init` took.
    async fn close(&self) -> Result<()>;

    /// The latest snapshot and the entries after it, or `None` for an unknown document.
    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>>;

    /// Registers a document with its first snapshot. If the id is taken, nothing changes.
    async fn create_doc(&self, doc: NewDoc) -> Result<Created>;

    /// Stores all of `entries` or none, under the rules of [`check_append`].
    ///
    /// Entries that are already stored are never stored again. An adapter may answer them with
    /// [`Error::SeqConflict`]: [`Room`](crate::Room) recognizes a retry by itself.
    async fn append(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()>;

    /// Stores a snapshot under the rules of [`check_snapshot`]. An identical one changes nothing.
    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()>;

    /// The greatest snapshot at or before the range's start and the entries from there to its
    /// end, as [`Range::resolve`] gives them. `None` for an unknown document.
    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>>;

    /// Keeps the newest `keep_snapshots` snapshots and the entries after the oldest of them.
    /// Does nothing for 0, or with fewer stored. Comments stay.
    ///
    /// Returns the floor afterwards, or `None` for an unknown document.
    async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>>;

    /// Follows each stored snapshot, and prunes to the policy's `default` count. A storage with
    /// retention rules of its own applies those instead. Returns the floor, if it looked.
    async fn retain(&self, id: &DocId, default: Option<NonZeroU64>) -> Result<Option<Seq>> {
        match default {
            Some(keep_snapshots) => self.prune(id, keep_snapshots.get()).await,
            None => Ok(None),
        }
    }

    /// Threads in the order of their [`ThreadKey`]. Empty for an unknown document.
    async fn list_comments(
        &self,
        id: &DocId,
        page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>>;

    /// Stores a thread, replacing the one with its id, if [`IfMatch::check`] allows.
    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()>;

    /// Does nothing if the document or the thread is unknown.
    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()>;

    /// Erases a document and all of its data. Does nothing if it is unknown.
    async fn delete_doc(&self, id: &DocId) -> Result<()>;

    /// Whether it stores an entry's agent, [`ClientId::agent`](annals_model::ClientId::agent), and its
    /// [`meta`](annals_model::Patches::meta). An entry that has either is refused unless it does.
    fn keeps_agents_and_meta(&self) -> bool {
        false
    }

    /// Those of `ids` that an erased document had. The default remembers none.
    async fn erased_among(&self, _ids: &[DocId]) -> Result<Vec<DocId>> {
        Ok(Vec::new())
    }

    /// The documents that a legal hold covers now, in the byte order of their ids.
    async fn list_held(
        &self,
        _hold: HoldId,
        _page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        Err(Error::Unsupported("legal holds"))
    }

    /// Documents whose id starts with `prefix`, in the byte order of their ids.
    async fn list_docs(
        &self,
        _prefix: &str,
        _page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        Err(Error::Unsupported("listing documents"))
    }

    /// Stores a version under the rules of [`check_named_version`]. It stays through every prune
    /// and goes with its document. A name in use moves; at its own seq, nothing changes.
    ///
    /// An adapter has all four methods for named versions, or none.
    async fn save_version(
        &self,
        _id: &DocId,
        _uid: Uid,
        _version: NamedVersion,
        _origin: Origin,
    ) -> Result<Named> {
        Err(versions::UNSUPPORTED)
    }

    /// `None` if the document or the name is unknown.
    async fn named_version(
        &self,
        _id: &DocId,
        _name: &VersionName,
    ) -> Result<Option<NamedVersion>> {
        Err(versions::UNSUPPORTED)
    }

    /// Named versions in the byte order of their names. `None` for an unknown document.
    async fn list_versions(
        &self,
        _id: &DocId,
        _page: PageRequest<VersionName>,
    ) -> Result<Option<Page<VersionInfo, VersionName>>> {
        Err(versions::UNSUPPORTED)
    }

    /// Does nothing if the document or the name is unknown.
    async fn delete_version(&self, _id: &DocId, _name: &VersionName) -> Result<()> {
        Err(versions::UNSUPPORTED)
    }

    /// A document without its content.
    async fn info(&self, id: &DocId) -> Result<Option<DocInfo>> {
        Ok(self.load(id, Budget::NONE).await?.map(|slice| slice.doc))
    }

    /// The entries after the range's start, up to and including its end.
    ///
    /// The default reads from the snapshot before the range, which is slow where snapshots are rare.
    async fn entries(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Entries>> {
        reader::entries_from_history(self, id, range, budget).await
    }

    /// One thread.
    async fn comment(&self, id: &DocId, comment: &CommentId) -> Result<Option<Thread>> {
        let mut after = None;
        loop {
            let page = self.list_comments(id, PageRequest::after(after)).await?;
            let found = page.items.into_iter().find(|thread| thread.id() == comment);
            if found.is_some() || page.next.is_none() {
                return Ok(found);
            }
            after = page.next;
        }
    }

    /// Who made the entries that are kept, in the order of their first ones. Entries without a
    /// user count as one author. `None` for an unknown document.
    ///
    /// The default reads the whole log for each page.
    async fn authors(
        &self,
        id: &DocId,
        page: PageRequest<Seq>,
    ) -> Result<Option<Page<Author, Seq>>> {
        let Some(mut reader) = self.reader(id).await? else { return Ok(None) };
        authors::count(&mut *reader, page).await.map(Some)
    }

    /// Lets a storage that keeps an audit log record `act`. An error fails the caller's request.
    async fn witness(&self, _act: Act<'_>) -> Result<()> {
        Ok(())
    }

    /// Keeps it for [`DocReader::cached`], unless the document's past has changed since it was read.
    #[doc(hidden)]
    async fn cache(&self, _replay: replay_cache::CachedReplay) -> Result<()> {
        Ok(())
    }

    /// Tells a stream of events or a room when to read the document again. The default polls.
    fn watch(&self, _id: &DocId) -> Watch {
        Watch::polling(Duration::from_millis(250))
    }

    /// What a stream of events reads at each poll. With the default, it also lists the threads.
    async fn pulse(&self, id: &DocId) -> Result<Option<Pulse>> {
        Ok(self.info(id).await?.map(|doc| Pulse { doc, comment_revision: None }))
    }

    /// Opens a document for a read that takes many steps. `None` for an unknown document.
    ///
    /// The default makes one call for each step, and fails a step whose data has gone meanwhile.
    async fn reader<'a>(&'a self, id: &DocId) -> Result<Option<Box<dyn DocReader + 'a>>> {
        let doc = self.info(id).await?;
        Ok(doc.map(|doc| Box::new(reader::Stepwise { storage: self, doc }) as _))
    }

    /// Signs the digest of an export. The default has no key, and leaves exports unsigned.
    async fn sign_export(&self, _sha256: Hash) -> Result<Option<Signed<Seal>>> {
        Ok(None)
    }

    /// The same storage, if it keeps a hash chain. One that wraps another must not pass this on:
    /// the calls of the chain would go past the wrapper.
    #[doc(hidden)]
    fn chain(&self) -> Option<&dyn linked::Chain> {
        None
    }

    /// Starts a write that takes many steps and appears whole: an import.
    ///
    /// The default gathers the steps in memory and writes them through the required methods.
    async fn stage<'a>(&'a self, stage: Stage) -> Result<Box<dyn Staging + 'a>> {
        Ok(Box::new(staging::Gathered::new(self, stage)))
    }
}
