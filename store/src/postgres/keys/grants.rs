//! Keys that this node has just checked, so that an editor's calls need no round trip for theirs.
//!
//! A revocation still holds at once on every node: each transaction under a remembered key checks
//! that the key exists.

use std::time::Duration;

use annals_model::{FormatName, KeyId, TenantId, Timestamp, chain::Hash, governance::Principal};
use moka::sync::Cache;

use super::{Grant, hash_of};
use crate::{
    Policy, Result, Scopes,
    postgres::{Database, PostgresStorage},
    world,
};

/// How long a change of a tenant's settings on another node takes to reach a remembered key.
const LIFETIME: Duration = Duration::from_secs(1);
const CAPACITY: u64 = 10_000;

/// A [`Grant`] without its storage, which would keep the database that holds it alive.
#[derive(Clone)]
struct Remembered {
    tenant: TenantId,
    key_id: KeyId,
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

    pub fn forget(&self) {
        self.0.invalidate_all();
    }
}

impl Database {
    /// As [`Database::authenticate`], but the key may have been revoked, and the settings changed,
    /// within the last second. Calls of the storage then fail with [`Error::KeyRevoked`](crate::Error).
    pub async fn recognize(&self, api_key: &str) -> Result<Option<Grant>> {
        let (grants, hash) = (&self.grants().0, hash_of(api_key));
        let known = grants.get(&hash).filter(|it| it.expires_at.is_none_or(|at| at > world::now()));
        let known = match known {
            Some(known) => known,
            None => {
                let Some(grant) = self.authenticate(api_key).await? else { return Ok(None) };
                let Grant { key_id, scopes, expires_at, storage, policy, default_format } = grant;
                let known = Remembered {
                    tenant: storage.tenant,
                    key_id,
                    scopes,
                    expires_at,
                    policy,
                    default_format,
                };
                grants.insert(hash, known.clone());
                known
            }
        };
        let Remembered { tenant, key_id, scopes, expires_at, policy, default_format } = known;
        let mut storage: PostgresStorage = self.storage(tenant).acting_as(Principal::Key(key_id));
        storage.remembered_key = Some(key_id);
        Ok(Some(Grant { key_id, scopes, expires_at, storage, policy, default_format }))
    }
}
