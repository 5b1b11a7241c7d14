//! Keys that this node has just checked, so that an editor's calls need no round trip for theirs.
//!
//! A revocation still holds at once on every node: each transaction under a remembered key checks
//! that the key exists.

use std::time::{Duration, Instant};

use annals_model::{KeyId, chain::Hash};
use moka::sync::Cache;

use super::{Checked, Grant, hash_of, tenant_of};
use crate::{
    Result,
    postgres::{Database, PostgresStorage, pool::Purpose},
    world,
};

/// A key is remembered with its tenant's settings, so a change of those takes this long.
const LIFETIME: Duration = Duration::from_millis(250);
const CAPACITY: u64 = 10_000;

/// What a storage takes on trust from a remembered key.
#[derive(Clone, Copy)]
pub(in crate::postgres) struct Presumed {
    pub key_id: KeyId,
    pub has_rules: bool,
}

/// By the hash of the key, each with a moment from before it was read.
pub(in crate::postgres) struct Grants(Cache<Hash, (Instant, Checked)>);

impl Grants {
    pub fn new() -> Self {
        Self(Cache::builder().max_capacity(CAPACITY).time_to_live(LIFETIME).build())
    }

    /// Waits until no node remembers what was read before the call.
    pub async fn outlast() {
        tokio::time::sleep(LIFETIME).await;
    }

    pub fn forget(&self) {
        self.0.invalidate_all();
    }

    fn get(&self, hash: Hash) -> Option<Checked> {
        let (since, key) = self.0.get(&hash)?;
        let is_current = key.expires_at.is_none_or(|at| at > world::now());
        (since.elapsed() < LIFETIME && is_current).then_some(key)
    }
}

impl Database {
    /// As [`Database::authenticate`], but the key may just have been revoked.
    /// Calls of the storage then fail with [`Error::KeyRevoked`](crate::Error).
    pub async fn recognize(&self, api_key: &str) -> Result<Option<Grant>> {
        let hash = hash_of(api_key);
        let known = match self.grants().get(hash) {
            None => Box::pin(self.remember(api_key, hash)).await?,
            known => known,
        };
        Ok(known.map(|key| {
            let presumed = Some(key.presumed);
            let mut grant = self.grant(key);
            grant.storage.presumed = presumed;
            grant
        }))
    }

    async fn remember(&self, api_key: &str, hash: Hash) -> Result<Option<Checked>> {
        let Some(tenant) = tenant_of(api_key) else { return Ok(None) };
        let _share = self.portions().take(tenant, Purpose::Key).await?;
        // Of all the requests that find a key forgotten, only the first need look it up.
        if let Some(known) = self.grants().get(hash) {
            return Ok(Some(known));
        }
        let since = Instant::now();
        let Some(known) = self.look_up(tenant, hash).await? else { return Ok(None) };
        self.grants().0.insert(hash, (since, known.clone()));
        Ok(Some(known))
    }
}

impl PostgresStorage {
    /// The key that each transaction must check.
    pub(in crate::postgres) fn remembered_key(&self) -> Option<KeyId> {
        self.presumed.map(|presumed| presumed.key_id)
    }
}
