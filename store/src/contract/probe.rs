//! A case's handle on the storage under test: ids of its own, set-up, and concurrency.

use std::{
    ops::Deref,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use annals_model::{Budget, DocId, DocInfo, PageRequest, Slice, Thread};
use futures_util::future::try_join_all;
use tokio::sync::{Barrier, oneshot};
use tokio_util::task::AbortOnDropHandle;

use super::{
    sample::{entries, new_doc, parse, snapshot},
    verdict::{Verdict, found},
};
use crate::{
    CollabStorage, Result,
    storage::{IfMatch, OnExisting, Range},
    world,
};

#[derive(Clone)]
pub(super) struct Probe {
    storage: Arc<dyn CollabStorage>,
    pub prefix: String,
    ids: Arc<Mutex<Vec<DocId>>>,
}

impl Deref for Probe {
    type Target = dyn CollabStorage;

    fn deref(&self) -> &Self::Target {
        &*self.storage
    }
}

impl Probe {
    pub fn new(storage: Arc<dyn CollabStorage>) -> Self {
        let prefix = format!("contract-{}-", hex::encode(world::random::<8>()));
        Self { storage, prefix, ids: Arc::default() }
    }

    fn ids(&self) -> MutexGuard<'_, Vec<DocId>> {
        self.ids.lock().expect("nothing panics under the lock")
    }

    /// An id that no other case uses.
    pub fn id(&self, name: &str) -> DocId {
        let id: DocId = parse(&format!("{}{name}", self.prefix));
        self.ids().push(id.clone());
        id
    }

    pub async fn erase_all(&self) -> Verdict {
        let ids = std::mem::take(&mut *self.ids());
        for id in ids {
            self.delete_doc(&id).await?;
        }
        Ok(())
    }

    /// A document with the sample entries up to `head`, in batches of 4, and these snapshots.
    pub async fn doc(&self, name: &str, head: u64, snapshots: &[u64]) -> Result<DocId> {
        let id = self.id(name);
        self.create_doc(new_doc(&id, snapshot(0))).await?;
        for batch in entries(1, head).chunks(4) {
            self.append(&id, None, batch).await?;
        }
        for &at in snapshots {
            self.save_snapshot(&id, None, &snapshot(at), OnExisting::Refuse).await?;
        }
        Ok(id)
    }

    pub async fn doc_info(&self, id: &DocId) -> Verdict<DocInfo> {
        found(self.info(id).await)
    }

    pub async fn latest(&self, id: &DocId) -> Verdict<Slice> {
        found(self.load(id, Budget::REPLY).await)
    }

    pub async fn slice(&self, id: &DocId, range: Range) -> Verdict<Slice> {
        found(self.history(id, range, Budget::REPLY).await)
    }

    pub async fn put_thread(&self, id: &DocId, thread: &Thread) -> Result<()> {
        self.save_comment(id, thread, &IfMatch::Always).await
    }

    pub async fn threads(&self, id: &DocId) -> Result<Vec<Thread>> {
        Ok(self.list_comments(id, PageRequest::after(None)).await?.items)
    }

    /// Starts `racers` tasks at the same moment. Each is given its number and `id`.
    pub async fn race<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
        &self,
        id: &DocId,
        racers: u64,
        racer: impl Fn(Self, DocId, u64) -> F,
    ) -> Verdict<Vec<T>> {
        let gate = Arc::new(Barrier::new(racers as usize));
        let tasks = Vec::from_iter((0..racers).map(|number| {
            let (gate, work) = (gate.clone(), racer(self.clone(), id.clone(), number));
            start(async move {
                gate.wait().await;
                work.await
            })
        }));
        Ok(try_join_all(tasks).await?)
    }

    /// Runs `work` while the caller has a reader or a staging open. A storage may make it wait
    /// for those, so this returns after a moment even if it is not done. Await the handle later.
    pub async fn meanwhile<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
        &self,
        id: &DocId,
        work: impl FnOnce(Self, DocId) -> F,
    ) -> AbortOnDropHandle<T> {
        let (running, done) = oneshot::channel::<()>();
        let work = work(self.clone(), id.clone());
        let task = start(async move {
            let _running = running;
            work.await
        });
        let _ = tokio::time::timeout(Duration::from_millis(200), done).await;
        task
    }
}

/// A task that ends with its case.
pub(super) fn start<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> AbortOnDropHandle<T> {
    AbortOnDropHandle::new(tokio::spawn(work))
}
