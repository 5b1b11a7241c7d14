//! What waits for someone in a tenant.

use annals_model::governance::{Attention, MAX_COUNTED};

use crate::{
    Result,
    postgres::db::{Mode, TenantDb},
};

/// A subquery: the tenant `$1`'s rows of a table that meet a condition, counted up to `$2`.
macro_rules! counted {
    ($table:literal, $condition:literal) => {
        concat!(
            "(SELECT count(*) FROM (SELECT FROM annals.",
            $table,
            " WHERE tenant_id = $1 AND ",
            $condition,
            " LIMIT $2) AS found)"
        )
    };
}

pub async fn read(db: &TenantDb) -> Result<Attention> {
    let mut tx = db.begin(Mode::Read).await?;
    let counts: [i64; 6] = sqlx::query_scalar(concat!(
        "SELECT ARRAY[",
        counted!("comments", "is_resolved = false"),
        ",",
        counted!("holds", "true"),
        ",",
        counted!("keys", "expires_at BETWEEN now() AND now() + make_interval(days => $3)"),
        ",",
        counted!("keys", "expires_at < now()"),
        ",",
        counted!("erased_users", "progress IS NOT NULL"),
        ",",
        counted!("jobs", "failures > 0"),
        "]"
    ))
    .bind(tx.tenant)
    .bind(MAX_COUNTED as i64)
    .bind(Attention::KEY_WARNING_DAYS)
    .fetch_one(tx.sql())
    .await?;
    tx.commit().await?;
    let [open_threads, holds, expiring_keys, expired_keys, unfinished_erasures, failing_jobs] =
        counts.map(|count| count as u64);
    Ok(Attention {
        open_threads,
        holds,
        expiring_keys,
        expired_keys,
        unfinished_erasures,
        failing_jobs,
    })
}
