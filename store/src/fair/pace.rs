//! Holding a tenant to its share of the processors' time, while a quieter one needs the node.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use annals_model::TenantId;

/// A tenant that is no further ahead of its share than this is a quiet one.
const QUIET: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(5);
/// How long a tenant counts as active after a request.
const ACTIVE: Duration = Duration::from_secs(5);

/// About what work on the async threads and in the database takes. It is not timed, since a slow
/// database would then make every tenant look busy.
#[derive(Clone, Copy)]
pub(crate) enum Cost {
    Request,
    /// Within a batch.
    Appends(usize),
    /// A transaction or a call.
    #[cfg(feature = "postgres")]
    Query,
    Bytes(usize),
}

impl Cost {
    pub(super) fn time(self) -> Duration {
        Duration::from_nanos(match self {
            Self::Request => 100_000,
            Self::Appends(count) => 40_000 * count as u64,
            #[cfg(feature = "postgres")]
            Self::Query => 250_000,
            Self::Bytes(count) => 4 * count as u64,
        })
    }
}

pub(super) struct TimeBudget {
    /// The moment until which the tenant has used up its share.
    until: Mutex<Instant>,
    /// How far off that may be before the tenant waits.
    burst: Duration,
}

impl TimeBudget {
    pub fn new(now: Instant, burst: Duration) -> Self {
        Self { until: Mutex::new(now), burst }
    }

    fn until(&self) -> MutexGuard<'_, Instant> {
        self.until.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Books the next `span` of the share. If the tenant must give way, returns how long until then.
    ///
    /// What a tenant takes while nobody else wants it is not held against it later.
    pub fn book(
        &self,
        span: Duration,
        now: Instant,
        must_give_way: impl FnOnce() -> bool,
    ) -> Option<Duration> {
        let mut until = self.until();
        let ahead = until.saturating_duration_since(now);
        let gives_way = ahead > QUIET && must_give_way();
        let furthest = if gives_way { self.burst + LONGEST_WAIT } else { self.burst };
        *until = now + (ahead + span).min(furthest);
        gives_way.then(|| ahead.saturating_sub(self.burst))
    }

    pub fn is_quiet(&self, now: Instant) -> bool {
        *self.until() <= now + QUIET
    }

    pub fn is_active(&self, now: Instant) -> bool {
        *self.until() + ACTIVE > now
    }
}

/// The last two quiet tenants that made a request. For any tenant, one of them is another.
#[derive(Default)]
pub(super) struct QuietTenants(Mutex<[Option<(TenantId, Instant)>; 2]>);

impl QuietTenants {
    pub fn join(&self, tenant: TenantId, now: Instant) {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if latest[0].is_some_and(|(last, _)| last != tenant) {
            latest[1] = latest[0];
        }
        latest[0] = Some((tenant, now));
    }

    pub fn has_other_than(&self, tenant: TenantId, now: Instant) -> bool {
        let latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        latest.iter().flatten().any(|&(other, seen)| other != tenant && seen + ACTIVE > now)
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    const BURST: Duration = Duration::from_secs(1);
    const STEP: Duration = Duration::from_millis(100);

    /// How long 100 steps take, each as soon as it may.
    fn run(budget: &TimeBudget, start: Instant, must_give_way: bool) -> Duration {
        let wait = |now| budget.book(STEP, now, || must_give_way).unwrap_or_default();
        (0..100).fold(start, |now, _| now + wait(now)) - start
    }

    #[test]
    fn a_tenant_keeps_to_its_share_only_in_company() {
        let start = Instant::now();
        assert_eq!(run(&TimeBudget::new(start, BURST), start, true), STEP * 99 - BURST);

        let budget = TimeBudget::new(start, BURST);
        assert_eq!(run(&budget, start, false), Duration::ZERO);
        assert!(!budget.is_quiet(start) && budget.is_quiet(start + BURST));
        assert_eq!(run(&budget, start, true), STEP * 99);
    }

    #[test]
    fn a_tenant_is_no_company_for_itself() {
        let [a, b] = [1, 2].map(|id| TenantId(Uuid::from_u128(id)));
        let (quiet_tenants, now) = (QuietTenants::default(), Instant::now());
        quiet_tenants.join(a, now);
        assert!(!quiet_tenants.has_other_than(a, now) && quiet_tenants.has_other_than(b, now));
        [b, a, a].into_iter().for_each(|tenant| quiet_tenants.join(tenant, now));
        assert!(
            quiet_tenants.has_other_than(a, now) && !quiet_tenants.has_other_than(a, now + ACTIVE)
        );
    }
}
