//! Appending to one document, or to many at once.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU64, Ordering},
};

use annals_model::{DocId, Seq, Submission, Uid};
use futures_util::{StreamExt, stream};
use tokio::sync::OwnedMutexGuard;

use super::{
    Documents,
    sequencers::{Key, Slot},
};
use crate::{
    Result, fair,
    room::{Batch, Sequencer, work},
    storage::linked::Link,
};

/// How many documents of one batch are written at a time.
const CONCURRENT_DOCUMENTS: usize = 1000;
/// How many documents of a batch start together while their tenant gives way.
const SLICE: usize = 16;

/// One item of [`Documents::append_linked_batch`].
#[derive(Clone, Debug)]
pub struct Append {
    pub doc_id: DocId,
    pub uid: Option<Uid>,
    pub entries: Vec<Submission>,
}

type Item = (Append, Option<Link>);

/// How an append ended.
#[derive(Clone, Copy, Debug)]
pub struct Stored {
    pub head_seq: Seq,
    /// At its last entry.
    pub link: Option<Link>,
}

/// The front of one document's queue of writers on this node.
pub(super) struct QueueFront {
    key: Key,
    slot: Slot,
    sequencer: OwnedMutexGuard<Sequencer>,
}

impl Documents {
    /// Stores all of `entries` or none, and returns the head once they are durable.
    ///
    /// Entries that are already stored and identical are a retry. Entries without a seq are
    /// numbered if the format is opaque or commutes. An append whose turn has come runs to its end
    /// even if this future is dropped.
    pub async fn append(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        entries: Vec<Submission>,
    ) -> Result<Seq> {
        Ok(self.append_linked(id, uid, None, entries).await?.head_seq)
    }

    /// As [`Documents::append`], only to the history that has `link` before the first entry.
    #[doc(hidden)]
    pub async fn append_linked(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        link: Option<Link>,
        entries: Vec<Submission>,
    ) -> Result<Stored> {
        let batch = Batch::new(uid, entries)?.after_link(link)?;
        fair::give_way().await;
        self.append_from(self.queue_for(id).await, batch).await
    }

    pub(super) async fn queue_for(&self, id: &DocId) -> QueueFront {
        let key = (self.tenant, id.clone());
        let slot = self.sequencers.slot(&key);
        // Waiting, even for a free lock, spends the task's budget and would split a large batch.
        let sequencer = match slot.sequencer.clone().try_lock_owned() {
            Ok(sequencer) => sequencer,
            Err(_) => slot.sequencer.clone().lock_owned().await,
        };
        QueueFront { key, slot, sequencer }
    }

    pub(super) async fn append_from(&self, front: QueueFront, batch: Batch) -> Result<Stored> {
        let this = self.clone();
        work::finish(async move {
            let added = AtomicU64::new(0);
            let head = this.sequence(front, batch, &added).await;
            this.sequencers.appended.add(this.tenant, added.into_inner());
            head
        })
        .await
    }

    /// It must run to its end. `added` counts the new entries of the whole request.
    async fn sequence(&self, front: QueueFront, batch: Batch, added: &AtomicU64) -> Result<Stored> {
        let (QueueFront { key, slot, mut sequencer }, storage) = (front, &*self.storage);
        let appended = sequencer.append(storage, self.policy, batch).await;
        // It covers the state until the cache has weighed that.
        let _claim = appended.as_ref().ok().map(|appended| appended.claim.clone());
        let head = match appended {
            Ok(appended) => {
                let head = Stored { head_seq: appended.head_seq, link: appended.link };
                added.fetch_add(appended.entries.len() as u64, Ordering::Relaxed);
                sequencer.store_snapshots(storage, appended).await;
                Ok(head)
            }
            Err(error) => Err(error),
        };
        if self.sequencers.is_crowded_by(sequencer.weight()) {
            Box::pin(sequencer.compact()).await;
        }
        self.sequencers.release(key, slot, sequencer);
        head
    }

    /// Runs each append on its own: those of one document in order, documents side by side.
    ///
    /// The results are in the order of `appends`, and a failure spares the rest.
    /// Each has a link as [`Documents::append_linked`] takes it.
    #[doc(hidden)]
    pub async fn append_linked_batch(&self, appends: Vec<Item>) -> Result<Vec<Result<Stored>>> {
        let this = self.clone();
        work::finish(async move { Ok(this.append_side_by_side(appends).await) }).await
    }

    /// As [`Documents::append_linked_batch`], in the caller's task, which must run it to its end.
    /// All that one task appends reaches the storage together.
    #[doc(hidden)]
    pub async fn append_side_by_side(&self, appends: Vec<Item>) -> Vec<Result<Stored>> {
        fair::note_batch(appends.len());
        let mut queues: HashMap<DocId, Vec<(usize, Item)>> = HashMap::new();
        for (index, append) in appends.into_iter().enumerate() {
            queues.entry(append.0.doc_id.clone()).or_default().push((index, append));
        }
        let added = AtomicU64::new(0);
        let mut results = stream::iter(queues.into_values().enumerate())
            .then(|(number, queue)| async move {
                if number % SLICE == 0 {
                    fair::give_way().await;
                }
                queue
            })
            .map(|queue| self.append_in_order(queue, &added))
            .buffer_unordered(CONCURRENT_DOCUMENTS)
            .concat()
            .await;
        self.sequencers.appended.add(self.tenant, added.into_inner());
        results.sort_unstable_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    async fn append_in_order(
        &self,
        queue: Vec<(usize, Item)>,
        added: &AtomicU64,
    ) -> Vec<(usize, Result<Stored>)> {
        let mut results = Vec::with_capacity(queue.len());
        for (index, (Append { doc_id, uid, entries }, link)) in queue {
            let head = match Batch::new(uid, entries).and_then(|batch| batch.after_link(link)) {
                Ok(batch) => self.sequence(self.queue_for(&doc_id).await, batch, added).await,
                Err(refusal) => Err(refusal),
            };
            results.push((index, head));
        }
        results
    }
}
