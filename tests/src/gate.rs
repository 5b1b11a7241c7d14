//! Stopping a request at a chosen point in PostgreSQL.

use std::thread::{Scope, ScopedJoinHandle};

use sqlx::{AssertSqlSafe, Connection, PgConnection};

use crate::{Database, block_on, wait_until};

/// Locks some tables until it is dropped.
pub struct Gate(#[allow(dead_code, reason = "its transaction has the locks")] PgConnection);

impl Gate {
    /// Stops writes.
    pub fn close(db: &Database, tables: &[&str]) -> Self {
        Self::lock(db, tables, "SHARE")
    }

    /// Stops reads too.
    pub fn blind(db: &Database, tables: &[&str]) -> Self {
        Self::lock(db, tables, "ACCESS EXCLUSIVE")
    }

    fn lock(db: &Database, tables: &[&str], mode: &str) -> Self {
        let lock = format!("BEGIN; LOCK annals.{} IN {mode} MODE", tables.join(", annals."));
        block_on(async {
            let mut connection = PgConnection::connect(db.url()).await.unwrap();
            sqlx::raw_sql(AssertSqlSafe(lock)).execute(&mut connection).await.unwrap();
            Self(connection)
        })
    }
}

/// Starts a call, and returns once it waits for a lock.
#[track_caller]
pub fn stall<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    db: &Database,
    call: impl FnOnce() -> T + Send + 'scope,
) -> ScopedJoinHandle<'scope, T> {
    let waiting = || {
        let query = "SELECT pid FROM pg_stat_activity WHERE datname = current_database()
                     AND backend_type = 'client backend' AND cardinality(pg_blocking_pids(pid)) > 0";
        db.sql(query).len()
    };
    let (before, call) = (waiting(), scope.spawn(call));
    wait_until("the call waits or ends", || call.is_finished() || waiting() > before);
    assert!(!call.is_finished(), "the call did not wait");
    call
}
