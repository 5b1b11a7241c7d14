//! Reading one tenant, and changing its name, suspension and quota.

use annals_model::governance::{Action, Quota, Tenant, TenantChange};
use sqlx::{FromRow, Row, postgres::PgRow};

use super::{name_taken, no_tenant};
use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        keys::Grants,
        transaction::{Mode, Tx},
    },
};

/// A row of `tenants` with its name.
pub(super) struct TenantRow(pub Tenant);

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

impl PostgresStorage {
    pub async fn tenant(&self) -> Result<Tenant> {
        let mut tx = self.begin(Mode::Read).await?;
        let tenant = tx.find_tenant().await?.ok_or_else(no_tenant)?;
        tx.commit().await?;
        Ok(tenant)
    }

    /// Every write reads the tenant's row, so the change holds at once on every node.
    pub async fn change_tenant(&self, change: TenantChange) -> Result<Tenant> {
        let mut tx = self.begin(Mode::Write).await?;
        let old = tx.lock_tenant_row().await?.ok_or_else(no_tenant)?;
        let new = old.changed(change);
        if new.erasing && !new.suspended {
            return Err(Error::invalid(
                "suspended: the tenant's erasure has begun and cannot be undone; create another tenant",
            ));
        }
        if new != old {
            tx.save_tenant(&new).await?;
            tx.audit(describe(&old, &new)).await?;
        }
        tx.commit().await?;
        // The rate alone is remembered with the keys.
        if new.quota.requests_per_second != old.quota.requests_per_second {
            Grants::outlast().await;
        }
        Ok(new)
    }
}

fn describe(old: &Tenant, new: &Tenant) -> Event {
    let mut event = Event::new(Action::TenantChange);
    if new.name != old.name {
        event = event.detail("renamed", true);
    }
    if new.suspended != old.suspended {
        event = event.detail("suspended", new.suspended);
    }
    if new.quota != old.quota {
        event = event.detail("quota", new.quota).detail("previousQuota", old.quota);
    }
    event
}

impl Tx {
    pub(in crate::postgres) async fn find_tenant(&mut self) -> Result<Option<Tenant>> {
        let row = sqlx::query_as(
            "SELECT * FROM annals.tenants JOIN annals.tenant_names USING (tenant_id)
             WHERE tenant_id = $1",
        )
        .bind(self.tenant)
        .fetch_optional(self.sql())
        .await?;
        Ok(row.map(|TenantRow(tenant)| tenant))
    }

    /// Waits for deletions and holds under way, and keeps out others. Appends go on.
    pub(in crate::postgres) async fn lock_tenant_row(&mut self) -> Result<Option<Tenant>> {
        self.lock_out_deletions().await?;
        self.find_tenant().await
    }

    pub(super) async fn save_tenant(&mut self, tenant: &Tenant) -> Result<()> {
        sqlx::query("UPDATE annals.tenant_names SET name = $2 WHERE tenant_id = $1 AND name <> $2")
            .bind(self.tenant)
            .bind(&tenant.name)
            .execute(self.sql())
            .await
            .map_err(name_taken)?;
        let limit = |max: Option<u64>| max.map(|max| i64::try_from(max).unwrap_or(i64::MAX));
        sqlx::query(
            "UPDATE annals.tenants
             SET suspended = $2, erasing = $3,
                 max_stored_bytes = $4, max_documents = $5, max_requests_per_second = $6
             WHERE tenant_id = $1",
        )
        .bind(self.tenant)
        .bind(tenant.suspended)
        .bind(tenant.erasing)
        .bind(limit(tenant.quota.stored_bytes))
        .bind(limit(tenant.quota.documents))
        .bind(limit(tenant.quota.requests_per_second))
        .execute(self.sql())
        .await?;
        Ok(())
    }
}
