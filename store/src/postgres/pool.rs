//! The connections of a node, and how many of them one tenant can have.

use std::{io, time::Duration};

use annals_model::TenantId;
use sqlx::{
    Connection, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};

use crate::{
    Error, Result,
    fair::{self, Cost, Share, Shares},
};

const CONNECTIONS: usize = 20;
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(10);
/// A busy connection is not pinged before use: that would double an append's round trips.
pub(super) const PING_AFTER_IDLE: Duration = Duration::from_secs(1);
/// A connection that is silent for longer is replaced, as after a failover that closed none.
const WAIT_FOR_PING: Duration = Duration::from_secs(2);
/// A database that vanishes without a word would otherwise hold up a tenant's appends for good.
pub(super) const DEADLINE: Duration = Duration::from_secs(30);

pub(super) fn connect_lazily(options: PgConnectOptions) -> PgPool {
    PgPoolOptions::new()
        .max_connections(CONNECTIONS as u32)
        .acquire_timeout(WAIT_FOR_CONNECTION)
        .test_before_acquire(false)
        .before_acquire(|connection, about| {
            Box::pin(async move {
                if about.idle_for < PING_AFTER_IDLE {
                    return Ok(true);
                }
                // One that the database has closed is no news.
                Ok(ping(connection, WAIT_FOR_PING).await?.is_ok())
            })
        })
        // The pool's own ping, which follows this one, has no time limit. A connection that was
        // silent already would keep its place.
        .after_release(|connection, _| {
            Box::pin(async move {
                // Each would otherwise keep the room of the largest snapshot that it has carried.
                connection.shrink_buffers();
                Ok(ping(connection, WAIT_FOR_CONNECTION).await?.is_ok())
            })
        })
        .connect_lazy_with(options)
}

/// Fails if there is no answer at all.
async fn ping(connection: &mut PgConnection, patience: Duration) -> io::Result<sqlx::Result<()>> {
    Ok(tokio::time::timeout(patience, connection.ping()).await?)
}

/// For a step that takes a healthy database no time.
pub(super) async fn promptly<T, E>(step: impl Future<Output = Result<T, E>>) -> Result<T>
where
    Error: From<E>,
{
    let Ok(outcome) = tokio::time::timeout(DEADLINE, step).await else { return Err(silence()) };
    Ok(outcome?)
}

pub(super) fn silence() -> Error {
    Error::unavailable("the database did not answer")
}

/// What a connection is wanted for.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// A transaction or a call that waits for no client.
    Short,
    /// A transaction that lasts as long as a client takes.
    Long,
    /// Checking a key, which so far only claims to be the tenant's.
    Key,
    /// An append that may wait for a lock. It needs a `Short` share too.
    LoneWrite,
}

/// One tenant can hold 15 of the 20 connections, and all tenants' long work 12.
pub(super) struct Portions([Shares; 4]);

impl Portions {
    pub fn new() -> Self {
        let shares = |what, node, tenant| Shares::new(what, node, tenant, WAIT_FOR_CONNECTION);
        Self([
            shares("queries", CONNECTIONS, 7),
            shares("long transactions", 12, 6),
            shares("checks of a key", 8, 2),
            shares("appends that wait for a lock", 12, 4),
        ])
    }

    /// A full share is a passing fault, not a refusal: a stalled database fills it too.
    pub async fn take(&self, tenant: TenantId, purpose: Purpose) -> Result<Share> {
        if matches!(purpose, Purpose::Short | Purpose::Long) {
            fair::spend(Cost::Query).await;
        }
        self.0[purpose as usize].take(tenant).await.map_err(|error| match error {
            Error::RateLimited { reason, .. } => Error::unavailable(reason),
            error => error,
        })
    }
}
