//! Keys that this node has just checked, so that an editor's calls need no round trip for theirs.
//!
//! A revocation still holds at once on every node: each transaction under a remembered key checks
//! that the key exists. The keys that are in use are all checked again in one call, before they lapse.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use annals_model::chain::Hash;
use moka::sync::Cache;
use sqlx::Row;

use super::{Grant, ValidKey, grant, hash_of, look_up, tenant_of};
use crate::{
    Result,
    postgres::db::{Database, calls, pool::ConnectionUse},
    world,
};

/// A key is remembered with its tenant's settings, so a change of those takes this long.
const LIFETIME: Duration = Duration::from_millis(500);
const RECHECK_EVERY: Duration = Duration::from_millis(200);
/// For how long after a request a key counts as in use.
const IN_USE: Duration = Duration::from_secs(2);
/// Only a whole lookup notes that a key was used.
const LOOK_UP_EVERY: Duration = Duration::from_secs(30);

const CAPACITY: u64 = 10_000;

pub(crate) struct KeyCache {
    /// By the hash of the key.
    keys: Cache<Hash, Arc<Remembered>>,
    is_rechecking: AtomicBool,
}

struct Remembered {
    key: ValidKey,
    times: Mutex<Times>,
}

struct Times {
    /// From before the database last said that the key is as remembered.
    checked: Instant,
    /// When the cache last answered with it.
    used: Option<Instant>,
}

impl Remembered {
    fn times(&self) -> MutexGuard<'_, Times> {
        self.times.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for KeyCache {
    fn default() -> Self {
        let keys = Cache::builder().max_capacity(CAPACITY).time_to_live(LOOK_UP_EVERY).build();
        Self { keys, is_rechecking: AtomicBool::new(false) }
    }
}

impl KeyCache {
    /// Waits until no node remembers what was read before the call.
    pub async fn outlast() {
        tokio::time::sleep(LIFETIME).await;
    }

    pub fn forget(&self) {
        self.keys.invalidate_all();
    }

    fn get(&self, hash: Hash) -> Option<Arc<Remembered>> {
        let (known, now) = (self.keys.get(&hash)?, Instant::now());
        let mut times = known.times();
        times.used = Some(now);
        let is_fresh = now < times.checked + LIFETIME;
        drop(times);
        (is_fresh && known.key.expires_at.is_none_or(|at| at > world::now())).then_some(known)
    }
}

/// As [`authenticate`](super::authenticate), but the key may just have been revoked.
/// Calls of the storage then fail with [`Error::KeyRevoked`](crate::Error).
pub async fn authenticate_cached(database: &Database, api_key: &str) -> Result<Option<Grant>> {
    let (hash, cache) = (hash_of(api_key), database.state::<KeyCache>());
    let known = match cache.get(hash) {
        None => Box::pin(remember(database, api_key, hash)).await?,
        known => known,
    };
    let Some(known) = known else { return Ok(None) };
    // On Citus no one call can read several tenants.
    if !database.prepared()?.session.has_citus && !cache.is_rechecking.swap(true, Relaxed) {
        tokio::spawn(keep_rechecking(database.clone()));
    }
    let mut grant = grant(database, &known.key);
    grant.db.cached_key = Some(known.key.cached);
    Ok(Some(grant))
}

async fn remember(
    database: &Database,
    api_key: &str,
    hash: Hash,
) -> Result<Option<Arc<Remembered>>> {
    let Some(tenant) = tenant_of(api_key) else { return Ok(None) };
    let _permit = database.limits().take(tenant, ConnectionUse::Key).await?;
    // Of all the requests that find a key forgotten, only the first need look it up.
    let cache = database.state::<KeyCache>();
    if let Some(known) = cache.get(hash) {
        return Ok(Some(known));
    }
    let checked = Instant::now();
    let Some(key) = look_up(database, tenant, hash).await? else { return Ok(None) };
    let known = Arc::new(Remembered { key, times: Mutex::new(Times { checked, used: None }) });
    cache.keys.insert(hash, known.clone());
    Ok(Some(known))
}

/// It ends when no key is in use.
async fn keep_rechecking(database: Database) {
    let cache = database.state::<KeyCache>();
    loop {
        tokio::time::sleep(RECHECK_EVERY).await;
        let is_in_use =
            |it: &Arc<Remembered>| it.times().used.is_some_and(|at| at.elapsed() < IN_USE);
        let in_use = Vec::from_iter(cache.keys.iter().map(|(_, known)| known).filter(is_in_use));
        if in_use.is_empty() {
            return cache.is_rechecking.store(false, Relaxed);
        }
        if let Err(error) = recheck(&database, &in_use).await {
            tracing::debug!(error = %error.for_log(), "keys are looked up one by one for now");
        }
    }
}

/// A key that has changed or is gone is left to lapse.
async fn recheck(database: &Database, keys: &[Arc<Remembered>]) -> Result<()> {
    let call = sqlx::query("SELECT annals.recheck_keys($1, $2, $3)")
        .bind(database.prepared()?.session.role)
        .bind(Vec::from_iter(keys.iter().map(|known| known.key.tenant)))
        .bind(Vec::from_iter(keys.iter().map(|known| known.key.cached.key_id)));
    let checked = Instant::now();
    let Some(row) = calls::run_unlimited(database, call).await? else { return Ok(()) };
    for (known, revision) in keys.iter().zip(row.try_get::<Vec<Option<String>>, _>(0)?) {
        if revision.as_ref() == Some(&known.key.revision) {
            known.times().checked = checked;
        }
    }
    Ok(())
}
