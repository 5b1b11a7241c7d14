//! The rows of jobs: adding one, claiming one under a lease, and handing it back.
//!
//! All times are the database's, so nodes need not agree on the clock.

use std::time::Duration;

use annals_model::TenantId;
use uuid::Uuid;

use super::Job;
use crate::{
    Error, Result,
    postgres::{
        Database, PostgresStorage,
        pool::promptly,
        transaction::{Mode, Tx},
    },
    world,
};

/// How long a job waits for a node that has died.
pub(super) const LEASE: Duration = Duration::from_secs(10);

/// A job that this node works on. Once the lease is another's, changing the job does nothing.
#[derive(sqlx::FromRow)]
pub(super) struct Claim {
    pub name: String,
    pub failures: i32,
    lease: Uuid,
    job: String,
}

impl Claim {
    pub fn job(&self) -> Result<Job> {
        serde_json::from_str(&self.job).map_err(|_| Error::Corrupt("a job is unreadable".into()))
    }

    pub fn advance(&mut self, job: &Job) {
        (self.job, self.failures) = (encode(job), 0);
    }
}

fn encode(job: &Job) -> String {
    serde_json::to_string(job).expect("a job has only string keys")
}

impl Tx {
    /// Has `job` start after `wait`, in place of any job with its name.
    pub(in crate::postgres) async fn enqueue(&mut self, job: &Job, wait: Duration) -> Result<()> {
        sqlx::query(
            "INSERT INTO annals.jobs (tenant_id, name, due_at, failures, job)
             VALUES ($1, $2, now() + $3, 0, $4)
             ON CONFLICT (tenant_id, name) DO UPDATE
             SET due_at = excluded.due_at, lease = NULL, failures = 0, job = excluded.job",
        )
        .bind(self.tenant)
        .bind(job.name())
        .bind(wait)
        .bind(encode(job))
        .execute(self.sql())
        .await?;
        Ok(())
    }

    /// Removes the job with the name of `job`, for work that a request has finished itself.
    pub(in crate::postgres) async fn dequeue(&mut self, job: &Job) -> Result<()> {
        sqlx::query("DELETE FROM annals.jobs WHERE tenant_id = $1 AND name = $2")
            .bind(self.tenant)
            .bind(job.name())
            .execute(self.sql())
            .await?;
        Ok(())
    }
}

impl Database {
    /// The tenant of each of the `limit` jobs that have been due the longest.
    pub(super) async fn tenants_with_due_jobs(&self, limit: i64) -> Result<Vec<TenantId>> {
        let mut tx = self.begin_as_scheduler().await?;
        let due = sqlx::query_scalar(
            "SELECT tenant_id FROM annals.jobs WHERE due_at <= now() ORDER BY due_at LIMIT $1",
        )
        .bind(limit)
        .fetch_all(&mut *tx);
        let tenants = promptly(due).await?;
        promptly(tx.commit()).await?;
        Ok(tenants)
    }
}

impl PostgresStorage {
    /// `None` if other nodes have taken all that is due.
    pub(super) async fn claim_job(&self) -> Result<Option<Claim>> {
        let mut tx = self.begin(Mode::Write).await?;
        let claim = sqlx::query_as(
            "UPDATE annals.jobs SET lease = $2, due_at = now() + $3
             WHERE tenant_id = $1 AND name = (
                 SELECT name FROM annals.jobs
                 WHERE tenant_id = $1 AND due_at <= now()
                 ORDER BY due_at
                 LIMIT 1
                 FOR UPDATE SKIP LOCKED
             )
             RETURNING name, failures, lease, job",
        )
        .bind(self.tenant)
        .bind(world::random_uuid())
        .bind(LEASE)
        .fetch_optional(tx.sql())
        .await?;
        tx.commit().await?;
        Ok(claim)
    }

    pub(super) async fn renew_lease(&self, claim: &Claim) -> Result<()> {
        self.update_job(claim, Some(claim.lease), LEASE).await
    }

    /// Stores the job as `claim` has it, for any node to take after `wait`.
    pub(super) async fn release_job(&self, claim: &Claim, wait: Duration) -> Result<()> {
        self.update_job(claim, None, wait).await
    }

    pub(super) async fn finish_job(&self, claim: &Claim) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        sqlx::query("DELETE FROM annals.jobs WHERE tenant_id = $1 AND name = $2 AND lease = $3")
            .bind(self.tenant)
            .bind(&claim.name)
            .bind(claim.lease)
            .execute(tx.sql())
            .await?;
        tx.commit().await
    }

    async fn update_job(&self, claim: &Claim, lease: Option<Uuid>, wait: Duration) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        sqlx::query(
            "UPDATE annals.jobs SET lease = $4, due_at = now() + $5, failures = $6, job = $7
             WHERE tenant_id = $1 AND name = $2 AND lease = $3",
        )
        .bind(self.tenant)
        .bind(&claim.name)
        .bind(claim.lease)
        .bind(lease)
        .bind(wait)
        .bind(claim.failures)
        .bind(&claim.job)
        .execute(tx.sql())
        .await?;
        tx.commit().await
    }
}
