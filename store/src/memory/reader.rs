//! Reading one moment of a document without holding the lock between steps.

use annals_model::{
    Budget, DocInfo, Entry, NamedVersion, Page, PageRequest, Seq, Snapshot, Thread, ThreadKey,
    Timestamp, VersionName,
};
use async_trait::async_trait;

use super::{
    MemoryStorage,
    document::{Document, Moment},
};
use crate::{
    Error, Result,
    storage::{DocReader, Range, check_uid},
};

/// Entries never change, so they are read from the live log, and the step fails if they are gone.
pub(super) struct MemoryReader<'a> {
    storage: &'a MemoryStorage,
    doc: DocInfo,
    floor_time: Option<Timestamp>,
    moment: Moment,
}

impl<'a> MemoryReader<'a> {
    pub fn new(storage: &'a MemoryStorage, doc: &Document) -> Self {
        Self {
            storage,
            doc: doc.info().clone(),
            floor_time: doc.floor_time(),
            moment: doc.moment().clone(),
        }
    }
}

#[async_trait]
impl DocReader for MemoryReader<'_> {
    fn doc(&self) -> &DocInfo {
        &self.doc
    }

    fn floor_time(&self) -> Option<Timestamp> {
        self.floor_time
    }

    async fn snapshot_at(&mut self, seq: Seq) -> Result<Snapshot> {
        Ok(self.moment.snapshot_at(seq))
    }

    async fn snapshots_after(&mut self, after: Seq) -> Result<Vec<Snapshot>> {
        Ok(Vec::from_iter(self.moment.snapshot_after(after)))
    }

    async fn entries(&mut self, after: Seq, to: Seq, budget: Budget) -> Result<Vec<Entry>> {
        let read = |live: &Document| {
            check_uid(live.info(), Some(self.doc.uid))?;
            Ok(live.entries(Range::new(after, to), budget)?.entries)
        };
        self.storage.read(&self.doc.id, read).ok_or(Error::DocNotFound)?
    }

    async fn comments(&mut self, page: PageRequest<ThreadKey>) -> Result<Page<Thread, ThreadKey>> {
        Ok(self.moment.threads.page(page))
    }

    async fn version_after(&mut self, after: Option<VersionName>) -> Result<Option<NamedVersion>> {
        Ok(self.moment.versions.after(after.as_ref()).next().cloned())
    }
}
