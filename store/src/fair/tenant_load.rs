//! What one tenant holds of a node.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread::available_parallelism,
    time::{Duration, Instant},
};

use annals_model::TenantId;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tokio::sync::Semaphore;

use super::{
    Capacity, Overload,
    memory::{Budget, Payer},
    pauses::Pauses,
};

/// A quota of requests has a second's memory, so a tenant is remembered for a little longer.
const REMEMBERED: Duration = Duration::from_secs(2);

/// A tenant is busy with this many unanswered requests or this many appends in a batch, and when it
/// has several blocking threads.
pub(super) const BUSY_FROM: usize = 32;
const BUSY_FOR: Duration = Duration::from_secs(1);

/// What is counted while a request is in flight.
#[derive(Clone, Copy)]
pub(super) enum Resource {
    Requests,
    Bytes,
}

/// What all tenants draw on.
pub(super) struct NodeLoad {
    /// By [`Resource`].
    limits: [usize; 2],
    held: [AtomicUsize; 2],
    /// How many blocking threads one tenant can have.
    threads: usize,
    pub memory: Arc<Budget>,
    pub pauses: Arc<Pauses>,
}

impl NodeLoad {
    pub fn new(capacity: Capacity) -> Self {
        let threads = available_parallelism().map_or(1, NonZeroUsize::get).clamp(2, 64);
        let limits = [capacity.requests, capacity.body_bytes];
        let memory = Arc::new(Budget::new(capacity.memory_bytes.unwrap_or(usize::MAX / 4)));
        Self { limits, held: Default::default(), threads, memory, pauses: Arc::default() }
    }
}

pub(super) struct TenantLoad {
    pub tenant: TenantId,
    node: Arc<NodeLoad>,
    held: [AtomicUsize; 2],
    /// For the quota of requests a second that the last request came with, and the time of that.
    rate: Mutex<Option<(u64, DefaultDirectRateLimiter, Instant)>>,
    pub unanswered: AtomicUsize,
    busy_until: Mutex<Option<Instant>>,
    pub threads: Arc<Semaphore>,
    /// Lets one request at a time join those that wait for a thread.
    pub entrance: Semaphore,
}

impl TenantLoad {
    pub fn new(tenant: TenantId, node: Arc<NodeLoad>) -> Self {
        Self {
            tenant,
            held: Default::default(),
            rate: Mutex::default(),
            unanswered: AtomicUsize::new(0),
            busy_until: Mutex::default(),
            threads: Arc::new(Semaphore::new(node.threads)),
            entrance: Semaphore::new(1),
            node,
        }
    }

    pub fn payer(&self) -> Payer {
        Payer { budget: self.node.memory.clone(), tenant: self.tenant }
    }

    /// Adds `amount` for a request that has `mine` already.
    ///
    /// A tenant gets half of what the others leave, so some is left however many are busy. A lone
    /// request is never too large, or it could never succeed.
    pub fn hold(&self, what: Resource, amount: usize, mine: usize) -> Result<(), Overload> {
        let limit = self.node.limits[what as usize];
        let own = self.held[what as usize].fetch_add(amount, Relaxed);
        let all = self.node.held[what as usize].fetch_add(amount, Relaxed);
        let share = limit.saturating_sub(all.saturating_sub(own)) / 2;
        let (of_tenant, of_node) = match what {
            Resource::Requests => (Overload::TenantRequests, Overload::NodeRequests),
            Resource::Bytes => (Overload::TenantBytes, Overload::NodeBytes),
        };
        let refusal = if own > mine && own + amount > share {
            of_tenant
        } else if all > mine && all + amount > limit {
            of_node
        } else {
            return Ok(());
        };
        self.release(what, amount);
        Err(refusal)
    }

    pub fn release(&self, what: Resource, amount: usize) {
        self.held[what as usize].fetch_sub(amount, Relaxed);
        self.node.held[what as usize].fetch_sub(amount, Relaxed);
    }

    /// Counts a request that starts now. A second's worth may come at once.
    pub fn arrive(&self, per_second: Option<u64>) -> Result<(), Overload> {
        let Some(per_second) = per_second else { return Ok(()) };
        let mut rate = self.rate.lock().unwrap_or_else(PoisonError::into_inner);
        rate.take_if(|(quota, ..)| *quota != per_second);
        let (_, limiter, used_at) = rate.get_or_insert_with(|| {
            // The limiter counts in nanoseconds.
            let quota =
                NonZeroU32::new(per_second.min(1_000_000_000) as u32).unwrap_or(NonZeroU32::MIN);
            (per_second, RateLimiter::direct(Quota::per_second(quota)), Instant::now())
        });
        *used_at = Instant::now();
        limiter.check().map_err(|_| Overload::Rate(per_second))
    }

    /// How many blocking threads it has now.
    pub fn busy_threads(&self) -> usize {
        self.node.threads - self.threads.available_permits()
    }

    pub fn pauses(&self) -> &Arc<Pauses> {
        &self.node.pauses
    }

    pub fn note_busy(&self) {
        *self.busy_until.lock().unwrap_or_else(PoisonError::into_inner) =
            Some(Instant::now() + BUSY_FOR);
    }

    pub fn is_busy(&self) -> bool {
        let until = *self.busy_until.lock().unwrap_or_else(PoisonError::into_inner);
        until.is_some_and(|until| until > Instant::now())
    }

    /// Whether forgetting it would let it pass its quota.
    pub fn is_active(&self, now: Instant) -> bool {
        let rate = self.rate.lock().unwrap_or_else(PoisonError::into_inner);
        rate.as_ref().is_some_and(|(.., used_at)| *used_at + REMEMBERED > now)
    }
}
