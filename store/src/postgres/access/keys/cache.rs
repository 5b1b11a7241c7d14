//! Keys that this node has just checked, so that an editor's calls need no round trip for theirs.
//!
//! A revocation still holds at once on every node: each transaction under a remembered key checks
//! that the key exists.

use std::time::{Duration, Instant};

use annals_model::chain::Hash;
use moka::sync::Cache;

use super::{Grant, ValidKey, grant, hash_of, look_up, tenant_of};
use crate::{
    Result,
    postgres::db::{Database, pool::ConnectionUse},
    world,
};

/// A key is remembered with its tenant's settings, so a change of those takes this long.
const LIFETIME: Duration = Duration::from_millis(250);

const CAPACITY: u64 = 10_000;

/// By the hash of the key, each with a moment from before it was read.
pub(crate) struct KeyCache(Cache<Hash, (Instant, ValidKey)>);

impl Default for KeyCache {
    fn default() -> Self {
        Self(Cache::builder().max_capacity(CAPACITY).time_to_live(LIFETIME).build())
    }
}

impl KeyCache {
    /// Waits until no node remembers what was read before the call.
    pub async fn outlast() {
        tokio::time::sleep(LIFETIME).await;
    }

    pub fn forget(&self) {
        self.0.invalidate_all();
    }

    fn get(&self, hash: Hash) -> Option<ValidKey> {
        let (since, key) = self.0.get(&hash)?;
        let is_current = key.expires_at.is_none_or(|at| at > world::now());
        (since.elapsed() < LIFETIME && is_current).then_some(key)
    }
}

/// As [`authenticate`](super::authenticate), but the key may just have been revoked.
/// Calls of the storage then fail with [`Error::KeyRevoked`](crate::Error).
pub async fn authenticate_cached(database: &Database, api_key: &str) -> Result<Option<Grant>> {
    let hash = hash_of(api_key);
    let known = match database.state::<KeyCache>().get(hash) {
        None => Box::pin(remember(database, api_key, hash)).await?,
        known => known,
    };
    Ok(known.map(|key| {
        let cached = Some(key.cached);
        let mut grant = grant(database, key);
        grant.db.cached_key = cached;
        grant
    }))
}

async fn remember(database: &Database, api_key: &str, hash: Hash) -> Result<Option<ValidKey>> {
    let Some(tenant) = tenant_of(api_key) else { return Ok(None) };
    let _permit = database.limits().take(tenant, ConnectionUse::Key).await?;
    // Of all the requests that find a key forgotten, only the first need look it up.
    if let Some(known) = database.state::<KeyCache>().get(hash) {
        return Ok(Some(known));
    }
    let since = Instant::now();
    let Some(known) = look_up(database, tenant, hash).await? else { return Ok(None) };
    database.state::<KeyCache>().0.insert(hash, (since, known.clone()));
    Ok(Some(known))
}
