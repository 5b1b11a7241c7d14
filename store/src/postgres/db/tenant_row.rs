//! Reading and locking a tenant's own row.

use annals_model::governance::{Quota, Tenant};
use sqlx::{FromRow, Row, postgres::PgRow};

use super::{Tx, locks};
use crate::{Error, Result};

/// A row of `tenants` with its name.
pub(crate) struct TenantRow(pub Tenant);

impl FromRow<'_, PgRow> for TenantRow {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        let limit = |name| row.try_get(name).map(|max: Option<i64>| max.map(i64::unsigned_abs));
        Ok(Self(Tenant {
            tenant_id: row.try_get("tenant_id")?,
            name: row.try_get("name")?,
            created_at: row.try_get("created_at")?,
            suspended: row.try_get("suspended")?,
            erasing: row.try_get("erasing")?,
            quota: Quota {
                stored_bytes: limit("max_stored_bytes")?,
                documents: limit("max_documents")?,
                requests_per_second: limit("max_requests_per_second")?,
            },
        }))
    }
}

pub(crate) async fn find(tx: &mut Tx) -> Result<Option<Tenant>> {
    let row = sqlx::query_as(
        "SELECT tenant_id, name, created_at, suspended, erasing,
                max_stored_bytes, max_documents, max_requests_per_second
         FROM annals.tenants JOIN annals.tenant_names USING (tenant_id)
         WHERE tenant_id = $1",
    )
    .bind(tx.tenant)
    .fetch_optional(tx.sql())
    .await?;
    Ok(row.map(|TenantRow(tenant)| tenant))
}

/// Waits for deletions and holds under way, and keeps out others. Appends go on.
pub(crate) async fn lock(tx: &mut Tx) -> Result<Option<Tenant>> {
    locks::exclude_deletions(tx).await?;
    find(tx).await
}

pub(crate) fn no_tenant() -> Error {
    Error::NotFound("no tenant has that id; `GET /v1/tenants` lists them".into())
}

/// Fails for a tenant that does not exist.
pub(crate) async fn require(tx: &mut Tx) -> Result<()> {
    let found = sqlx::query("SELECT FROM annals.tenants WHERE tenant_id = $1")
        .bind(tx.tenant)
        .fetch_optional(tx.sql())
        .await?;
    found.map(drop).ok_or_else(no_tenant)
}
