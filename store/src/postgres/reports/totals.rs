//! What the database holds and has yet to do, for all tenants at once.

use annals_model::TenantId;
use sqlx::{AssertSqlSafe, PgConnection};

use crate::{Result, postgres::db::Database};

/// It is the same on every node.
#[derive(Clone, Debug)]
pub struct Totals {
    pub tenants: Vec<TenantTotals>,
    pub jobs: Backlog,
    /// Of documents to seal.
    pub sealing: Backlog,
    /// Jobs whose last step failed.
    pub failing_jobs: i64,
}

/// What one tenant stores.
#[derive(Clone, Copy, Debug, sqlx::FromRow)]
pub struct TenantTotals {
    pub tenant_id: TenantId,
    pub documents: i64,
    pub entries: i64,
    pub stored_bytes: i64,
}

/// Work that is due, and that no node has claimed.
#[derive(Clone, Copy, Debug, sqlx::FromRow)]
pub struct Backlog {
    pub due: i64,
    /// How long the oldest has been due.
    pub lag_seconds: f64,
}

/// One transaction, however many tenants there are. Row-level security shows it no document.
pub async fn read(database: &Database) -> Result<Totals> {
    let mut tx = database.begin_as_operator().await?;
    sqlx::query("SET LOCAL annals.scheduler = 'on'").persistent(false).execute(&mut *tx).await?;
    let tenants = sqlx::query_as(
        "SELECT tenant_id,
                coalesce(sum(documents), 0)::bigint AS documents,
                coalesce(sum(entries), 0)::bigint AS entries,
                coalesce(sum(stored_bytes), 0)::bigint AS stored_bytes
         FROM annals.tenants LEFT JOIN annals.meters USING (tenant_id)
         GROUP BY tenant_id",
    )
    .fetch_all(&mut *tx)
    .await?;
    let jobs = backlog(&mut tx, "annals.jobs").await?;
    let sealing = backlog(&mut tx, "annals.unsealed").await?;
    let failing = sqlx::query_scalar("SELECT count(*) FROM annals.jobs WHERE failures > 0");
    let failing_jobs = failing.fetch_one(&mut *tx).await?;
    tx.commit().await?;
    Ok(Totals { tenants, jobs, sealing, failing_jobs })
}

async fn backlog(connection: &mut PgConnection, queue: &'static str) -> sqlx::Result<Backlog> {
    sqlx::query_as(AssertSqlSafe(format!(
        "SELECT count(*) AS due,
                coalesce(extract(epoch FROM now() - min(due_at)), 0)::float8 AS lag_seconds
         FROM {queue}
         WHERE due_at <= now()"
    )))
    .fetch_one(connection)
    .await
}
