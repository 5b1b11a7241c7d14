//! Keys that this node has just checked, so that an editor's calls need no round trip for theirs.
//!
//! A revocation still holds at once on every node: each transaction under a remembered key checks
//! that the key exists.

use std::time::{Duration, Instant};

use annals_model::{FormatName, KeyId, TenantId, Timestamp, chain::Hash, governance::Principal};
use moka::sync::Cache;

use super::{Grant, hash_of, tenant_of};
use crate::{
    Policy, Result, Scopes,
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

/// A [`Grant`] without its storage, which would keep the database that holds it alive.
#[derive(Clone)]
struct Remembered {
    /// From before it was read.
    since: Instant,
    tenant: TenantId,
    presumed: Presumed,
    scopes: Scopes,
    expires_at: Option<Timestamp>,
    policy: Policy,
    default_format: FormatName,
    requests_per_second: Option<u64>,
}

impl Remembered {
    fn of(grant: Grant, since: Instant) -> Self {
        Self {
            since,
            tenant: grant.storage.tenant,
            presumed: Presumed { key_id: grant.key_id, has_rules: grant.has_rules },
            scopes: grant.scopes,
            expires_at: grant.expires_at,
            policy: grant.policy,
            default_format: grant.default_format,
            requests_per_second: grant.requests_per_second,
        }
    }
}

/// By the hash of the key.
pub(in crate::postgres) struct Grants(Cache<Hash, Remembered>);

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

    fn get(&self, hash: Hash) -> Option<Remembered> {
        (self.0.get(&hash).filter(|it| it.since.elapsed() < LIFETIME))
            .filter(|it| it.expires_at.is_none_or(|at| at > world::now()))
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
        Ok(known.map(|known| {
            let Presumed { key_id, has_rules } = known.presumed;
            let mut storage = self.storage(known.tenant).acting_as(Principal::Key(key_id));
            storage.presumed = Some(known.presumed);
            Grant {
                key_id,
                scopes: known.scopes,
                expires_at: known.expires_at,
                has_rules,
                storage,
                policy: known.policy,
                default_format: known.default_format,
                requests_per_second: known.requests_per_second,
            }
        }))
    }

    async fn remember(&self, api_key: &str, hash: Hash) -> Result<Option<Remembered>> {
        let Some(tenant) = tenant_of(api_key) else { return Ok(None) };
        let _share = self.portions().take(tenant, Purpose::Key).await?;
        // Of all the requests that find a key forgotten, only the first need look it up.
        if let Some(known) = self.grants().get(hash) {
            return Ok(Some(known));
        }
        let since = Instant::now();
        let Some(grant) = self.look_up(tenant, hash).await? else { return Ok(None) };
        let known = Remembered::of(grant, since);
        self.grants().0.insert(hash, known.clone());
        Ok(Some(known))
    }
}

impl PostgresStorage {
    /// The key that each transaction must check.
    pub(in crate::postgres) fn remembered_key(&self) -> Option<KeyId> {
        self.presumed.map(|presumed| presumed.key_id)
    }
}
