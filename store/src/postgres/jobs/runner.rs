//! A node's share of the jobs.

use std::{convert::Infallible, panic::AssertUnwindSafe, time::Duration};

use annals_model::TenantId;
use futures_util::{FutureExt, StreamExt, stream};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{
    Next,
    queue::{Claim, LEASE},
};
use crate::{
    Error, Result,
    postgres::{
        Database, PostgresStorage,
        telemetry::spans::{self, Traced},
    },
};

const POLL: Duration = Duration::from_secs(1);
const JOBS_PER_ROUND: i64 = 32;
/// Few, so that requests keep most connections and cores.
const CONCURRENT_JOBS: usize = 2;
/// A job that keeps failing waits twice as long each time, up to about 17 minutes.
const MAX_DOUBLINGS: i32 = 10;

impl Database {
    /// Works on the jobs of all tenants until `stop`. Any number of nodes may do so.
    ///
    /// On `stop`, a step in flight is rolled back and its job handed to the other nodes.
    pub async fn run_jobs(&self, stop: &CancellationToken) {
        tokio::join!(self.run_queued_jobs(stop), stop.run_until_cancelled(self.seal_forever()));
    }

    async fn run_queued_jobs(&self, stop: &CancellationToken) {
        while let Some(due) =
            stop.run_until_cancelled(self.tenants_with_due_jobs(JOBS_PER_ROUND)).await
        {
            let due = due.unwrap_or_else(|error| {
                tracing::debug!(error = %error.for_log(), "jobs wait until the database answers");
                Vec::new()
            });
            let steps = stream::iter(due).map(|tenant| self.try_job(tenant, stop));
            let stepped: Vec<bool> = steps.buffer_unordered(CONCURRENT_JOBS).collect().await;
            if !stepped.contains(&true) {
                stop.run_until_cancelled(sleep(POLL)).await;
            }
        }
    }

    /// Whether it found a job of `tenant` to take a step of.
    async fn try_job(&self, tenant: TenantId, stop: &CancellationToken) -> bool {
        self.storage(tenant).work_on_job(stop).await.unwrap_or_else(|error| {
            tracing::warn!(%tenant, error = %error.for_log(), "a job could not be claimed or handed back");
            false
        })
    }
}

impl PostgresStorage {
    async fn work_on_job(&self, stop: &CancellationToken) -> Result<bool> {
        let claim = stop.run_until_cancelled(self.claim_job()).await.transpose()?;
        let Some(mut claim) = claim.flatten() else { return Ok(false) };
        let step = crate::fair::memory::scope(async { claim.job()?.step(self).await });
        let step =
            AssertUnwindSafe(step.traced(spans::job(self.tenant, &claim.name))).catch_unwind();
        let next = tokio::select! {
            next = step => Some(next.unwrap_or_else(|_| Err(Error::backend("the step panicked")))),
            never = self.keep_lease(&claim) => match never {},
            () = stop.cancelled() => None,
        };
        let wait = match next {
            None => Duration::ZERO,
            Some(Ok(Next::Done)) => return self.finish_job(&claim).await.map(|()| true),
            Some(Ok(Next::After(wait, job))) => {
                claim.advance(&job);
                wait
            }
            Some(Err(error)) => {
                let wait = Duration::from_secs(1 << claim.failures.clamp(0, MAX_DOUBLINGS));
                claim.failures = claim.failures.saturating_add(1);
                let (tenant, job) = (self.tenant, &claim.name);
                tracing::warn!(%tenant, job, error = %error.for_log(), "a job failed; it is tried again in {wait:?}");
                wait
            }
        };
        self.release_job(&claim, wait).await.map(|()| true)
    }

    async fn keep_lease(&self, claim: &Claim) -> Infallible {
        loop {
            sleep(LEASE / 3).await;
            if let Err(error) = self.renew_lease(claim).await {
                tracing::debug!(error = %error.for_log(), "a lease was not renewed; another node may repeat the step");
            }
        }
    }
}
