//! Bounds how many long replays a node runs at once. Each holds a whole state and a reader.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use annals_model::TenantId;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{Error, Result};

/// Fewer than the connections that PostgreSQL's long reads may hold, which exports need too.
const PER_NODE: usize = 8;
/// So that one tenant cannot take them all.
pub(super) const PER_TENANT: usize = 3;
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Turns {
    node: Arc<Semaphore>,
    /// Of the tenants that have or await a turn.
    tenants: Mutex<HashMap<TenantId, Weak<Semaphore>>>,
}

/// The right to run one replay.
pub(super) struct Turn {
    _permits: [OwnedSemaphorePermit; 2],
}

impl Turns {
    pub fn new() -> Self {
        Self { node: Arc::new(Semaphore::new(PER_NODE)), tenants: Mutex::default() }
    }

    /// First come, first served.
    pub async fn take(&self, tenant: TenantId) -> Result<Turn> {
        let wait = async {
            let own = self.of(tenant).acquire_owned().await.ok()?;
            Some(Turn { _permits: [own, self.node.clone().acquire_owned().await.ok()?] })
        };
        let turn = tokio::time::timeout(PATIENCE, wait).await.ok().flatten();
        turn.ok_or_else(|| Error::unavailable("too many replays are running"))
    }

    fn of(&self, tenant: TenantId) -> Arc<Semaphore> {
        let mut tenants = self.tenants.lock().expect("nothing panics under the lock");
        tenants.get(&tenant).and_then(Weak::upgrade).unwrap_or_else(|| {
            let semaphore = Arc::new(Semaphore::new(PER_TENANT));
            tenants.retain(|_, semaphore| semaphore.strong_count() > 0);
            tenants.insert(tenant, Arc::downgrade(&semaphore));
            semaphore
        })
    }
}
