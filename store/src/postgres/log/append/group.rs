//! Group commit: the writes that wait for one tenant go to PostgreSQL together.
//!
//! A write that finds a courier free leaves at once, and groups form only from those that arrive
//! while all couriers are under way. Only a tenant that gives way to others waits on a timer.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use annals_model::{KeyId, TenantId};
use tokio::sync::oneshot;

use super::write::{Locked, Write};
use crate::{
    Error, Result, fair,
    postgres::{PostgresStorage, pool::Purpose},
};

/// How many groups of one lane are under way at once: one can commit while another is written.
const COURIERS: usize = 3;
const MAX_WRITES: usize = 1000;
const MAX_BYTES: usize = 1 << 20;
/// A tenant that gives way has one courier, who rests after each group. Commits take turns at the
/// disk, so fewer of its own leave the disk free for others.
const REST: Duration = Duration::from_millis(2);

/// A call checks one remembered key, so each has its lane.
type Route = (TenantId, Option<KeyId>);

#[derive(Default)]
pub(in crate::postgres) struct Groups(Mutex<HashMap<Route, Lane>>);

/// It exists for as long as it has a courier.
#[derive(Default)]
struct Lane {
    waiting: VecDeque<(Write, oneshot::Sender<Outcome>)>,
    couriers: usize,
    /// A courier has been called, and has yet to take what is waiting.
    is_called: bool,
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

impl Groups {
    fn lanes(&self) -> MutexGuard<'_, HashMap<Route, Lane>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many writes have yet to leave.
    pub fn waiting(&self) -> usize {
        self.lanes().values().map(|lane| lane.waiting.len()).sum()
    }

    /// Returns whether a courier must be started.
    fn join(&self, route: Route, write: Write, reply: oneshot::Sender<Outcome>) -> bool {
        let mut lanes = self.lanes();
        let lane = lanes.entry(route).or_default();
        lane.waiting.push_back((write, reply));
        lane.gives_way = fair::is_restrained();
        let most = if lane.gives_way { 1 } else { COURIERS };
        let needs_courier = !lane.is_called && lane.couriers < most;
        lane.couriers += usize::from(needs_courier);
        lane.is_called |= needs_courier;
        needs_courier
    }

    /// The next group. `None` dismisses the courier.
    fn take(&self, route: Route) -> Option<Group> {
        let mut lanes = self.lanes();
        let lane = lanes.get_mut(&route)?;
        lane.is_called = false;
        let mut bytes = 0;
        let fits = |(write, _): &&(Write, _)| {
            bytes += write.size();
            bytes <= MAX_BYTES
        };
        let count = lane.waiting.iter().take(MAX_WRITES).take_while(fits).count().max(1);
        let is_spare = lane.gives_way && lane.couriers > 1;
        if !lane.waiting.is_empty() && !is_spare {
            let (writes, replies) = lane.waiting.drain(..count).unzip();
            return Some(Group { writes, replies, gives_way: lane.gives_way });
        }
        lane.couriers -= 1;
        if lane.couriers == 0 {
            lanes.remove(&route);
        }
        None
    }
}

impl PostgresStorage {
    /// Returns true once `write` is durable, and false if its head was stale.
    pub(super) async fn commit_in_group(&self, write: Write) -> Result<bool> {
        let (reply, outcome) = oneshot::channel();
        if self.database.groups().join(self.route(), write, reply) {
            tokio::spawn(self.clone().carry_groups());
        }
        match outcome.await.map_err(Error::unavailable)? {
            Outcome::Committed => Ok(true),
            Outcome::GoAlone(write) => Box::pin(self.go_alone(&write)).await,
            Outcome::KeyRevoked => Err(Error::KeyRevoked),
            Outcome::Unknown(cause) => Err(Error::unavailable(cause)),
        }
    }

    /// Only a few at a time, so that locked documents leave the tenant connections for its others.
    async fn go_alone(&self, write: &Write) -> Result<bool> {
        let _share = self.database.portions().take(self.tenant, Purpose::LoneWrite).await?;
        self.send_one(write, Locked::Wait).await
    }

    fn route(&self) -> Route {
        (self.tenant, self.remembered_key())
    }

    async fn carry_groups(self) {
        while let Some(group) = self.database.groups().take(self.route()) {
            let Group { writes, replies, gives_way } = group;
            let sent = self.send(&writes).await;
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
}
