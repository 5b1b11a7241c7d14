//! What a tenant stores, now and on recent days, read from its meters.

use annals_model::governance::{Usage, UsageDay};

use crate::{
    Error, Result,
    postgres::db::{
        Mode, TenantDb, Tx,
        tenant_row::{self, no_tenant},
    },
};

const DEFAULT_DAYS: u32 = 30;

const MAX_DAYS: u32 = 366;

/// With the last `days` days, or fewer if the tenant is younger. It reads no document.
pub async fn read(db: &TenantDb, days: Option<u32>) -> Result<Usage> {
    let days = days.unwrap_or(DEFAULT_DAYS);
    if !(1..=MAX_DAYS).contains(&days) {
        return Err(Error::Invalid(format!("days: must be from 1 to {MAX_DAYS}")));
    }
    let mut tx = db.begin(Mode::Read).await?;
    let tenant = tenant_row::find(&mut tx).await?.ok_or_else(no_tenant)?;
    let (documents, entries, stored_bytes) = metered(&mut tx).await?;
    let days = usage_days(&mut tx, days, stored_bytes).await?;
    tx.commit().await?;
    Ok(Usage {
        documents: count(documents),
        entries: count(entries),
        stored_bytes: count(stored_bytes),
        quota: tenant.quota,
        suspended: tenant.suspended,
        days,
    })
}

/// A sum is negative only after rows were changed outside Annals.
fn count(sum: i64) -> u64 {
    sum.try_into().unwrap_or(0)
}

/// The tenant's documents, entries and stored bytes.
async fn metered(tx: &mut Tx) -> Result<(i64, i64, i64)> {
    Ok(sqlx::query_as(
        "SELECT coalesce(sum(documents), 0)::bigint,
                coalesce(sum(entries), 0)::bigint,
                coalesce(sum(stored_bytes), 0)::bigint
         FROM annals.meters
         WHERE tenant_id = $1",
    )
    .bind(tx.tenant)
    .fetch_one(tx.sql())
    .await?)
}

/// Works back from today's `stored_bytes`, so that it reads only the days that it reports.
async fn usage_days(tx: &mut Tx, days: u32, mut stored_bytes: i64) -> Result<Vec<UsageDay>> {
    let newest_first: Vec<(String, i64, i64)> = sqlx::query_as(
        "WITH counted AS (
             SELECT day, day_entries, day_bytes FROM annals.meters WHERE tenant_id = $1
             UNION ALL
             SELECT day, day_entries, day_bytes FROM annals.meter_days
             WHERE tenant_id = $1 AND day > annals.utc_day(now()) - $2
         ), calendar AS (
             SELECT annals.utc_day(now()) - ago AS day
             FROM annals.tenants, generate_series(0, $2 - 1) AS ago
             WHERE tenant_id = $1
               AND (ago = 0 OR annals.utc_day(now()) - ago >= annals.utc_day(created_at))
         )
         SELECT to_char(day, 'YYYY-MM-DD'),
                coalesce(sum(day_entries), 0)::bigint,
                coalesce(sum(day_bytes), 0)::bigint
         FROM calendar LEFT JOIN counted USING (day)
         GROUP BY day
         ORDER BY day DESC",
    )
    .bind(tx.tenant)
    .bind(days as i32)
    .fetch_all(tx.sql())
    .await?;
    let mut days = Vec::new();
    for (date, entries, added_bytes) in newest_first {
        days.push(UsageDay { date, entries: count(entries), stored_bytes: count(stored_bytes) });
        stored_bytes -= added_bytes;
    }
    days.reverse();
    Ok(days)
}
