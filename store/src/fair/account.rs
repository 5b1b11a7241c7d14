//! What one tenant holds of a node, and what it has used lately.

use std::{
    num::NonZeroUsize,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread::available_parallelism,
    time::{Duration, Instant},
};

use annals_model::TenantId;
use tokio::sync::Semaphore;

use super::{
    Capacity, Cost, Overload,
    memory::{Budget, Payer},
    pace::{Company, Meter},
};

/// How far a tenant may run ahead of its share before it waits. Heavy work may go further, since it
/// has the lowest priority by then.
const LIGHT_BURST: Duration = Duration::from_millis(200);
const HEAVY_BURST: Duration = Duration::from_secs(1);

/// What is counted while a request is in flight.
#[derive(Clone, Copy)]
pub(super) enum Held {
    Requests,
    Bytes,
}

/// What all accounts draw on.
pub(super) struct Common {
    /// By [`Held`].
    limits: [usize; 2],
    held: [AtomicUsize; 2],
    cores: usize,
    /// How much of a tenant's share a second of work uses up, in seconds. 0 if it has no bound.
    stretch: f64,
    company: Company,
    pub memory: Arc<Budget>,
}

impl Common {
    pub fn new(capacity: Capacity) -> Self {
        let cores = available_parallelism().map_or(1, NonZeroUsize::get);
        let stretch = match capacity.tenant_percent {
            100.. => 0.0,
            percent => 100.0 / f64::from(percent.max(1)) / cores as f64,
        };
        let limits = [capacity.requests, capacity.body_bytes];
        let memory = Arc::new(Budget::new(capacity.memory_bytes.unwrap_or(usize::MAX / 4)));
        let (held, company) = Default::default();
        Self { limits, held, cores, stretch, company, memory }
    }
}

pub(super) struct Account {
    pub tenant: TenantId,
    common: Arc<Common>,
    held: [AtomicUsize; 2],
    /// How much of a second's requests is used, from 0 to 1, and as of when.
    rate: Mutex<(f64, Instant)>,
    /// Two meters, so that a tenant's exports do not hold up its own editors.
    light: Meter,
    heavy: Meter,
    is_restrained: AtomicBool,
    pub threads: Arc<Semaphore>,
    /// Lets one request at a time join those that wait for a thread.
    pub entrance: Semaphore,
    #[cfg(feature = "postgres")]
    pub starting_line: super::sprint::StartingLine,
}

impl Account {
    pub fn new(tenant: TenantId, common: Arc<Common>) -> Self {
        let now = Instant::now();
        Self {
            tenant,
            held: Default::default(),
            rate: Mutex::new((0.0, now)),
            light: Meter::new(now, LIGHT_BURST),
            heavy: Meter::new(now, HEAVY_BURST),
            is_restrained: AtomicBool::new(false),
            threads: Arc::new(Semaphore::new(common.cores.clamp(2, 64))),
            entrance: Semaphore::new(1),
            #[cfg(feature = "postgres")]
            starting_line: Default::default(),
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
    pub fn hold(&self, what: Held, amount: usize, mine: usize) -> Result<(), Overload> {
        let limit = self.common.limits[what as usize];
        let own = self.held[what as usize].fetch_add(amount, Relaxed);
        let all = self.common.held[what as usize].fetch_add(amount, Relaxed);
        let share = limit.saturating_sub(all.saturating_sub(own)) / 2;
        let (of_tenant, of_node) = match what {
            Held::Requests => (Overload::TenantRequests, Overload::NodeRequests),
            Held::Bytes => (Overload::TenantBytes, Overload::NodeBytes),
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

    pub fn release(&self, what: Held, amount: usize) {
        self.held[what as usize].fetch_sub(amount, Relaxed);
        self.common.held[what as usize].fetch_sub(amount, Relaxed);
    }

    /// Counts a request that starts now. A second's worth may come at once.
    pub fn arrive(&self, per_second: Option<u64>) -> Result<(), Overload> {
        let now = Instant::now();
        if self.light.is_quiet(now) && self.heavy.is_quiet(now) {
            self.common.company.join(self.tenant, now);
        }
        let Some(per_second) = per_second else { return Ok(()) };
        let mut rate = self.rate.lock().unwrap_or_else(PoisonError::into_inner);
        let (before, since) = *rate;
        let drained = now.saturating_duration_since(since).as_secs_f64();
        let used = (before - drained).max(0.0) + 1.0 / per_second as f64;
        if used > 1.0 + 1e-9 {
            return Err(Overload::Rate(per_second));
        }
        *rate = (used, now.max(since));
        Ok(())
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

    fn book_on(&self, meter: &Meter, time: Duration) -> Option<Duration> {
        meter.book(time.mul_f64(self.common.stretch), Instant::now(), || self.has_company())
    }

    /// Whether another tenant, a quiet one, is active, and the node gives way to such.
    pub fn has_company(&self) -> bool {
        self.common.stretch > 0.0 && self.common.company.has_other_than(self.tenant, Instant::now())
    }

    pub fn is_restrained(&self) -> bool {
        self.is_restrained.load(Relaxed)
    }

    pub fn is_active(&self, now: Instant) -> bool {
        self.light.is_active(now) || self.heavy.is_active(now)
    }
}
