//! The connections of a node, and how many of them one tenant can have.

use std::{io, time::Duration};

use annals_model::TenantId;
use sqlx::{
    Connection, PgConnection, PgPool, pool::PoolConnectionMetadata, postgres::PgPoolOptions,
};
use tokio::time::timeout;

use super::connection::Target;
use crate::{
    Error, Result,
    fair::{self, TenantPermit, TenantSemaphore},
    world::database_clock,
};

const CONNECTIONS: usize = 20;

const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(10);

/// A busy connection is not pinged before use: that would double an append's round trips.
pub(crate) const PING_AFTER_IDLE: Duration = Duration::from_secs(1);

/// A connection that is silent for longer is replaced, as after a failover that closed none.
const WAIT_FOR_PING: Duration = Duration::from_secs(2);

/// A database that vanishes without a word would otherwise hold up a tenant's appends for good.
pub(crate) const DEADLINE: Duration = Duration::from_secs(30);

/// A read-only connection serves reads for this long. Then another is tried, since a session keeps
/// some of the settings that made it read-only.
const READ_ONLY_LIFETIME: Duration = Duration::from_secs(1);

/// It takes no connection to a standby. One would stay there once the address leads to the primary
/// again, and its reads could lack what was acknowledged or show what was erased.
pub(crate) fn connect_lazily(target: &Target) -> PgPool {
    let session = target.session;
    PgPoolOptions::new()
        .max_connections(CONNECTIONS as u32)
        .acquire_timeout(WAIT_FOR_CONNECTION)
        .test_before_acquire(false)
        .after_connect(move |connection, _| {
            Box::pin(async move {
                if check(connection).await? == Status::Standby {
                    let cause = "DATABASE_URL leads to a standby; waiting for the primary";
                    return Err(sqlx::Error::Configuration(cause.into()));
                }
                session.check(connection).await
            })
        })
        .before_acquire(|connection, about| {
            Box::pin(async move {
                if about.idle_for < PING_AFTER_IDLE && database_clock::is_current() {
                    return Ok(true);
                }
                Ok(is_worth_keeping(connection, about, WAIT_FOR_PING).await?)
            })
        })
        // The pool's own ping, which follows this one, has no time limit. A connection that was
        // silent already would keep its place.
        .after_release(|connection, about| {
            Box::pin(async move {
                // Each would otherwise keep the room of the largest snapshot that it has carried.
                connection.shrink_buffers();
                Ok(is_worth_keeping(connection, about, WAIT_FOR_CONNECTION).await?)
            })
        })
        .connect_lazy_with(target.options.clone())
}

#[derive(PartialEq, Eq)]
pub(crate) enum Status {
    Writable,
    ReadOnly,
    Standby,
}

/// One round trip, which also sets the node's clock by the primary's.
pub(crate) async fn check(connection: &mut PgConnection) -> sqlx::Result<Status> {
    let query = database_clock::Query::start();
    let (is_standby, is_read_only, micros): (bool, bool, i64) = sqlx::query_as(
        "SELECT pg_is_in_recovery(), current_setting('transaction_read_only') = 'on',
                (extract(epoch FROM clock_timestamp()) * 1000000)::bigint",
    )
    .fetch_one(connection)
    .await?;
    if is_standby {
        return Ok(Status::Standby);
    }
    query.finish(micros);
    Ok(if is_read_only { Status::ReadOnly } else { Status::Writable })
}

/// Fails if there is no answer at all. A connection that the database has closed is no news.
async fn is_worth_keeping(
    connection: &mut PgConnection,
    about: PoolConnectionMetadata,
    patience: Duration,
) -> io::Result<bool> {
    Ok(match timeout(patience, check(connection)).await? {
        Ok(Status::Writable) => true,
        Ok(Status::ReadOnly) => about.age < READ_ONLY_LIFETIME,
        Ok(Status::Standby) | Err(_) => false,
    })
}

/// For a step that takes a healthy database no time.
pub(crate) async fn promptly<T, E>(step: impl Future<Output = Result<T, E>>) -> Result<T>
where
    Error: From<E>,
{
    let Ok(outcome) = timeout(DEADLINE, step).await else { return Err(silence()) };
    Ok(outcome?)
}

pub(crate) fn silence() -> Error {
    Error::unavailable("the database did not answer")
}

/// What a connection is wanted for.
#[derive(Clone, Copy)]
pub(crate) enum ConnectionUse {
    /// A transaction or a call that waits for no client.
    Short,
    /// A transaction that lasts as long as a client takes.
    Long,
    /// Checking a key, which so far only claims to be the tenant's.
    Key,
    /// An append that may wait for a lock. It needs a `Short` share too.
    LoneWrite,
    /// A call of a busy tenant while a quiet one is active. It needs a `Short` share too.
    GivingWay,
}

/// One tenant can hold 15 of the 20 connections, and all tenants' long work 12.
pub(crate) struct ConnectionLimits([TenantSemaphore; 5]);

impl ConnectionLimits {
    pub fn new() -> Self {
        let shares =
            |what, node, tenant| TenantSemaphore::new(what, node, tenant, WAIT_FOR_CONNECTION);
        Self([
            shares("queries", CONNECTIONS, 7),
            shares("long transactions", 12, 6),
            shares("checks of a key", 8, 2),
            shares("appends that wait for a lock", 12, 4),
            shares("queries", CONNECTIONS, 1),
        ])
    }

    /// A full share is a passing fault, not a refusal: a stalled database fills it too.
    pub async fn take(&self, tenant: TenantId, purpose: ConnectionUse) -> Result<TenantPermit> {
        fair::give_way().await;
        self.0[purpose as usize].take(tenant).await.map_err(|error| match error {
            Error::RateLimited { reason, .. } => Error::unavailable(reason),
            error => error,
        })
    }
}
