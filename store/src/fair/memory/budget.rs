//! The budget as tasks share it: grants, waiting for them, and making room in the cache.

use std::{
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use annals_model::TenantId;
use tokio::{
    sync::oneshot,
    task::spawn_blocking,
    time::{Instant, timeout_at},
};

use super::ledger::{Ask, Ledger, Waiter};
use crate::fair::Overload;

/// How long work waits for memory. Proxies commonly give up after twice that.
pub(super) const PATIENCE: Duration = Duration::from_secs(30);

/// A cached state counts for this many times its weight. That covers states that weigh too little,
/// and what a small append may do to one, so that such an append need not ask for memory.
pub const CACHE_FACTOR: usize = 3;

/// What takes the part of the budget that work leaves, and gives it up when work wants it.
pub(crate) trait Cache: Send + Sync {
    /// In constant time.
    fn weight(&self) -> usize;

    /// It blocks until the memory is free.
    fn shrink_to(&self, bytes: usize);
}

/// The memory that a node's work and its cached states may take together.
pub struct Budget {
    total: usize,
    ledger: Mutex<Ledger>,
    cache: OnceLock<Arc<dyn Cache>>,
    grants: AtomicU64,
    refusals: AtomicU64,
}

/// How a [`Budget`] stands, in bytes unless a field says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub total: usize,
    pub reserved: usize,
    /// The most that has been reserved at once.
    pub peak: usize,
    /// How many pieces of work wait now.
    pub waiting: usize,
    /// How many have been refused.
    pub refusals: u64,
}

impl Budget {
    pub(in crate::fair) fn new(total: usize) -> Self {
        let (cache, grants, refusals) = Default::default();
        Self { total, ledger: Mutex::new(Ledger::new(total)), cache, grants, refusals }
    }

    /// Only the first counts.
    pub(crate) fn share_with(&self, cache: Arc<dyn Cache>) {
        _ = self.cache.set(cache);
    }

    pub fn usage(&self) -> Usage {
        let (ledger, refusals) = (self.ledger(), self.refusals.load(Relaxed));
        let (reserved, peak, waiting) = (ledger.held, ledger.peak, ledger.waiters.len());
        Usage { total: self.total, reserved, peak, waiting, refusals }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Evicts what the grants leave no room for, and a little more so that the next need not.
    async fn make_room(&self) {
        let left = self.total.saturating_sub(self.ledger().held) / CACHE_FACTOR;
        if let Some(cache) = self.cache.get().filter(|cache| cache.weight() > left).cloned() {
            _ = spawn_blocking(move || cache.shrink_to(left - left / 8)).await;
        }
    }
}

/// A tenant, and the budget that it draws on.
#[derive(Clone)]
pub(in crate::fair) struct Payer {
    pub budget: Arc<Budget>,
    pub tenant: TenantId,
}

/// A part of the budget, until it is dropped.
pub(super) struct Allocation {
    payer: Payer,
    id: u64,
    /// The ledger may have more, after a wait that was abandoned.
    bytes: AtomicUsize,
}

impl Allocation {
    pub fn new(payer: Payer) -> Self {
        Self { id: payer.budget.grants.fetch_add(1, Relaxed), payer, bytes: AtomicUsize::new(0) }
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Gives back all above `bytes`.
    pub fn shrink(&self, bytes: usize) {
        let mut ledger = self.payer.budget.ledger();
        let bytes = self.bytes.fetch_min(bytes, Relaxed).min(bytes);
        ledger.set(self.id, self.payer.tenant, bytes);
        ledger.dispatch();
    }

    /// Grows to `wanted`. Without a deadline it does not wait.
    pub async fn grow(&self, wanted: usize, deadline: Option<Instant>) -> Result<(), Overload> {
        let Payer { budget, tenant } = &self.payer;
        let ask = Ask { grant: self.id, tenant: *tenant, wanted };
        let mut answer = budget.ledger().try_grant(ask);
        if let Err(Overload::TenantMemory | Overload::NodeMemory) = answer {
            let Some(deadline) = deadline else { return answer };
            answer = Box::pin(wait(budget, ask, deadline)).await;
        }
        answer.inspect_err(|_| _ = budget.refusals.fetch_add(1, Relaxed))?;
        self.bytes.fetch_max(wanted, Relaxed);
        budget.make_room().await;
        Ok(())
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        self.shrink(0);
    }
}

async fn wait(budget: &Budget, ask: Ask, deadline: Instant) -> Result<(), Overload> {
    /// Takes the waiter out of the queue, however its wait ends.
    struct Leave<'a>(&'a Budget);
    impl Drop for Leave<'_> {
        fn drop(&mut self) {
            self.0.ledger().dispatch();
        }
    }

    let _leave = Leave(budget);
    let (answer, answered) = oneshot::channel();
    {
        let mut ledger = budget.ledger();
        ledger.waiters.push(Waiter { ask, answer });
        ledger.dispatch();
    }
    match timeout_at(deadline, answered).await {
        Ok(Ok(answer)) => answer,
        _ => budget.ledger().try_grant(ask),
    }
}
