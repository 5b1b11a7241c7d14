//! A memory storage that records its calls, and fails or holds one when told to.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use annals_model::{
    Budget, CommentId, DocId, DocInfo, Entry, NamedVersion, Page, PageRequest, Seq, Slice,
    Snapshot, Thread, ThreadKey, Uid, VersionName,
};
use async_trait::async_trait;
use tokio::sync::oneshot;

use crate::{
    CollabStorage, Error, MemoryStorage, Result,
    storage::{Created, Entries, IfMatch, Named, NewDoc, OnExisting, Origin, Range, Watch},
};

#[derive(Default)]
pub struct Faulty {
    /// The same data, with no faults and no record.
    pub inner: Arc<MemoryStorage>,
    calls: Mutex<Vec<&'static str>>,
    faults: Mutex<Vec<(&'static str, Fault)>>,
}

enum Fault {
    Fail,
    LoseReply,
    Hold { arrived: oneshot::Sender<()>, release: oneshot::Receiver<()> },
}

/// A call that will wait before it reaches the storage, until this is dropped.
pub struct Held {
    arrived: oneshot::Receiver<()>,
    _release: oneshot::Sender<()>,
}

impl Held {
    pub async fn arrival(&mut self) {
        (&mut self.arrived).await.unwrap();
    }
}

impl Faulty {
    pub fn new() -> Arc<Self> {
        Arc::default()
    }

    /// The next such call fails and does nothing.
    pub fn fail(&self, call: &'static str) {
        self.faults.lock().unwrap().push((call, Fault::Fail));
    }

    /// The next such call does its work, then fails.
    pub fn lose_reply(&self, call: &'static str) {
        self.faults.lock().unwrap().push((call, Fault::LoseReply));
    }

    pub fn hold(&self, call: &'static str) -> Held {
        let ((tell, arrived), (_release, release)) = (oneshot::channel(), oneshot::channel());
        self.faults.lock().unwrap().push((call, Fault::Hold { arrived: tell, release }));
        Held { arrived, _release }
    }

    /// The calls since this was last asked.
    pub fn calls(&self) -> Vec<&'static str> {
        std::mem::take(&mut self.calls.lock().unwrap())
    }

    /// The seqs of a document's snapshots.
    pub async fn snapshots(&self, id: &DocId) -> Vec<u64> {
        let mut reader = self.inner.reader(id).await.unwrap().unwrap();
        let mut seqs = vec![reader.doc().earliest_seq];
        loop {
            let next = reader.snapshots_after(*seqs.last().unwrap()).await.unwrap();
            if next.is_empty() {
                return seqs.into_iter().map(Seq::get).collect();
            }
            seqs.extend(next.iter().map(|snapshot| snapshot.seq));
        }
    }

    async fn call<T>(
        &self,
        name: &'static str,
        call: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        self.calls.lock().unwrap().push(name);
        let fault = {
            let mut faults = self.faults.lock().unwrap();
            faults.iter().position(|(call, _)| *call == name).map(|at| faults.remove(at).1)
        };
        // As a real storage would, let other tasks in between calls.
        tokio::task::yield_now().await;
        match fault {
            None => call.await,
            Some(Fault::Fail) => Err(Error::unavailable("injected")),
            Some(Fault::LoseReply) => call.await.and(Err(Error::unavailable("injected"))),
            Some(Fault::Hold { arrived, release }) => {
                arrived.send(()).unwrap();
                release.await.unwrap_err();
                call.await
            }
        }
    }
}

#[async_trait]
impl CollabStorage for Faulty {
    /// Never fires, so that every call and every fault belongs to the test.
    fn watch(&self, _: &DocId) -> Watch {
        Watch::polling(Duration::MAX)
    }

    async fn init(&self) -> Result<()> {
        self.inner.init().await
    }

    async fn close(&self) -> Result<()> {
        self.inner.close().await
    }

    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>> {
        self.call("load", self.inner.load(id, budget)).await
    }

    async fn create_doc(&self, doc: NewDoc) -> Result<Created> {
        self.call("create_doc", self.inner.create_doc(doc)).await
    }

    async fn append(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()> {
        self.call("append", self.inner.append(id, uid, entries)).await
    }

    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        self.call("save_snapshot", self.inner.save_snapshot(id, uid, snapshot, existing)).await
    }

    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>> {
        self.call("history", self.inner.history(id, range, budget)).await
    }

    async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>> {
        self.call("prune", self.inner.prune(id, keep_snapshots)).await
    }

    async fn list_comments(
        &self,
        id: &DocId,
        page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>> {
        self.inner.list_comments(id, page).await
    }

    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()> {
        self.inner.save_comment(id, thread, condition).await
    }

    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()> {
        self.inner.delete_comment(id, comment).await
    }

    async fn delete_doc(&self, id: &DocId) -> Result<()> {
        self.call("delete_doc", self.inner.delete_doc(id)).await
    }

    async fn info(&self, id: &DocId) -> Result<Option<DocInfo>> {
        self.call("info", self.inner.info(id)).await
    }

    async fn entries(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Entries>> {
        self.call("entries", self.inner.entries(id, range, budget)).await
    }

    async fn save_version(
        &self,
        id: &DocId,
        uid: Uid,
        version: NamedVersion,
        origin: Origin,
    ) -> Result<Named> {
        self.call("save_version", self.inner.save_version(id, uid, version, origin)).await
    }

    async fn named_version(&self, id: &DocId, name: &VersionName) -> Result<Option<NamedVersion>> {
        self.call("named_version", self.inner.named_version(id, name)).await
    }
}
