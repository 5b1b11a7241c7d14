//! Keys that this node has just checked, so that an editor's calls need no round trip for theirs.
//!
//! A revocation still holds at once on every node: each transaction under a remembered key checks
//! that the key exists.

use std::time::{Duration, Instant};

use annals_model::{FormatName, KeyId, TenantId, Timestamp, chain::Hash, governance::Principal};
use moka::sync::Cache;

use super::{Grant, hash_of};
use crate::{
    Policy, Result, Scopes,
    postgres::{Database, PostgresStorage},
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
}

impl Database {
    /// As [`Database::authenticate`], but the key may just have been revoked.
    /// Calls of the storage then fail with [`Error::KeyRevoked`](crate::Error).
    pub async fn recognize(&self, api_key: &str) -> Result<Option<Grant>> {
        let (grants, hash) = (&self.grants().0, hash_of(api_key));
        let since = Instant::now();
        let known = (grants.get(&hash).filter(|it| it.since + LIFETIME > since))
            .filter(|it| it.expires_at.is_none_or(|at| at > world::now()));
        let known = match known {
            Some(known) => known,
            None => {
                let Some(grant) = self.authenticate(api_key).await? else { return Ok(None) };
                let Grant {
                    key_id,
                    scopes,
                    expires_at,
                    has_rules,
                    storage,
                    policy,
                    default_format,
                } = grant;
                let (tenant, presumed) = (storage.tenant, Presumed { key_id, has_rules });
                let known = Remembered {
                    since,
                    tenant,
                    presumed,
                    scopes,
                    expires_at,
                    policy,
                    default_format,
                };
                grants.insert(hash, known.clone());
                known
            }
        };
        let Remembered { tenant, presumed, scopes, expires_at, policy, default_format, .. } = known;
        let Presumed { key_id, has_rules } = presumed;
        let mut storage: PostgresStorage = self.storage(tenant).acting_as(Principal::Key(key_id));
        storage.presumed = Some(presumed);
        Ok(Some(Grant { key_id, scopes, expires_at, has_rules, storage, policy, default_format }))
    }
}

impl PostgresStorage {
    /// The key that each transaction must check.
    pub(in crate::postgres) fn remembered_key(&self) -> Option<KeyId> {
        self.presumed.map(|presumed| presumed.key_id)
    }
}
