//! Whether the database takes writes.

use std::{
    sync::{Mutex, PoisonError},
    time::Duration,
};

use tokio::time::{Instant, sleep_until};

use super::{Database, pool::promptly};
use crate::{Error, Result};

/// Anyone can ask, so a node tries a write at most this often.
const INTERVAL: Duration = Duration::from_millis(100);

/// How long a write that found no room counts against the trial's success.
const REMEMBER_FULL: Duration = Duration::from_secs(5);

/// One transaction that needs what an append does, and leaves nothing behind.
///
/// - Locking a row is refused by a read-only server. It writes to the WAL, so the commit waits for
///   the disk and for any synchronous standby. While one trial hangs there, the others give up on
///   the lock and do not pile up behind it.
/// - A full disk still has room to change a row in place. So the rows of the series outgrow
///   `work_mem`, and PostgreSQL writes a file of about 50 kB beside the tables.
const TRIAL: &str = "
    SET LOCAL lock_timeout = '2s';
    SET LOCAL work_mem = '64kB';
    SET LOCAL temp_tablespaces = '';
    SELECT set_config('synchronous_commit', 'on', true)
    WHERE current_setting('synchronous_commit') = 'off';
    SELECT count(*) FROM generate_series(1, 3500)
    WHERE pg_size_bytes(current_setting('temp_file_limit')) NOT BETWEEN 0 AND 100000;
    SELECT FROM annals.migrations WHERE version = 1 FOR NO KEY UPDATE";

#[derive(Default)]
pub(crate) struct Readiness {
    /// When the last trial began, and why it failed.
    last_trial: tokio::sync::Mutex<Option<(Instant, Result<(), String>)>>,
    found_full: Mutex<Option<Instant>>,
}

impl Readiness {
    /// For a lack of room that the trial cannot see, as under a provider's quota on the tables.
    pub fn note_full(&self) {
        *self.found_full.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }
}

/// Succeeds if a write that began after this call has committed. Callers that overlap share one.
pub(crate) async fn check_writable(database: &Database) -> Result<()> {
    let (readiness, asked) = (database.readiness(), Instant::now());
    let found_full = *readiness.found_full.lock().unwrap_or_else(PoisonError::into_inner);
    if found_full.is_some_and(|at| at.elapsed() < REMEMBER_FULL) {
        return Err(Error::unavailable("the database had no room for a recent write"));
    }
    let mut last = readiness.last_trial.lock().await;
    match &*last {
        Some((began, outcome)) if *began > asked => {
            return outcome.clone().map_err(Error::unavailable);
        }
        Some((began, _)) => sleep_until(*began + INTERVAL).await,
        None => {}
    }
    let began = Instant::now();
    let outcome = promptly(sqlx::raw_sql(TRIAL).execute(database.pool())).await.map(drop);
    *last = Some((began, outcome.as_ref().copied().map_err(|error| error.for_log().to_string())));
    outcome
}
