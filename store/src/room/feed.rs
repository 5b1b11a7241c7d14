//! Handing a room's durable entries to its subscribers, in order and with none skipped.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use annals_model::{Budget, DocId, Entry, Uid};
use tokio::sync::broadcast;

use super::version::gap_after;
use crate::{
    CollabStorage, Error, Result,
    storage::{
        Range, check_uid,
        linked::{self, Link, LinkedInfo, Position},
    },
};

/// How far a subscriber may fall behind. Entries are held only until each has received them.
const BACKLOG: usize = 1024;

/// A room's entries, each once it is durable, in order of seq.
///
/// Nothing is skipped in silence. `Lagged` says that the subscriber fell more than 1,024 entries
/// behind, and `Closed` that the room is gone, that its document was erased, that entries of
/// another writer were pruned before the room saw them, or that a failover of the database lost
/// entries that were sent. After either, read the state again.
pub type Subscription = broadcast::Receiver<Arc<Entry>>;

/// Its room lets one task at a time publish.
pub(super) struct Feed {
    id: DocId,
    uid: Uid,
    channel: Mutex<Channel>,
}

struct Channel {
    sender: broadcast::Sender<Arc<Entry>>,
    sent_to: Position,
}

impl Feed {
    pub fn new(seen: &LinkedInfo) -> Self {
        let channel = Channel { sender: broadcast::Sender::new(BACKLOG), sent_to: seen.head() };
        Self { id: seen.doc.id.clone(), uid: seen.doc.uid, channel: Mutex::new(channel) }
    }

    pub fn subscribe(&self) -> Subscription {
        self.channel().sender.subscribe()
    }

    /// The last entry that the room has seen.
    pub fn head(&self) -> Position {
        self.channel().sent_to
    }

    /// Ends every subscription.
    pub fn close(&self) {
        self.channel().sender = broadcast::Sender::new(BACKLOG);
    }

    /// Sends the log up to `goal`, from the storage. If that does not continue what was sent, it
    /// ends the subscriptions instead.
    pub async fn catch_up(&self, storage: &dyn CollabStorage, goal: Position) -> Result<()> {
        while let Some(start) = self.unsent(goal) {
            let (range, budget) = (Range::new(start.seq, goal.seq), Budget::entries(BACKLOG));
            let read = match linked::entries(storage, &self.id, range, start.link, budget).await {
                Err(Error::HistoryPruned { .. } | Error::HistoryDiverged { .. }) => break,
                read => read?,
            };
            check_uid(&read.page.doc, Some(self.uid))?;
            if read.page.entries.is_empty() {
                return Err(gap_after(read.page.doc.head_seq));
            }
            self.send(&read.page.entries, read.link);
        }
        if self.head() != goal {
            *self.channel() = Channel { sender: broadcast::Sender::new(BACKLOG), sent_to: goal };
        }
        Ok(())
    }

    /// Where subscribers stand, if that is before `goal`. With none, nothing is owed.
    fn unsent(&self, goal: Position) -> Option<Position> {
        let mut channel = self.channel();
        if channel.sender.receiver_count() == 0 {
            channel.sent_to = goal;
        }
        Some(channel.sent_to).filter(|start| start.seq < goal.seq)
    }

    /// Sends the entries that come next. `link` is at the last.
    pub fn send(&self, entries: &[Entry], link: Option<Link>) {
        let mut channel = self.channel();
        for entry in entries {
            channel.sent_to = Position { seq: entry.seq, link };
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
