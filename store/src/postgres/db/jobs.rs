//! The queue of jobs. A job is a row, which any node claims under a lease and takes one bounded step
//! further. The server knows the kinds of job, and runs them.
//!
//! All times are the database's, so nodes need not agree on the clock.

use std::time::Duration;

use annals_model::TenantId;
use serde::{Serialize, de::DeserializeOwned};
use uuid::Uuid;

use super::{Database, Mode, TenantDb, Tx, pool::promptly};
use crate::{Error, Result, world};

/// What is to be done for a tenant, and how far it has come.
///
/// It is stored as JSON with a `kind`. It may hold an id that a client chose only if it ends before
/// the erasure of that id does. A step can be cut short at any point, be repeated, and run on two
/// nodes at once.
pub(crate) trait Job: Serialize + Sync {
    /// A tenant has at most one job of each name. Names are logged.
    fn name(&self) -> String;
}

/// What follows a step.
pub enum Next {
    Done,
    /// Another step, after this wait and after whatever else is due by then. It has the job as JSON.
    After(Duration, String),
}

impl Next {
    pub(crate) fn after(wait: Duration, job: &impl Job) -> Self {
        Self::After(wait, encode(job))
    }
}

/// How long a job waits for a node that has died.
pub const LEASE: Duration = Duration::from_secs(10);

/// A job that this node works on. Once the lease is another's, changing the job does nothing.
#[derive(sqlx::FromRow)]
pub struct LeasedJob {
    pub name: String,
    pub failures: i32,
    lease: Uuid,
    job: String,
}

impl LeasedJob {
    pub fn job<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.job).map_err(|_| Error::Corrupt("a job is unreadable".into()))
    }

    pub fn advance(&mut self, job: String) {
        (self.job, self.failures) = (job, 0);
    }
}

fn encode(job: &impl Job) -> String {
    serde_json::to_string(job).expect("a job has only string keys")
}

/// Has `job` start after `wait`, in place of any job with its name.
pub(crate) async fn enqueue(tx: &mut Tx, job: &impl Job, wait: Duration) -> Result<()> {
    sqlx::query(
        "INSERT INTO annals.jobs (tenant_id, name, due_at, failures, job)
         VALUES ($1, $2, now() + $3, 0, $4)
         ON CONFLICT (tenant_id, name) DO UPDATE
         SET due_at = excluded.due_at, lease = NULL, failures = 0, job = excluded.job",
    )
    .bind(tx.tenant)
    .bind(job.name())
    .bind(wait)
    .bind(encode(job))
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// Has `job` start at once, unless one with its name is queued or running.
pub(crate) async fn enqueue_unless_present(tx: &mut Tx, job: &impl Job) -> Result<()> {
    sqlx::query(
        "INSERT INTO annals.jobs (tenant_id, name, due_at, failures, job)
         VALUES ($1, $2, now(), 0, $3)
         ON CONFLICT DO NOTHING",
    )
    .bind(tx.tenant)
    .bind(job.name())
    .bind(encode(job))
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// Removes the job with the name of `job`, for work that a request has finished itself.
pub(crate) async fn dequeue(tx: &mut Tx, job: &impl Job) -> Result<()> {
    sqlx::query("DELETE FROM annals.jobs WHERE tenant_id = $1 AND name = $2")
        .bind(tx.tenant)
        .bind(job.name())
        .execute(tx.sql())
        .await?;
    Ok(())
}

/// The tenant of each of the `limit` jobs that have been due the longest.
pub async fn due_tenants(database: &Database, limit: i64) -> Result<Vec<TenantId>> {
    let mut tx = database.begin_as_scheduler().await?;
    let due = sqlx::query_scalar(
        "SELECT tenant_id FROM annals.jobs WHERE due_at <= now() ORDER BY due_at LIMIT $1",
    )
    .bind(limit)
    .fetch_all(&mut *tx);
    let tenants = promptly(due).await?;
    promptly(tx.commit()).await?;
    Ok(tenants)
}

/// `None` if other nodes have taken all that is due.
pub async fn claim(db: &TenantDb) -> Result<Option<LeasedJob>> {
    let mut tx = db.begin(Mode::Write).await?;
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
    .bind(db.tenant)
    .bind(world::random_uuid())
    .bind(LEASE)
    .fetch_optional(tx.sql())
    .await?;
    tx.commit().await?;
    Ok(claim)
}

pub async fn renew_lease(db: &TenantDb, claim: &LeasedJob) -> Result<()> {
    update(db, claim, Some(claim.lease), LEASE).await
}

/// Stores the job as `claim` has it, for any node to take after `wait`.
pub async fn release(db: &TenantDb, claim: &LeasedJob, wait: Duration) -> Result<()> {
    update(db, claim, None, wait).await
}

pub async fn finish(db: &TenantDb, claim: &LeasedJob) -> Result<()> {
    let mut tx = db.begin(Mode::Write).await?;
    sqlx::query("DELETE FROM annals.jobs WHERE tenant_id = $1 AND name = $2 AND lease = $3")
        .bind(db.tenant)
        .bind(&claim.name)
        .bind(claim.lease)
        .execute(tx.sql())
        .await?;
    tx.commit().await
}

async fn update(
    db: &TenantDb,
    claim: &LeasedJob,
    lease: Option<Uuid>,
    wait: Duration,
) -> Result<()> {
    let mut tx = db.begin(Mode::Write).await?;
    sqlx::query(
        "UPDATE annals.jobs SET lease = $4, due_at = now() + $5, failures = $6, job = $7
         WHERE tenant_id = $1 AND name = $2 AND lease = $3",
    )
    .bind(db.tenant)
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
