//! Writing one document in many steps that appear together.

use std::collections::BTreeMap;

use annals_model::{
    Budget, DocInfo, Entry, Json, NamedVersion, Seq, Snapshot, Thread, Timestamp, VersionName,
};
use async_trait::async_trait;

use super::{
    CollabStorage, IfMatch, NewDoc, OnExisting, Origin, check_append, check_named_version,
    check_snapshot, check_uid, versions,
};
use crate::{Error, Result};

/// The document that a [`Staging`] writes.
#[derive(Clone, Debug)]
pub enum Stage {
    /// A new one. Fails with [`Error::AlreadyExists`], at the latest on commit, if the id is taken.
    New(NewDoc),
    /// More of one. Fails, at the latest on commit, if it is gone or its head has moved.
    Extend(DocInfo),
}

/// Writes that nobody sees before `commit`. Dropping it stores nothing.
#[async_trait]
pub trait Staging: Send {
    /// When a new document's first version came about, if that is after its creation. It comes first.
    #[doc(hidden)]
    fn set_start_time(&mut self, _time: Timestamp) {}

    async fn append(&mut self, entries: Vec<Entry>) -> Result<()>;

    /// Adds snapshots in order of seq, none past what has been appended.
    ///
    /// One that the document had before the staging stays; one that was staged is replaced.
    async fn add_snapshots(&mut self, snapshots: Vec<Snapshot>) -> Result<()>;

    /// Adds a thread, unless the document has one with its id. Returns whether it was added.
    async fn add_comment(&mut self, thread: Thread) -> Result<bool>;

    /// Adds a named version, unless the document has one with its name. Returns whether it did.
    ///
    /// It must not lie past what has been appended. One below the floor is dropped, at the latest
    /// on commit, unless the document is new.
    async fn add_version(&mut self, _version: NamedVersion) -> Result<bool> {
        Err(versions::UNSUPPORTED)
    }

    /// The greatest snapshot at or before `seq` and all entries from there to `seq`, staged or
    /// stored. `seq` must not be below the floor.
    async fn version(&mut self, seq: Seq) -> Result<(Snapshot, Vec<Entry>)>;

    async fn commit(self: Box<Self>) -> Result<()>;

    /// Commits, less the names of the users who were erased since the import `began`. If the
    /// document's id was erased since then, it stores nothing and returns false.
    #[doc(hidden)]
    async fn commit_unless_erased(self: Box<Self>, _began: Timestamp) -> Result<bool> {
        self.commit().await.map(|()| true)
    }
}

/// Staging for any adapter. A failed commit removes a new document again; a reader that races
/// with the commit can see it incomplete, which only the adapter itself could prevent.
pub(crate) struct Gathered<'a, S: ?Sized> {
    pub storage: &'a S,
    pub stage: Stage,
    /// The document as it will be.
    doc: DocInfo,
    pub entries: Vec<Entry>,
    pub snapshots: BTreeMap<Seq, Json>,
    pub threads: BTreeMap<annals_model::CommentId, Thread>,
    pub versions: BTreeMap<VersionName, NamedVersion>,
}

impl<'a, S: CollabStorage + ?Sized> Gathered<'a, S> {
    pub fn new(storage: &'a S, stage: Stage) -> Self {
        let doc = match &stage {
            Stage::New(new) => new.to_info(),
            Stage::Extend(doc) => doc.clone(),
        };
        let (entries, snapshots, threads, versions) = Default::default();
        Self { storage, stage, doc, entries, snapshots, threads, versions }
    }

