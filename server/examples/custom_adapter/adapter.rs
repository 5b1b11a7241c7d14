//! The least that an adapter does: the twelve required methods, here over plain collections.
//!
//! `is_open` stands for a connection, and the lock for a transaction: each write checks and
//! changes a document under it.

use std::{
    collections::{BTreeMap, HashMap},
    sync::atomic::{AtomicBool, Ordering},
};

use annals_store::{
    CollabStorage, Error, Result, async_trait,
    model::{
        Budget, CommentId, DocId, DocInfo, Entry, Page, PageRequest, Seq, Slice, Snapshot, Thread,
        ThreadKey, Uid,
    },
    storage::{Created, IfMatch, NewDoc, OnExisting, Range, check_append, check_snapshot},
};
use tokio::sync::{Mutex, MutexGuard};

#[derive(Default)]
pub struct MapStorage {
    is_open: AtomicBool,
    docs: Mutex<HashMap<DocId, Doc>>,
}

struct Doc {
    info: DocInfo,
    entries: Vec<Entry>,
    snapshots: BTreeMap<Seq, Snapshot>,
    threads: HashMap<CommentId, Thread>,
}

impl MapStorage {
    async fn docs(&self) -> Result<MutexGuard<'_, HashMap<DocId, Doc>>> {
        if !self.is_open.load(Ordering::SeqCst) {
            return Err(Error::unavailable("the storage is not open"));
        }
        Ok(self.docs.lock().await)
    }
}

#[async_trait]
impl CollabStorage for MapStorage {
    async fn init(&self) -> Result<()> {
        self.is_open.store(true, Ordering::SeqCst);
        Ok(())
    }

    async fn close(&self) -> Result<()> {
        self.is_open.store(false, Ordering::SeqCst);
        Ok(())
    }

    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>> {
        self.history(id, Range::since(Seq::MAX), budget).await
    }

    async fn create_doc(&self, new: NewDoc) -> Result<Created> {
        let mut docs = self.docs().await?;
        let is_new = !docs.contains_key(&new.id);
        let doc = docs.entry(new.id.clone()).or_insert_with(|| Doc {
            info: new.to_info(),
            entries: Vec::new(),
            snapshots: [(new.snapshot.seq, new.snapshot)].into(),
            threads: HashMap::new(),
        });
        Ok(Created { doc: doc.info.clone(), is_new })
    }

    async fn append(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()> {
        let mut docs = self.docs().await?;
        let doc = docs.get_mut(id).ok_or(Error::DocNotFound)?;
        doc.info = check_append(&doc.info, uid, entries)?;
        doc.entries.extend_from_slice(entries);
        Ok(())
    }

    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        let mut docs = self.docs().await?;
        let doc = docs.get_mut(id).ok_or(Error::DocNotFound)?;
        check_snapshot(&doc.info, uid, snapshot.seq)?;
        let differs = doc.snapshots.get(&snapshot.seq).is_some_and(|stored| stored != snapshot);
        if differs && existing == OnExisting::Refuse {
            return Err(Error::SnapshotExists);
        }
        doc.snapshots.insert(snapshot.seq, snapshot.clone());
        Ok(())
    }

    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>> {
        let docs = self.docs().await?;
        let Some(doc) = docs.get(id) else { return Ok(None) };
        let (from, to) = range.resolve(&doc.info)?;
        let (&base, snapshot) =
            doc.snapshots.range(..=from).next_back().expect("the floor has one");
        let wanted = doc.entries.iter().filter(|entry| base < entry.seq && entry.seq <= to);
        let (entries, more) = budget.take(wanted);
        Ok(Some(Slice { doc: doc.info.clone(), snapshot: snapshot.clone(), entries, more }))
    }

    async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>> {
        let mut docs = self.docs().await?;
        let Some(doc) = docs.get_mut(id) else { return Ok(None) };
        if let Some(&floor) = doc.snapshots.keys().rev().take(keep_snapshots as usize).min() {
            doc.snapshots.retain(|&seq, _| seq >= floor);
            doc.entries.retain(|entry| entry.seq > floor);
            doc.info.earliest_seq = floor;
        }
        Ok(Some(doc.info.earliest_seq))
    }

    async fn list_comments(
        &self,
        id: &DocId,
        page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>> {
        let docs = self.docs().await?;
        let Some(doc) = docs.get(id) else { return Ok(Page::empty()) };
        let mut threads: Vec<_> = doc.threads.values().collect();
        threads.retain(|thread| Some(thread.key()) > page.after.as_ref());
        threads.sort_by_key(|thread| thread.key());
        Ok(Page::cut(threads.into_iter().cloned(), page.limit, |thread| thread.key().clone()))
    }

    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()> {
        let mut docs = self.docs().await?;
        let doc = docs.get_mut(id).ok_or(Error::DocNotFound)?;
        condition.check(doc.threads.get(thread.id()))?;
        doc.threads.insert(thread.id().clone(), thread.clone());
        Ok(())
    }

    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()> {
        if let Some(doc) = self.docs().await?.get_mut(id) {
            doc.threads.remove(comment);
        }
        Ok(())
    }

    async fn delete_doc(&self, id: &DocId) -> Result<()> {
        self.docs().await?.remove(id);
        Ok(())
    }
}
