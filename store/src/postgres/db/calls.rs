//! Calls of the SQL functions that are a whole transaction, and the connections that they reuse.
//!
//! The pool pings each connection that it gets back, and lends the one that has been idle longest.
//! A call needs no ping, and is quickest on the backend that has just run one.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Instant,
};

use sqlx::{
    Postgres, Row,
    pool::PoolConnection,
    postgres::{PgArguments, PgRow},
    query::Query,
};

use super::{
    Database, TenantDb,
    failure::is_disk_full,
    meters::admitted,
    pool::{ConnectionUse, DEADLINE, PING_AFTER_IDLE, silence},
};
use crate::Result;

/// How many connections are kept from the pool between calls.
const KEPT: usize = 4;

pub(crate) type Call = Query<'static, Postgres, PgArguments>;

/// The one that was used last comes last.
#[derive(Default)]
pub(crate) struct IdleConnections(Mutex<Vec<(PoolConnection<Postgres>, Instant)>>);

impl IdleConnections {
    fn connections(&self) -> MutexGuard<'_, Vec<(PoolConnection<Postgres>, Instant)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn take(&self) -> Option<PoolConnection<Postgres>> {
        let mut connections = self.connections();
        connections.retain(|(_, used)| used.elapsed() < PING_AFTER_IDLE);
        connections.pop().map(|(connection, _)| connection)
    }

    pub fn count(&self) -> usize {
        self.connections().len()
    }

    /// Hands them all back to the pool.
    pub fn clear(&self) {
        self.connections().clear();
    }
}

/// A call with its first three arguments, which the function hands to `annals.enter`.
pub(crate) fn prepare(db: &TenantDb, sql: &'static str) -> Result<Call> {
    let role = db.database.prepared()?.session.role;
    Ok(sqlx::query(sql).bind(db.tenant).bind(role).bind(db.cached_key_id()))
}

/// The row of `call`, once it has committed.
pub(crate) async fn run(db: &TenantDb, call: Call) -> Result<Option<PgRow>> {
    let limits = db.database.limits();
    let _turn = match crate::fair::pauses_to_keep() {
        Some(_) => Some(limits.take(db.tenant, ConnectionUse::GivingWay).await?),
        None => None,
    };
    let _permit = limits.take(db.tenant, ConnectionUse::Short).await?;
    run_unlimited(&db.database, call).await
}

/// For a function that answers as `annals.admission` does, or null if it has done nothing.
pub(crate) async fn run_write(db: &TenantDb, call: Call) -> Result<bool> {
    is_written(run(db, call).await?)
}

pub(crate) fn is_written(row: Option<PgRow>) -> Result<bool> {
    let Some(row) = row else { return Ok(false) };
    Ok(row.try_get::<Option<&str>, _>(0)?.map(admitted).transpose()?.is_some())
}

/// As [`run`], for a caller that limits its use of connections itself.
pub(crate) async fn run_unlimited(database: &Database, call: Call) -> Result<Option<PgRow>> {
    let mut connection = match database.idle().take() {
        Some(connection) => connection,
        None => database.pool().acquire().await?,
    };
    // `fetch_all`, because the row arrives before the commit and `fetch_one` need not wait.
    let Ok(rows) = tokio::time::timeout(DEADLINE, call.fetch_all(&mut *connection)).await else {
        drop(connection.detach());
        return Err(silence());
    };
    // On Citus it is one worker's disk, and the tenants of the others can still write.
    if rows.as_ref().is_err_and(is_disk_full) && !database.prepared()?.session.has_citus {
        database.readiness().note_full();
    }
    let row = rows?.pop();
    let mut kept = database.idle().connections();
    if kept.len() < KEPT && !database.pool().is_closed() {
        kept.push((connection, Instant::now()));
    }
    Ok(row)
}

impl Drop for IdleConnections {
    /// Handing a connection back takes a runtime, and the pool is going too.
    fn drop(&mut self) {
        self.connections().drain(..).for_each(|(connection, _)| drop(connection.detach()));
    }
}
