//! The rules of the budget, through the calls that work makes.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use annals_model::TenantId;
use futures_util::{FutureExt, future::join_all};
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use tokio::{runtime::Builder, task::yield_now, time::Instant};
use uuid::Uuid;

use super::{
    budget::{Allocation, PATIENCE},
    *,
};
use crate::fair::Overload::{self, NodeMemory, TenantMemory};

const MIB: usize = 1 << 20;

/// Large work may take 1,500 MiB of it.
fn budget() -> Arc<Budget> {
    Arc::new(Budget::new(1600 * MIB))
}

fn payer(budget: &Arc<Budget>, tenant: u128) -> Payer {
    Payer { budget: budget.clone(), tenant: TenantId(Uuid::from_u128(tenant)) }
}

async fn take(budget: &Arc<Budget>, tenant: u128, mib: usize) -> Result<Allocation, Overload> {
    let grant = Allocation::new(payer(budget, tenant));
    grant.grow(mib * MIB, None).await.map(|()| grant)
}

async fn wait_for(budget: &Arc<Budget>, tenant: u128, mib: usize) -> Result<Allocation, Overload> {
    let grant = Allocation::new(payer(budget, tenant));
    grant.grow(mib * MIB, Some(Instant::now() + PATIENCE)).await.map(|()| grant)
}

#[tokio::test]
async fn a_tenant_gets_half_of_what_its_largest_work_and_the_others_leave() {
    let budget = budget();
    let _held = [take(&budget, 1, 1000).await.unwrap(), take(&budget, 1, 300).await.unwrap()];
    assert_eq!(take(&budget, 1, 1).await.err(), Some(TenantMemory));
    assert_eq!(take(&budget, 2, 201).await.err(), Some(NodeMemory));
    let _large = take(&budget, 2, 200).await.unwrap();
    // The last sixteenth is for small work.
    assert_eq!(take(&budget, 3, 26).await.err(), Some(NodeMemory));
    take(&budget, 3, 25).await.unwrap();
}

#[tokio::test]
async fn a_wait_ends_in_a_refusal_and_an_abandoned_one_holds_nothing() {
    let budget = budget();
    let held = take(&budget, 1, 1000).await.unwrap();
    let late = Allocation::new(payer(&budget, 2));
    assert_eq!(late.grow(600 * MIB, Some(Instant::now())).await, Err(NodeMemory));
    assert!(wait_for(&budget, 2, 600).now_or_never().is_none());
    drop(held);
    let Usage { reserved, waiting, refusals, .. } = budget.usage();
    assert_eq!((reserved, waiting, refusals), (0, 0, 1));
}

#[tokio::test]
async fn tenants_take_turns_and_later_work_passes_a_waiter_only_with_what_that_leaves() {
    let budget = budget();
    let mut held = take(&budget, 1, 1000).await.unwrap();
    let mut queue = [1, 1, 2].map(|tenant| wait_for(&budget, tenant, 1200).boxed());
    assert!(queue.iter_mut().all(|waiter| waiter.now_or_never().is_none()));
    assert_eq!(take(&budget, 3, 301).await.err(), Some(NodeMemory));
    take(&budget, 3, 300).await.unwrap();
    for next in [0, 2, 1] {
        drop(held);
        held = (&mut queue[next]).now_or_never().unwrap().unwrap();
    }
}

#[tokio::test]
async fn of_two_that_wait_for_each_other_the_later_is_refused_at_once() {
    let budget = budget();
    let (first, second) =
        (take(&budget, 1, 700).await.unwrap(), take(&budget, 2, 700).await.unwrap());
    let deadline = Some(Instant::now() + PATIENCE);
    let mut growing = first.grow(1000 * MIB, deadline).boxed();
    assert_eq!((&mut growing).now_or_never(), None);
    assert_eq!(second.grow(1000 * MIB, deadline).now_or_never(), Some(Err(NodeMemory)));
    drop(second);
    assert_eq!(growing.now_or_never(), Some(Ok(())));
}

impl Cache for AtomicUsize {
    fn weight(&self) -> usize {
        self.load(Relaxed)
    }

    fn shrink_to(&self, bytes: usize) {
        self.store(bytes, Relaxed);
    }
}

#[tokio::test]
async fn the_cache_makes_way_for_work() {
    let (budget, cache) = (budget(), Arc::new(AtomicUsize::new(200 * MIB)));
    budget.share_with(cache.clone());
    take(&budget, 1, 1000).await.unwrap();
    assert_eq!(cache.weight(), 200 * MIB);
    take(&budget, 1, 1300).await.unwrap();
    assert!((50 * MIB..=100 * MIB).contains(&cache.weight()));
}

/// Its tenant, whether it can start over, and what each of its steps needs.
type Job = (u128, bool, Vec<usize>);

async fn run(budget: &Arc<Budget>, (tenant, can_start_over, steps): &Job) -> bool {
    let work = || async {
        for mib in steps {
            need(mib * MIB).await?;
            yield_now().await;
        }
        Ok(())
    };
    let job = async { if *can_start_over { patiently(work).await } else { work().await } };
    scope_for(payer(budget, *tenant), job).await.is_ok()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_mix_of_work_passes_the_budget_or_waits_for_ever(
        jobs in vec((0..3_u128, any::<bool>(), vec(prop_oneof![1..30_usize, 1..=1500_usize], 1..5)), 1..20),
    ) {
        let (budget, began) = (budget(), Instant::now());
        let runtime = Builder::new_current_thread().enable_time().build().unwrap();
        let outcomes = runtime.block_on(join_all(jobs.iter().map(|job| run(&budget, job))));
        prop_assert!(began.elapsed() < PATIENCE, "only the time limit ended a wait");
        prop_assert!(outcomes.contains(&true));
        prop_assert!(jobs.iter().zip(outcomes).all(|(job, is_done)| is_done || !job.1));
        let Usage { total, peak, reserved, waiting, .. } = budget.usage();
        prop_assert!(peak <= total);
        prop_assert_eq!((reserved, waiting), (0, 0));
    }
}
