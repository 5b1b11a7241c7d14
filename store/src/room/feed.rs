//! Handing a room's durable entries to its subscribers, in order and with none skipped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use annals_model::{Budget, DocId, DocInfo, Entry, Seq, Uid};
use tokio::sync::broadcast;

use super::version::gap_after;
use crate::{
    CollabStorage, Error, Result,
    storage::{Range, check_uid},
};

/// How far a subscriber may fall behind. Entries are held only until each has received them.
const BACKLOG: usize = 1024;

/// A room's entries, each once it is durable, in order of seq.
///
/// Nothing is skipped in silence. `Lagged` says that the subscriber fell more than 1,024 entries
/// behind, and `Closed` that the room is gone, that its document was erased, or that entries of
/// another writer were pruned before the room saw them. After either, read the state again.
pub type Subscription = broadcast::Receiver<Arc<Entry>>;

/// Its room lets one task at a time publish.
pub(super) struct Feed {
    id: DocId,
    uid: Uid,
    channel: Mutex<Channel>,
}

struct Channel {
    sender: broadcast::Sender<Arc<Entry>>,
    sent_to: Seq,
}

impl Feed {
    pub fn new(doc: &DocInfo) -> Self {
        let channel = Channel { sender: broadcast::Sender::new(BACKLOG), sent_to: doc.head_seq };
        Self { id: doc.id.clone(), uid: doc.uid, channel: Mutex::new(channel) }
    }

    pub fn subscribe(&self) -> Subscription {
        self.channel().sender.subscribe()
    }

    /// The last seq that the room has seen.
    pub fn head(&self) -> Seq {
        self.channel().sent_to
    }

    /// Ends every subscription.
    pub fn close(&self) {
        self.channel().sender = broadcast::Sender::new(BACKLOG);
    }

    /// Sends the log up to `head`. It ends with `known`; the rest is read from the storage.
    pub async fn publish(
        &self,
        storage: &dyn CollabStorage,
        head: Seq,
        known: &[Entry],
    ) -> Result<()> {
        let before_known = head.minus(known.len() as u64);
        while let Some(unsent) = self.unsent(before_known) {
            match storage.entries(&self.id, unsent, Budget::entries(BACKLOG)).await {
                Err(Error::HistoryPruned { .. }) => self.close(),
                page => {
                    let page = page?.ok_or(Error::DocNotFound)?;
                    check_uid(&page.doc, Some(self.uid))?;
                    if page.entries.is_empty() {
                        return Err(gap_after(page.doc.head_seq));
                    }
                    self.send(&page.entries);
                }
            }
        }
        self.send(known);
        Ok(())
    }

    /// What subscribers still need of the log up to `seq`. With none, nothing is owed.
    fn unsent(&self, seq: Seq) -> Option<Range> {
        let mut channel = self.channel();
        if channel.sender.receiver_count() == 0 {
            channel.sent_to = channel.sent_to.max(seq);
        }
        (channel.sent_to < seq).then(|| Range::new(channel.sent_to, seq))
    }

    fn send(&self, entries: &[Entry]) {
        let mut channel = self.channel();
        for entry in entries {
            channel.sent_to = entry.seq;
            if channel.sender.receiver_count() > 0 {
                // It fails only if the last subscriber has just left.
                let _ = channel.sender.send(Arc::new(entry.clone()));
            }
        }
    }

    fn channel(&self) -> MutexGuard<'_, Channel> {
        self.channel.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
