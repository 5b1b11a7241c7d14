//! A number of places on a node, of which one tenant gets only some.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
    time::Duration,
};

use annals_model::TenantId;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout_at},
};

use crate::{Error, Result};

pub(crate) struct TenantSemaphore {
    /// What takes a place, in the plural.
    what: &'static str,
    per_tenant: usize,
    patience: Duration,
    node: Arc<Semaphore>,
    /// Of the tenants that have or await a place.
    tenants: Mutex<HashMap<TenantId, Weak<Semaphore>>>,
}

/// One place, until it is dropped.
pub(crate) struct TenantPermit {
    _permits: [OwnedSemaphorePermit; 2],
}

impl TenantSemaphore {
    pub fn new(what: &'static str, per_node: usize, per_tenant: usize, patience: Duration) -> Self {
        let node = Arc::new(Semaphore::new(per_node));
        Self { what, per_tenant, patience, node, tenants: Mutex::default() }
    }

    /// First come, first served. A tenant's backlog waits among itself, not ahead of the others.
    pub async fn take(&self, tenant: TenantId) -> Result<TenantPermit> {
        let Self { what, per_tenant, .. } = self;
        let deadline = Instant::now() + self.patience;
        let Ok(Ok(own)) = timeout_at(deadline, self.of(tenant).acquire_owned()).await else {
            return Err(Error::RateLimited {
                reason: format!(
                    "a tenant can run {per_tenant} {what} at once; try again when one has ended"
                ),
                retry_after_seconds: 1,
            });
        };
        let Ok(Ok(common)) = timeout_at(deadline, self.node.clone().acquire_owned()).await else {
            return Err(Error::unavailable(format!("too many {what} are running")));
        };
        Ok(TenantPermit { _permits: [own, common] })
    }

    fn of(&self, tenant: TenantId) -> Arc<Semaphore> {
        let mut tenants = self.tenants.lock().unwrap_or_else(PoisonError::into_inner);
        tenants.get(&tenant).and_then(Weak::upgrade).unwrap_or_else(|| {
            let semaphore = Arc::new(Semaphore::new(self.per_tenant));
            if tenants.len() == tenants.capacity() {
                tenants.retain(|_, semaphore| semaphore.strong_count() > 0);
            }
            tenants.insert(tenant, Arc::downgrade(&semaphore));
            semaphore
        })
    }
}