    async fn write(self, doc: &DocInfo) -> Result<()> {
        let (id, uid) = (&doc.id, Some(doc.uid));
        self.storage.append(id, uid, &self.entries).await?;
        for (seq, state) in self.snapshots {
            let snapshot = Snapshot { seq, state };
            match self.storage.save_snapshot(id, uid, &snapshot, OnExisting::Refuse).await {
                Ok(()) | Err(Error::SnapshotExists) => {}
                Err(error) => return Err(error),
            }
        }
        for thread in self.threads.values() {
            self.storage.save_comment(id, thread, &IfMatch::Always).await?;
        }
        for version in self.versions.into_values() {
            match self.storage.save_version(id, doc.uid, version, self.stage.origin()).await {
                Ok(_) | Err(Error::HistoryPruned { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

#[async_trait]
impl<S: CollabStorage + ?Sized> Staging for Gathered<'_, S> {
    async fn append(&mut self, entries: Vec<Entry>) -> Result<()> {
        super::request::check_kept(self.storage, &entries)?;
        self.doc = check_append(&self.doc, None, &entries)?;
        self.entries.extend(entries);
        Ok(())
    }

    async fn add_snapshots(&mut self, snapshots: Vec<Snapshot>) -> Result<()> {
        for snapshot in snapshots {
            check_snapshot(&self.doc, None, snapshot.seq)?;
            match &mut self.stage {
                Stage::New(new) if new.snapshot.seq == snapshot.seq => new.snapshot = snapshot,
                _ => drop(self.snapshots.insert(snapshot.seq, snapshot.state)),
            }
        }
        Ok(())
    }

    async fn add_comment(&mut self, thread: Thread) -> Result<bool> {
        let is_taken = self.threads.contains_key(thread.id())
            || self.storage.comment(&self.doc.id, thread.id()).await?.is_some();
        if !is_taken {
            self.threads.insert(thread.id().clone(), thread);
        }
        Ok(!is_taken)
    }

    async fn add_version(&mut self, version: NamedVersion) -> Result<bool> {
        check_named_version(&self.doc, self.doc.uid, version.seq, Origin::Archive)?;
        let is_taken = self.versions.contains_key(&version.name)
            || self.storage.named_version(&self.doc.id, &version.name).await?.is_some();
        if !is_taken {
            self.versions.insert(version.name.clone(), version);
        }
        Ok(!is_taken)
    }

    async fn version(&mut self, seq: Seq) -> Result<(Snapshot, Vec<Entry>)> {
        let staged = self.snapshots.range(..=seq).next_back();
        let staged = staged.map(|(&seq, state)| Snapshot { seq, state: state.clone() });
        let (snapshot, mut entries) = match (staged, &self.stage) {
            (staged, Stage::New(new)) => (staged.unwrap_or_else(|| new.snapshot.clone()), vec![]),
            (Some(staged), Stage::Extend(doc)) if staged.seq > doc.head_seq => (staged, vec![]),
            (staged, Stage::Extend(doc)) => {
                let last = seq.min(doc.head_seq);
                let stored = super::Range::new(last, last);
                let slice = self.storage.history(&doc.id, stored, Budget::UNLIMITED).await?;
                let mut slice = slice.ok_or(Error::DocNotFound)?;
                check_uid(&slice.doc, Some(doc.uid))?;
                let later = staged.filter(|staged| staged.seq > slice.snapshot.seq);
                let snapshot = later.unwrap_or(slice.snapshot);
                slice.entries.retain(|entry| entry.seq > snapshot.seq);
                (snapshot, slice.entries)
            }
        };
        let through = |seq| self.entries.partition_point(|entry| entry.seq <= seq);
        entries.extend_from_slice(&self.entries[through(snapshot.seq)..through(seq)]);
        Ok((snapshot, entries))
    }

    async fn commit(self: Box<Self>) -> Result<()> {
        let storage = self.storage;
        let new = match self.stage.clone() {
            Stage::Extend(doc) => {
                check_unmoved(&storage.info(&doc.id).await?.ok_or(Error::DocNotFound)?, &doc)?;
                return self.write(&doc).await;
            }
            Stage::New(new) => storage.create_doc(new).await?,
        };
        if !new.is_new {
            return Err(Stage::id_taken());
        }
        let written = self.write(&new.doc).await;
        if written.is_err() {
            storage.delete_doc(&new.doc.id).await?;
        }
        written
    }
}

/// A staging extends the document that it started from, at the head that it had then.
pub(crate) fn check_unmoved(now: &DocInfo, before: &DocInfo) -> Result<()> {
    check_uid(now, Some(before.uid))?;
    if now.head_seq != before.head_seq {
        return Err(Error::SeqConflict { head: now.head_seq });
    }
    Ok(())
}

impl Stage {
    /// A stored document takes no version from below its floor, where an erasure may have been.
    pub(crate) fn origin(&self) -> Origin {
        match self {
            Self::New(_) => Origin::Archive,
            Self::Extend(_) => Origin::History,
        }
    }

    pub(crate) fn id_taken() -> Error {
        Error::AlreadyExists("the document was created during the import; import again".to_owned())
    }
}
