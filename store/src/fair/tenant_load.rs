//! What one tenant holds of a node, and what it has used lately.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread::available_parallelism,
    time::{Duration, Instant},
};

use annals_model::TenantId;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use tokio::sync::Semaphore;

use super::{
    Capacity, Cost, Overload,
    memory::{Budget, Payer},
    pace::{QuietTenants, TimeBudget},
};

/// How far a tenant may run ahead of its share before it waits. Heavy work may go further, since it
/// has the lowest priority by then.
const LIGHT_BURST: Duration = Duration::from_millis(200);
const HEAVY_BURST: Duration = Duration::from_secs(1);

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
    cores: usize,
    /// How much of a tenant's share a second of work uses up, in seconds. 0 if it has no bound.
    stretch: f64,
    quiet_tenants: QuietTenants,
    pub memory: Arc<Budget>,
}

impl NodeLoad {
    pub fn new(capacity: Capacity) -> Self {
        let cores = available_parallelism().map_or(1, NonZeroUsize::get);
        let stretch = match capacity.tenant_percent {
            100.. => 0.0,
            percent => 100.0 / f64::from(percent.max(1)) / cores as f64,
        };
        let limits = [capacity.requests, capacity.body_bytes];
        let memory = Arc::new(Budget::new(capacity.memory_bytes.unwrap_or(usize::MAX / 4)));
        let (held, quiet_tenants) = Default::default();
        Self { limits, held, cores, stretch, quiet_tenants, memory }
    }
}

pub(super) struct TenantLoad {
    pub tenant: TenantId,
    common: Arc<NodeLoad>,
    held: [AtomicUsize; 2],
    /// For the quota of requests a second that the last request came with.
    rate: Mutex<Option<(u64, DefaultDirectRateLimiter)>>,
    /// Two budgets, so that a tenant's exports do not hold up its own editors.
    light: TimeBudget,
    heavy: TimeBudget,
    is_restrained: AtomicBool,
    pub threads: Arc<Semaphore>,
    /// Lets one request at a time join those that wait for a thread.
    pub entrance: Semaphore,
    #[cfg(feature = "postgres")]
    pub long_transactions: super::long_transaction::LongTransactionQueue,
}

impl TenantLoad {
    pub fn new(tenant: TenantId, common: Arc<NodeLoad>) -> Self {
        let now = Instant::now();
        Self {
            tenant,
            held: Default::default(),
            rate: Mutex::default(),
            light: TimeBudget::new(now, LIGHT_BURST),
            heavy: TimeBudget::new(now, HEAVY_BURST),
            is_restrained: AtomicBool::new(false),
            threads: Arc::new(Semaphore::new(common.cores.clamp(2, 64))),
            entrance: Semaphore::new(1),
            #[cfg(feature = "postgres")]
            long_transactions: Default::default(),
            common,
        }
    }

    pub fn payer(&self) -> Payer {
        Payer { budget: self.common.memory.clone(), tenant: self.tenant }
    }

    /// Adds `amount` for a request that has `mine` already.
    ///
    /// A tenant gets half of what the others leave, so some is left however many are busy. A lone
    /// request is never too large, or it could never succeed.
    pub fn hold(&self, what: Resource, amount: usize, mine: usize) -> Result<(), Overload> {
        let limit = self.common.limits[what as usize];
        let own = self.held[what as usize].fetch_add(amount, Relaxed);
        let all = self.common.held[what as usize].fetch_add(amount, Relaxed);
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
        self.common.held[what as usize].fetch_sub(amount, Relaxed);
    }

    /// Counts a request that starts now. A second's worth may come at once.
    pub fn arrive(&self, per_second: Option<u64>) -> Result<(), Overload> {
        let now = Instant::now();
        if self.light.is_quiet(now) && self.heavy.is_quiet(now) {
            self.common.quiet_tenants.join(self.tenant, now);
        }
        let Some(per_second) = per_second else { return Ok(()) };
        let mut rate = self.rate.lock().unwrap_or_else(PoisonError::into_inner);
        rate.take_if(|(quota, _)| *quota != per_second);
        let (_, limiter) = rate.get_or_insert_with(|| {
            // The limiter counts in nanoseconds.
            let quota =
                NonZeroU32::new(per_second.min(1_000_000_000) as u32).unwrap_or(NonZeroU32::MIN);
            (per_second, RateLimiter::direct(Quota::per_second(quota)))
        });
        limiter.check().map_err(|_| Overload::Rate(per_second))
    }

    /// Comes before work on an async thread or in the database.
    pub fn book(&self, cost: Cost) -> Duration {
        let wait = self.book_on(&self.light, cost.time());
        self.is_restrained.store(wait.is_some(), Relaxed);
        wait.unwrap_or_default()
    }

    /// Counts time on a blocking thread. `Some` is how long more such work must wait.
    pub fn book_heavy(&self, time: Duration) -> Option<Duration> {
        self.book_on(&self.heavy, time)
    }

    fn book_on(&self, budget: &TimeBudget, time: Duration) -> Option<Duration> {
        budget.book(time.mul_f64(self.common.stretch), Instant::now(), || self.must_give_way())
    }

    /// Whether another tenant, a quiet one, is active, and the node gives way to such.
    pub fn must_give_way(&self) -> bool {
        self.common.stretch > 0.0
            && self.common.quiet_tenants.has_other_than(self.tenant, Instant::now())
    }

    pub fn is_restrained(&self) -> bool {
        self.is_restrained.load(Relaxed)
    }

    pub fn is_active(&self, now: Instant) -> bool {
        self.light.is_active(now) || self.heavy.is_active(now)
    }
}
