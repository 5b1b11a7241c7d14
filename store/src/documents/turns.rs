//! Bounds how many long replays a node runs at once. Each holds a reader, and so a connection.

use std::time::Duration;

use crate::fair::{TenantPermit, TenantSemaphore};

/// Fewer than the connections that PostgreSQL's long reads may hold, which exports need too.
const PER_NODE: usize = 8;
/// So that one tenant cannot take them all.
pub(super) const PER_TENANT: usize = 3;
const PATIENCE: Duration = Duration::from_secs(60);

/// The right to run one replay.
pub(super) type Turn = TenantPermit;

pub(super) fn turns() -> TenantSemaphore {
    TenantSemaphore::new("replays", PER_NODE, PER_TENANT, PATIENCE)
}
