//! Group commit: the writes that wait for one tenant go to PostgreSQL together.
//!
//! Each queue has a few commit tasks. A write that finds one free is sent at once, so groups form
//! only from the writes that arrive while all are busy. Only a tenant that is giving way to others
//! waits on a timer.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use annals_model::{KeyId, TenantId};
use tokio::sync::oneshot;

use super::write::{self, Locked, Write};
use crate::{
    Error, Result, fair,
    postgres::db::{TenantDb, pool::ConnectionUse},
};

/// How many groups of one queue are under way at once: one can commit while another is written.
const COMMIT_TASKS: usize = 3;

const MAX_WRITES: usize = 1000;

const MAX_BYTES: usize = 1 << 20;

/// A tenant that gives way has one commit task, which pauses after each group. Commits take turns at the
/// disk, so fewer of its own leave the disk free for others.
const REST: Duration = Duration::from_millis(2);

/// A call checks one cached API key, so each key has its own queue.
type QueueKey = (TenantId, Option<KeyId>);

#[derive(Default)]
pub(crate) struct CommitQueues(Mutex<HashMap<QueueKey, Queue>>);

/// It exists for as long as it has a commit task.
#[derive(Default)]
struct Queue {
    waiting: VecDeque<(Write, oneshot::Sender<Outcome>)>,
    tasks: usize,
    /// A commit task has been started, and has yet to take what is waiting.
    is_starting: bool,
    /// As of the last write that joined.
    gives_way: bool,
}

struct Group {
    writes: Vec<Write>,
    replies: Vec<oneshot::Sender<Outcome>>,
    gives_way: bool,
}

enum Outcome {
    Committed,
    /// It is not stored: it was stale or locked, or the group was refused. Only by itself can it
    /// wait, or learn why.
    GoAlone(Box<Write>),
    KeyRevoked,
    /// It may or may not be stored.
    Unknown(String),
}

impl CommitQueues {
    fn queues(&self) -> MutexGuard<'_, HashMap<QueueKey, Queue>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many writes have yet to leave.
    pub fn waiting(&self) -> usize {
        self.queues().values().map(|queue| queue.waiting.len()).sum()
    }

    /// Returns whether a commit task must be started.
    fn join(&self, route: QueueKey, write: Write, reply: oneshot::Sender<Outcome>) -> bool {
        let mut queues = self.queues();
        let queue = queues.entry(route).or_default();
        queue.waiting.push_back((write, reply));
        queue.gives_way = fair::is_restrained();
        let most = if queue.gives_way { 1 } else { COMMIT_TASKS };
        let needs_task = !queue.is_starting && queue.tasks < most;
        queue.tasks += usize::from(needs_task);
        queue.is_starting |= needs_task;
        needs_task
    }

    /// The next group. `None` ends the commit task.
    fn take(&self, route: QueueKey) -> Option<Group> {
        let mut queues = self.queues();
        let queue = queues.get_mut(&route)?;
        queue.is_starting = false;
        let mut bytes = 0;
        let fits = |(write, _): &&(Write, _)| {
            bytes += write.size();
            bytes <= MAX_BYTES
        };
        let count = queue.waiting.iter().take(MAX_WRITES).take_while(fits).count().max(1);
        let is_spare = queue.gives_way && queue.tasks > 1;
        if !queue.waiting.is_empty() && !is_spare {
            let (writes, replies) = queue.waiting.drain(..count).unzip();
            return Some(Group { writes, replies, gives_way: queue.gives_way });
        }
        queue.tasks -= 1;
        if queue.tasks == 0 {
            queues.remove(&route);
        }
        None
    }
}

/// Returns true once `write` is durable, and false if its head was stale.
pub(super) async fn commit_in_group(db: &TenantDb, write: Write) -> Result<bool> {
    let (reply, outcome) = oneshot::channel();
    if db.database.state::<CommitQueues>().join(queue_key(db), write, reply) {
        tokio::spawn(commit_groups(db.clone()));
    }
    match outcome.await.map_err(Error::unavailable)? {
        Outcome::Committed => Ok(true),
        Outcome::GoAlone(write) => Box::pin(commit_alone(db, &write)).await,
        Outcome::KeyRevoked => Err(Error::KeyRevoked),
        Outcome::Unknown(cause) => Err(Error::unavailable(cause)),
    }
}

/// Only a few at a time, so that locked documents leave the tenant connections for its others.
async fn commit_alone(db: &TenantDb, write: &Write) -> Result<bool> {
    let _permit = db.database.limits().take(db.tenant, ConnectionUse::LoneWrite).await?;
    write::send_one(db, write, Locked::Wait).await
}

fn queue_key(db: &TenantDb) -> QueueKey {
    (db.tenant, db.cached_key_id())
}

async fn commit_groups(db: TenantDb) {
    while let Some(group) = db.database.state::<CommitQueues>().take(queue_key(&db)) {
        let Group { writes, replies, gives_way } = group;
        let sent = write::send(&db, &writes).await;
        for (index, (write, reply)) in writes.into_iter().zip(replies).enumerate() {
            _ = reply.send(match &sent {
                Ok(is_committed) if is_committed[index] => Outcome::Committed,
                Err(Error::KeyRevoked) => Outcome::KeyRevoked,
                Err(Error::Unavailable(cause)) => Outcome::Unknown(cause.to_string()),
                _ => Outcome::GoAlone(Box::new(write)),
            });
        }
        if gives_way {
            tokio::time::sleep(REST).await;
        }
    }
}
