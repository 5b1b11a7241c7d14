//! What one piece of work has of the budget, and how it asks for more.

use std::sync::{
    Arc, OnceLock, Weak,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use tokio::time::Instant;

use super::{
    Payer,
    budget::{Allocation, PATIENCE},
};
use crate::{
    Result,
    fair::{Overload, RequestContext},
};

/// Work up to here is part of what any request takes.
const UNCOUNTED: usize = 64 << 10;

tokio::task_local! {
    static CURRENT: Claim;
}

/// Its memory stays reserved until the last clone is dropped. The default counts nothing.
#[derive(Clone, Default)]
pub(crate) struct Claim(Option<Arc<Work>>);

#[derive(Default)]
struct Work {
    /// `None` within a request, whose context names the tenant once it has been admitted.
    payer: Option<Payer>,
    grant: OnceLock<Allocation>,
    /// The sum of its reservations.
    kept: AtomicUsize,
    /// Whether it fails instead of waiting.
    is_restartable: bool,
    /// The most that it has failed to get.
    shortfall: AtomicUsize,
}

impl Claim {
    fn new(payer: Option<Payer>, is_restartable: bool) -> Self {
        Self(Some(Arc::new(Work { payer, is_restartable, ..Work::default() })))
    }

    pub(super) fn restartable() -> Self {
        Self::new(inherited_payer(), true)
    }

    pub fn current() -> Self {
        CURRENT.try_with(Clone::clone).unwrap_or_default()
    }

    /// Runs `work` with this as its claim.
    pub fn scope<F: Future>(self, work: F) -> impl Future<Output = F::Output> {
        CURRENT.scope(self, work)
    }

    pub(super) fn shortfall(&self) -> usize {
        self.0.as_ref().map_or(0, |work| work.shortfall.load(Relaxed))
    }

    /// Grows to `bytes` in all. Without a deadline it does not wait.
    pub(super) async fn grow(&self, bytes: usize, until: Option<Instant>) -> Result<(), Overload> {
        let Some(work) = &self.0 else { return Ok(()) };
        let Some(payer) = work.payer.clone().or_else(payer_of_request) else { return Ok(()) };
        work.grant.get_or_init(|| Allocation::new(payer)).grow(bytes, until).await
    }

    async fn need(&self, bytes: usize) -> Result<()> {
        let Some(work) = &self.0 else { return Ok(()) };
        let bytes = bytes.saturating_add(work.kept.load(Relaxed));
        if bytes <= work.grant.get().map_or(0, Allocation::bytes).max(UNCOUNTED) {
            return Ok(());
        }
        let deadline = (!work.is_restartable).then(|| Instant::now() + PATIENCE);
        let grown = Box::pin(self.grow(bytes, deadline)).await;
        if let Err(Overload::TenantMemory | Overload::NodeMemory) = grown {
            work.shortfall.fetch_max(bytes, Relaxed);
        }
        Ok(grown?)
    }
}

fn inherited_payer() -> Option<Payer> {
    CURRENT.try_with(|claim| claim.0.as_ref()?.payer.clone()).ok().flatten()
}

fn payer_of_request() -> Option<Payer> {
    Some(RequestContext::current()?.admission()?.load.payer())
}

/// Comes before a step that takes up to `bytes` beside the work's reservations, with its input.
pub async fn need(bytes: usize) -> Result<()> {
    Claim::current().need(bytes).await
}

/// As [`need`], for memory that stays taken until the work ends.
pub(super) async fn keep(bytes: usize) -> Result<()> {
    let claim = Claim::current();
    if let Some(work) = &claim.0 {
        work.kept.fetch_add(bytes, Relaxed);
    }
    claim.need(0).await
}

/// Gives back all but the work's reservations, for a caller who knows that the rest is free.
pub fn trim() {
    let Claim(Some(work)) = Claim::current() else { return };
    if let Some(grant) = work.grant.get() {
        grant.shrink(work.kept.load(Relaxed));
    }
}

/// Runs `work`, which cannot start over, with a claim of its own. It may outlive its request.
pub fn scope<F: Future>(work: F) -> impl Future<Output = F::Output> {
    Claim::new(inherited_payer().or_else(payer_of_request), false).scope(work)
}

/// As [`scope`], outside any request.
pub(in crate::fair) fn scope_for<F: Future>(
    payer: Payer,
    work: F,
) -> impl Future<Output = F::Output> {
    Claim::new(Some(payer), false).scope(work)
}

/// Memory that a value takes through many steps, whose needs come on top of it.
///
/// It counts for the work that last set its size, and for no longer than that work lasts.
#[derive(Default)]
pub(crate) struct Reservation {
    work: Weak<Work>,
    bytes: usize,
}

impl Reservation {
    /// Comes before the value grows to `bytes`.
    pub async fn resize(&mut self, bytes: usize) -> Result<()> {
        let claim = Claim::current();
        let Some(work) = &claim.0 else { return Ok(()) };
        work.kept.fetch_add(bytes, Relaxed);
        *self = Self { work: Arc::downgrade(work), bytes };
        claim.need(0).await
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(work) = self.work.upgrade() {
            work.kept.fetch_sub(self.bytes, Relaxed);
        }
    }
}
