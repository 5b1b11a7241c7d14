//! Reading one tenant, and changing its name, suspension and quota.

use annals_model::governance::{Action, Tenant, TenantChange};

use super::name_taken;
use crate::{
    Error, Result,
    postgres::{
        access::keys::KeyCache,
        audit::{self, AuditEvent},
        db::{
            Mode, TenantDb, Tx,
            tenant_row::{self, no_tenant},
        },
    },
};

pub async fn get(db: &TenantDb) -> Result<Tenant> {
    let mut tx = db.begin(Mode::Read).await?;
    let tenant = tenant_row::find(&mut tx).await?.ok_or_else(no_tenant)?;
    tx.commit().await?;
    Ok(tenant)
}

/// Every write reads the tenant's row, so the change holds at once on every node.
pub async fn change(db: &TenantDb, change: TenantChange) -> Result<Tenant> {
    let mut tx = db.begin(Mode::Write).await?;
    let old = tenant_row::lock(&mut tx).await?.ok_or_else(no_tenant)?;
    let new = old.changed(change);
    if new.erasing && !new.suspended {
        return Err(Error::invalid(
            "suspended: the tenant's erasure has begun and cannot be undone; create another tenant",
        ));
    }
    if new != old {
        save(&mut tx, &new).await?;
        audit::record(&mut tx, describe(&old, &new)).await?;
    }
    tx.commit().await?;
    // The rate alone is remembered with the keys.
    if new.quota.requests_per_second != old.quota.requests_per_second {
        KeyCache::outlast().await;
    }
    Ok(new)
}

fn describe(old: &Tenant, new: &Tenant) -> AuditEvent {
    let mut event = AuditEvent::new(Action::TenantChange);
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

pub(super) async fn save(tx: &mut Tx, tenant: &Tenant) -> Result<()> {
    sqlx::query("UPDATE annals.tenant_names SET name = $2 WHERE tenant_id = $1 AND name <> $2")
        .bind(tx.tenant)
        .bind(&tenant.name)
        .execute(tx.sql())
        .await
        .map_err(name_taken)?;
    let limit = |max: Option<u64>| max.map(|max| i64::try_from(max).unwrap_or(i64::MAX));
    sqlx::query(
        "UPDATE annals.tenants
         SET suspended = $2, erasing = $3,
             max_stored_bytes = $4, max_documents = $5, max_requests_per_second = $6
         WHERE tenant_id = $1",
    )
    .bind(tx.tenant)
    .bind(tenant.suspended)
    .bind(tenant.erasing)
    .bind(limit(tenant.quota.stored_bytes))
    .bind(limit(tenant.quota.documents))
    .bind(limit(tenant.quota.requests_per_second))
    .execute(tx.sql())
    .await?;
    Ok(())
}
