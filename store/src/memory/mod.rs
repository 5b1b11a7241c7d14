//! A storage that lives in the process: for development, tests and demos.

mod document;
mod reader;
mod staging;
#[cfg(test)]
mod tests;
mod threads;
mod versions;

use std::{
    collections::BTreeMap,
    ops::Bound,
    sync::{RwLock, RwLockReadGuard, RwLockWriteGuard},
};

use annals_model::{
    Budget, CommentId, DocId, DocInfo, Entry, NamedVersion, Page, PageRequest, Seq, Slice,
    Snapshot, Thread, ThreadKey, Uid, VersionInfo, VersionName,
};
use async_trait::async_trait;

use self::{document::Document, reader::MemoryReader, staging::MemoryStaging};
use crate::{
    CollabStorage, Error, Result,
    storage::{
        Created, DocReader, Entries, IfMatch, Named, NewDoc, Notifier, OnExisting, Origin, Pulse,
        Range, Stage, Staging, Topic, Watch,
    },
};

type Docs = BTreeMap<DocId, Document>;

/// Keeps everything in memory, so nothing survives a restart. Each call runs under one lock.
#[derive(Default)]
pub struct MemoryStorage {
    docs: RwLock<Docs>,
    notifier: Notifier,
}

impl MemoryStorage {
    pub fn new() -> Self {
        Self::default()
    }

    fn docs(&self) -> RwLockReadGuard<'_, Docs> {
        self.docs.read().expect("nothing panics under the lock")
    }

    fn docs_mut(&self) -> RwLockWriteGuard<'_, Docs> {
        self.docs.write().expect("nothing panics under the lock")
    }

    fn read<T>(&self, id: &DocId, read: impl FnOnce(&Document) -> T) -> Option<T> {
        self.docs().get(id).map(read)
    }

    fn write<T>(&self, id: &DocId, write: impl FnOnce(&mut Document) -> T) -> Option<T> {
        let outcome = self.docs_mut().get_mut(id).map(write);
        self.notifier.notify(topic(id));
        outcome
    }
}

fn topic(id: &DocId) -> Topic {
    Topic::of(&[], id)
}

#[async_trait]
impl CollabStorage for MemoryStorage {
    async fn init(&self) -> Result<()> {
        Ok(())
    }

    async fn close(&self) -> Result<()> {
        Ok(())
    }

    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>> {
        self.history(id, Range::since(Seq::MAX), budget).await
    }

    async fn create_doc(&self, doc: NewDoc) -> Result<Created> {
        let mut docs = self.docs_mut();
        let is_new = !docs.contains_key(&doc.id);
        let stored = docs.entry(doc.id.clone()).or_insert_with(|| Document::new(doc));
        Ok(Created { doc: stored.info().clone(), is_new })
    }

    async fn append(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()> {
        let entries = entries.to_vec();
        self.write(id, |doc| doc.append(uid, entries)).ok_or(Error::DocNotFound)?
    }

    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        let snapshot = snapshot.clone();
        self.write(id, |doc| doc.save_snapshot(uid, snapshot, existing))
            .ok_or(Error::DocNotFound)?
    }

    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>> {
        self.read(id, |doc| doc.history(range, budget)).transpose()
    }

    async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>> {
        Ok(self.write(id, |doc| doc.prune(keep_snapshots)))
    }

    async fn list_comments(
        &self,
        id: &DocId,
        page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>> {
        Ok(self.read(id, |doc| doc.threads().page(page)).unwrap_or_else(Page::empty))
    }

    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()> {
        let save = |doc: &mut Document| {
            condition.check(doc.threads().get(thread.id()))?;
            doc.threads_mut().save(thread.clone());
            Ok(())
        };
        self.write(id, save).ok_or(Error::DocNotFound)?
    }

    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()> {
        self.write(id, |doc| doc.threads_mut().delete(comment));
        Ok(())
    }

    fn keeps_agents_and_meta(&self) -> bool {
        true
    }

    async fn delete_doc(&self, id: &DocId) -> Result<()> {
        // Bound to a name so that a long log is freed after the lock is released.
        let _erased = self.docs_mut().remove(id);
        self.notifier.notify(topic(id));
        Ok(())
    }

    async fn list_docs(
        &self,
        prefix: &str,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        let start = match &page.after {
            Some(after) if after.as_str() >= prefix => Bound::Excluded(after.as_str()),
            _ => Bound::Included(prefix),
        };
        let docs = self.docs();
        let listed = docs
            .range::<str, _>((start, Bound::Unbounded))
            .take_while(|(id, _)| id.as_str().starts_with(prefix))
            .map(|(_, doc)| doc.info().clone());
        Ok(Page::cut(listed, page.limit, |doc| doc.id.clone()))
    }

    async fn save_version(
        &self,
        id: &DocId,
        uid: Uid,
        version: NamedVersion,
        origin: Origin,
    ) -> Result<Named> {
        self.write(id, |doc| doc.save_version(uid, version, origin)).ok_or(Error::DocNotFound)?
    }

    async fn named_version(&self, id: &DocId, name: &VersionName) -> Result<Option<NamedVersion>> {
        Ok(self.read(id, |doc| doc.versions().get(name).cloned()).flatten())
    }

    async fn list_versions(
        &self,
        id: &DocId,
        page: PageRequest<VersionName>,
    ) -> Result<Option<Page<VersionInfo, VersionName>>> {
        Ok(self.read(id, |doc| doc.versions().page(page)))
    }

    async fn delete_version(&self, id: &DocId, name: &VersionName) -> Result<()> {
        self.write(id, |doc| doc.versions_mut().delete(name));
        Ok(())
    }

    async fn info(&self, id: &DocId) -> Result<Option<DocInfo>> {
        Ok(self.read(id, |doc| doc.info().clone()))
    }

    async fn entries(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Entries>> {
        self.read(id, |doc| doc.entries(range, budget)).transpose()
    }

    async fn comment(&self, id: &DocId, comment: &CommentId) -> Result<Option<Thread>> {
        Ok(self.read(id, |doc| doc.threads().get(comment).cloned()).flatten())
    }

    fn watch(&self, id: &DocId) -> Watch {
        self.notifier.watch(topic(id))
    }

    async fn pulse(&self, id: &DocId) -> Result<Option<Pulse>> {
        Ok(self.read(id, |doc| Pulse {
            doc: doc.info().clone(),
            comment_revision: Some(doc.threads().revision()),
        }))
    }

    async fn reader<'a>(&'a self, id: &DocId) -> Result<Option<Box<dyn DocReader + 'a>>> {
        Ok(self.read(id, |doc| Box::new(MemoryReader::new(self, doc)) as _))
    }

    async fn stage<'a>(&'a self, stage: Stage) -> Result<Box<dyn Staging + 'a>> {
        Ok(Box::new(MemoryStaging::new(self, stage)))
    }
}
