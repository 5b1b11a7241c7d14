//! Learning that a document may have changed. It is a hint: only a read tells what did.

use std::{
    collections::HashMap,
    future::pending,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use annals_model::{DocId, DocInfo};
use sha2::{Digest, Sha256};
use tokio::sync::{Notify, Semaphore, SemaphorePermit, watch};

/// The longest that a lost hint delays a follower.
const POLL_BEHIND_HINTS: Duration = Duration::from_secs(1);
/// How many followers of one storage read at a time, so that appends always find a connection.
const CONCURRENT_READS: usize = 4;

/// The little that a follower reads to tell whether there is more to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pulse {
    pub doc: DocInfo,
    /// Changes whenever a thread does. With `None`, followers list the threads to find out.
    pub comment_revision: Option<u64>,
}

/// Tells a follower of one document when to read again.
pub struct Watch {
    interval: Duration,
    receiver: Option<Receiver>,
    /// If there is one, it takes the place of the interval.
    alarm: Option<Arc<Alarm>>,
}

/// How something that polls for many watches wakes one of them.
#[derive(Default)]
pub(crate) struct Alarm {
    rung: Notify,
    is_hinted: AtomicBool,
}

#[cfg(feature = "postgres")]
impl Alarm {
    pub fn ring(&self) {
        self.rung.notify_one();
    }

    /// Whether a hint has woken the watch since the last call.
    pub fn take_hinted(&self) -> bool {
        self.is_hinted.swap(false, Relaxed)
    }
}

impl Watch {
    /// For a storage that gives no hints.
    pub const fn polling(interval: Duration) -> Self {
        Self { interval, receiver: None, alarm: None }
    }

    #[cfg(feature = "postgres")]
    pub(crate) fn leave_polling_to_alarm(&mut self) -> Arc<Alarm> {
        self.alarm.insert(Arc::default()).clone()
    }

    /// Returns at a hint given since the last call, or else when it is time to poll.
    pub async fn changed(&mut self) {
        let hint = async {
            match &mut self.receiver {
                Some(receiver) => _ = receiver.changes.changed().await,
                None => pending().await,
            }
        };
        let Some(alarm) = &self.alarm else {
            _ = tokio::time::timeout(self.interval, hint).await;
            return;
        };
        tokio::select! {
            () = hint => alarm.is_hinted.store(true, Relaxed),
            () = alarm.rung.notified() => {}
        }
    }

    /// In place of [`Watch::changed`], after a change could not be read.
    pub(crate) async fn retry(&mut self) {
        _ = tokio::time::timeout(self.interval, self.changed()).await;
    }

    /// Hold this while reading from the storage, and never while waiting for a client.
    pub(crate) async fn turn(&self) -> Option<SemaphorePermit<'_>> {
        self.receiver.as_ref()?.notifier.0.reads.acquire().await.ok()
    }
}

/// Stands for a document in a hint. It is too short to name one: a collision costs a needless read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Topic(pub [u8; 3]);

impl Topic {
    pub fn of(tenant: &[u8], id: &DocId) -> Self {
        let digest = Sha256::new().chain_update(tenant).chain_update(id.as_str()).finalize();
        Self([digest[0], digest[1], digest[2]])
    }
}

/// Passes hints to the watches in this process. Clones share them.
#[derive(Clone)]
pub(crate) struct Notifier(Arc<Shared>);

struct Shared {
    watched: Mutex<HashMap<Topic, Channel>>,
    reads: Semaphore,
}

#[derive(Default)]
struct Channel {
    sender: watch::Sender<()>,
    receivers: usize,
}

struct Receiver {
    notifier: Notifier,
    topic: Topic,
    changes: watch::Receiver<()>,
}

impl Default for Notifier {
    fn default() -> Self {
        let reads = Semaphore::new(CONCURRENT_READS);
        Self(Arc::new(Shared { watched: Mutex::default(), reads }))
    }
}

impl Notifier {
    pub fn watch(&self, topic: Topic) -> Watch {
        let mut watched = self.watched();
        let channel = watched.entry(topic).or_default();
        channel.receivers += 1;
        let receiver =
            Receiver { notifier: self.clone(), topic, changes: channel.sender.subscribe() };
        Watch { interval: POLL_BEHIND_HINTS, receiver: Some(receiver), alarm: None }
    }

    /// Call it once the change can be read.
    pub fn notify(&self, topic: Topic) {
        if let Some(channel) = self.watched().get(&topic) {
            channel.sender.send_replace(());
        }
    }

    fn watched(&self) -> MutexGuard<'_, HashMap<Topic, Channel>> {
        self.0.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        let mut watched = self.notifier.watched();
        let channel = watched.get_mut(&self.topic).expect("a channel outlives its receivers");
        channel.receivers -= 1;
        if channel.receivers == 0 {
            watched.remove(&self.topic);
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_hint_waits_for_each_watch_of_its_topic_and_the_last_watch_frees_the_channel() {
        let notifier = Notifier::default();
        let mut watches = [1, 1, 2].map(|topic| notifier.watch(Topic([topic; 3])));
        let mut woken = || watches.each_mut().map(|it| it.changed().now_or_never().is_some());
        notifier.notify(Topic([1; 3]));
        notifier.notify(Topic([1; 3]));
        assert_eq!(woken(), [true, true, false]);
        assert_eq!(woken(), [false; 3]);
        drop(watches);
        assert!(notifier.watched().is_empty());
    }
}
