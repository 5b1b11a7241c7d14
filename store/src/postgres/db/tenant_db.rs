//! One tenant's view of the database.

use annals_model::{KeyId, TenantId, UserId, governance::Principal};

use super::Database;

/// The database as one tenant sees it. Nothing that takes it can name another tenant's data.
#[derive(Clone)]
pub struct TenantDb {
    pub(crate) database: Database,
    pub(crate) tenant: TenantId,
    /// Whom the audit log will name.
    pub(crate) principal: Principal,
    /// The user of the token that the request came with. The audit log names them too.
    pub(crate) user: Option<UserId>,
    /// Set if the request's API key came from the cache. Each transaction then checks that the key
    /// still exists.
    pub(crate) cached_key: Option<CachedKey>,
}

/// What the cache of API keys knows of one.
#[derive(Clone, Copy)]
pub(crate) struct CachedKey {
    pub key_id: KeyId,
    /// Whether its tenant has ever saved retention rules.
    pub has_rules: bool,
}

impl TenantDb {
    pub fn tenant_id(&self) -> TenantId {
        self.tenant
    }

    /// The same handle, with `principal` as the actor of what it audits.
    pub fn acting_as(self, principal: Principal) -> Self {
        Self { principal, ..self }
    }

    /// The same handle, for a request with a token of this user.
    pub fn for_user(self, user: Option<UserId>) -> Self {
        Self { user, ..self }
    }

    pub(crate) fn cached_key_id(&self) -> Option<KeyId> {
        self.cached_key.map(|key| key.key_id)
    }
}
