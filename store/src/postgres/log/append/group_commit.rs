//! Group commit: the writes that wait on a node go to PostgreSQL together, whoever's they are.
//!
//! A write that may leave is sent at once, so groups form only from the writes that arrive while
//! others are under way. Only a tenant that gives way to a quiet one waits for anything else.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use tokio::sync::oneshot;

use super::{
    turns::{Turn, Turns, Writer},
    write::{self, Write},
};
use crate::{
    Error, Result,
    postgres::db::{Database, TenantDb, pool::ConnectionUse},
};

/// Which writes can share a call: all, or on Citus those of one tenant and key.
type Scope = Option<Writer>;

type Waiting = (Write, oneshot::Sender<Outcome>);

#[derive(Default)]
pub(crate) struct CommitQueues(Mutex<HashMap<Scope, Queues>>);

#[derive(Default)]
struct Queues {
    turns: Turns<Waiting>,
    /// A commit task has been started, and has yet to take what is waiting.
    is_starting: bool,
}

enum Outcome {
    Committed,
    /// It is not stored: it was stale or locked, or its tenant was refused. Only by itself can it
    /// wait, or learn why.
    GoAlone(Box<Write>),
    KeyRevoked,
    /// It may or may not be stored.
    Unknown(String),
}

impl CommitQueues {
    fn scopes(&self) -> MutexGuard<'_, HashMap<Scope, Queues>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many writes have yet to leave.
    pub fn waiting(&self) -> usize {
        self.scopes().values().map(|queues| queues.turns.waiting()).sum()
    }
}

impl Queues {
    fn start_task(&mut self, database: &Database, scope: Scope) {
        if !std::mem::replace(&mut self.is_starting, true) {
            tokio::spawn(commit_groups(database.clone(), scope));
        }
    }
}

/// Returns true once `write` is durable, and false if its head was stale.
pub(super) async fn commit_in_group(db: &TenantDb, write: Write) -> Result<bool> {
    let (reply, outcome) = oneshot::channel();
    join(&db.database, write, reply)?;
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
    write::send_alone(db, write).await
}

fn join(database: &Database, write: Write, reply: oneshot::Sender<Outcome>) -> Result<()> {
    let (writer, size, gives_way) = (write.writer, write.size(), write.pauses.is_some());
    let scope = database.prepared()?.session.has_citus.then_some(writer);
    let mut scopes = database.state::<CommitQueues>().scopes();
    let queues = scopes.entry(scope).or_default();
    if queues.turns.join(writer, (write, reply), size, gives_way, Instant::now()) {
        queues.start_task(database, scope);
    }
    Ok(())
}

/// The next group of a commit task, after its `last` one if it has had one.
fn take(database: &Database, scope: Scope, last: Option<Turn>) -> Option<(Turn, Vec<Waiting>)> {
    let (mut scopes, now) = (database.state::<CommitQueues>().scopes(), Instant::now());
    let queues = scopes.get_mut(&scope)?;
    match last {
        Some(turn) => queues.turns.finish(turn),
        None => queues.is_starting = false,
    }
    let group = queues.turns.take(now);
    if queues.turns.has_ready(now) {
        queues.start_task(database, scope);
    } else if scope.is_some() && queues.turns.is_idle() {
        scopes.remove(&scope);
    }
    group
}

async fn commit_groups(database: Database, scope: Scope) {
    let mut last = None;
    while let Some((turn, group)) = take(&database, scope, last) {
        let (writes, replies): (Vec<_>, Vec<_>) = group.into_iter().unzip();
        if let Some(pauses) =
            writes.last().and_then(|write| write.pauses.as_ref()).filter(|_| turn.is_of_one_queue())
        {
            pauses.give_way().await;
        }
        let sent = write::send(&database, &writes).await;
        for (index, (write, reply)) in writes.into_iter().zip(replies).enumerate() {
            _ = reply.send(match &sent {
                Ok(is_committed) if is_committed[index] => Outcome::Committed,
                Err(Error::KeyRevoked) => Outcome::KeyRevoked,
                Err(Error::Unavailable(cause)) => Outcome::Unknown(cause.to_string()),
                _ => Outcome::GoAlone(Box::new(write)),
            });
        }
        last = Some(turn);
    }
}
