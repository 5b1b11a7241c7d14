//! Telling the followers on every node that a document has changed.
//!
//! `NOTIFY` within a write's transaction would make commits take turns, so a task sends it
//! afterwards, in batches. Notifications can get lost, and always do behind PgBouncer, so changes
//! are polled for as well.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard, Once, PoisonError},
    time::Duration,
};

use annals_model::{DocId, TenantId};
use hex::FromHex;
use sqlx::{
    PgPool,
    postgres::{PgListener, PgPoolOptions},
};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::pool::{promptly, silence};
use crate::{
    Result,
    storage::{Notifier, Topic, Watch},
    world,
};

const CHANNEL: &str = "annals_changes";

/// A node sends at most one statement in this time, however many writes it takes.
const GATHER: Duration = Duration::from_millis(25);

/// A topic takes 7 bytes, and a payload must stay under 8,000.
const TOPICS_PER_PAYLOAD: usize = 1000;

const RECONNECT: Duration = Duration::from_secs(1);

/// The listening connection is tried after this long without news, and has as long to answer.
const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) fn topic(tenant: TenantId, id: &DocId) -> Topic {
    Topic::of(tenant.0.as_bytes(), id)
}

pub(crate) struct Notifications {
    shared: Arc<Shared>,
    listening: Once,
    closed: CancellationToken,
}

struct Shared {
    pool: PgPool,
    notifier: Notifier,
    /// Starts each payload, so that a node can pass over its own.
    node: String,
    /// `Some` while a task is sending.
    unsent: Mutex<Option<HashSet<Topic>>>,
}

impl Notifications {
    pub fn new(pool: PgPool) -> Self {
        let node = hex::encode(world::random::<8>());
        let shared = Shared { pool, notifier: Notifier::default(), node, unsent: Mutex::default() };
        Self { shared: Arc::new(shared), listening: Once::new(), closed: CancellationToken::new() }
    }

    /// Call it after the commit. It never waits.
    pub fn announce(&self, topic: Topic) {
        self.shared.notifier.notify(topic);
        let mut unsent = self.shared.unsent();
        let is_idle = unsent.is_none();
        unsent.get_or_insert_default().insert(topic);
        drop(unsent);
        if is_idle {
            tokio::spawn(self.shared.clone().send());
        }
    }

    /// The first watch opens the connection that listens.
    pub fn watch(&self, topic: Topic) -> Watch {
        self.listening.call_once(|| {
            let listen = self.shared.clone().listen();
            tokio::spawn(self.closed.clone().run_until_cancelled_owned(listen));
        });
        self.shared.notifier.watch(topic)
    }

    pub fn close(&self) {
        self.closed.cancel();
    }
}

impl Drop for Notifications {
    fn drop(&mut self) {
        self.close();
    }
}

impl Shared {
    async fn send(self: Arc<Self>) {
        loop {
            sleep(GATHER).await;
            let Some(topics) = self.take_unsent() else { return };
            let payloads = topics.chunks(TOPICS_PER_PAYLOAD).map(|topics| {
                let words = topics.iter().map(|topic| hex::encode(topic.0));
                words.fold(self.node.clone(), |payload, word| payload + " " + &word)
            });
            let sent =
                sqlx::query("SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload")
                    .bind(CHANNEL)
                    .bind(Vec::from_iter(payloads))
                    .execute(&self.pool);
            if let Err(error) = promptly(sent).await {
                tracing::debug!(error = %error.for_log(), "other nodes were not told of a change");
            }
        }
    }

    /// `None` hands the sending over to the next announcement.
    fn take_unsent(&self) -> Option<Vec<Topic>> {
        let mut unsent = self.unsent();
        unsent.take_if(|topics| topics.is_empty());
        Some(unsent.as_mut()?.drain().collect())
    }

    async fn listen(self: Arc<Self>) {
        loop {
            if let Err(error) = self.relay().await {
                tracing::debug!(error = %error.for_log(), "changes on other nodes are found by polling for now");
            }
            sleep(RECONNECT).await;
        }
    }

    /// Passes on what other nodes announce, until the connection is lost or silent.
    async fn relay(&self) -> Result<()> {
        // A pool of its own, because this connection is never given back.
        let options = (*self.pool.connect_options()).clone();
        let pool = PgPoolOptions::new().max_connections(1).acquire_timeout(PATIENCE);
        let pool = pool.connect_lazy_with(options);
        let mut listener = PgListener::connect_with(&pool).await?;
        listener.eager_reconnect(false);
        // A standby refuses this, so the listener never settles on one.
        timeout(PATIENCE, listener.listen(CHANNEL)).await.map_err(|_| silence())??;
        loop {
            let Ok(heard) = timeout(PATIENCE, listener.try_recv()).await else {
                let answer = timeout(PATIENCE, sqlx::query("SELECT 1").execute(&mut listener));
                answer.await.map_err(|_| silence())??;
                continue;
            };
            let Some(notification) = heard? else { return Ok(()) };
            let mut words = notification.payload().split(' ');
            if words.next() != Some(&self.node) {
                let topics = words.filter_map(|word| FromHex::from_hex(word).ok()).map(Topic);
                topics.for_each(|topic| self.notifier.notify(topic));
            }
        }
    }

    fn unsent(&self) -> MutexGuard<'_, Option<HashSet<Topic>>> {
        self.unsent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
