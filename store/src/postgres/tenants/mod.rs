//! Tenants, from their creation on: what they store, and what they may.

mod change;
mod demo;
mod offboarding;
mod purge;
mod quota;
mod usage;

use annals_model::{
    Page, PageRequest, TenantId, TenantName,
    governance::{Action, Principal, Tenant},
};
use serde::Serialize;

use self::change::TenantRow;
pub use self::demo::Demo;
pub(super) use self::quota::{Growth, admitted};
use super::{
    Database, Event, NewKey, TokenSeed,
    failure::is_duplicate,
    overview::spellings,
    telemetry::spans,
    transaction::{Mode, Tx},
};
use crate::{Error, Result, Scopes, world};

pub(super) const FIRST_TENANT: &str = "default";

/// A tenant with its first key, which has every scope and is shown only here.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct NewTenant {
    pub tenant_id: TenantId,
    pub name: TenantName,
    pub api_key: String,
}

impl Database {
    pub async fn create_tenant(&self, name: TenantName, seed: TokenSeed) -> Result<NewTenant> {
        let storage = self.storage(TenantId(world::random_uuid())).acting_as(Principal::Operator);
        let mut tx = storage.begin(Mode::Write).await?;
        tx.insert_tenant(&name).await?;
        let first = NewKey { name: "first key".parse()?, scopes: Scopes::all(), expires_at: None };
        let api_key = tx.insert_key(first, seed).await?.api_key;
        let tenant_id = tx.tenant;
        tx.commit().await?;
        Ok(NewTenant { tenant_id, name, api_key })
    }

    /// Creates the tenant `default` in a database that has none.
    pub async fn create_first_tenant(&self) -> Result<Option<NewTenant>> {
        if !self.list_tenants(PageRequest::first(1)).await?.items.is_empty() {
            return Ok(None);
        }
        match self.create_tenant(FIRST_TENANT.parse()?, TokenSeed::random()).await {
            Err(Error::AlreadyExists(_)) => Ok(None),
            created => created.map(Some),
        }
    }

    /// In the byte order of their names.
    pub async fn list_tenants(
        &self,
        page: PageRequest<TenantName>,
    ) -> Result<Page<Tenant, TenantName>> {
        self.find_tenants("", page).await
    }

    pub async fn tenant_named(&self, name: &str) -> Result<Option<Tenant>> {
        let first = self.find_tenants(name, PageRequest::first(1)).await?.items.pop();
        Ok(first.filter(|tenant| tenant.name.as_str() == name))
    }

    /// Those whose names start with `typed`, whatever their capitals.
    pub async fn search_tenants(
        &self,
        typed: &str,
        page: PageRequest<TenantName>,
    ) -> Result<Page<Tenant, TenantName>> {
        let sql = spellings::spellings!(
            "(SELECT min(name) FROM annals.tenant_names WHERE name >= longer)"
        );
        let mut tx = self.begin_as_operator().await?;
        let prefixes = spellings::query(sql, typed).fetch_all(&mut *tx).await?;
        tx.commit().await?;
        let mut pages = Vec::new();
        for prefix in prefixes {
            pages.push(self.find_tenants(&prefix, page.clone()).await?);
        }
        Ok(spellings::merge(pages, page.limit, |tenant| tenant.name.clone()))
    }

    /// Those whose names start with `prefix`.
    async fn find_tenants(
        &self,
        prefix: &str,
        page: PageRequest<TenantName>,
    ) -> Result<Page<Tenant, TenantName>> {
        if prefix.contains('\0') {
            return Ok(Page::empty());
        }
        let _span = spans::transaction(Mode::Read);
        let mut tx = self.begin_as_operator().await?;
        let rows = sqlx::query_as(
            "SELECT * FROM annals.tenant_names JOIN annals.tenants USING (tenant_id)
             WHERE name > (SELECT coalesce($1, '')) AND name >= $3
             ORDER BY name
             LIMIT $2",
        )
        .bind(page.after)
        .bind(page.limit as i64 + 1)
        .bind(prefix)
        .fetch_all(&mut *tx)
        .await?;
        tx.commit().await?;
        let tenants = rows.into_iter().map(|TenantRow(tenant)| tenant);
        let tenants = tenants.take_while(|tenant| tenant.name.as_str().starts_with(prefix));
        Ok(Page::cut(tenants, page.limit, |tenant| tenant.name.clone()))
    }
}

fn no_tenant() -> Error {
    Error::NotFound("no tenant has that id; `GET /v1/tenants` lists them".into())
}

fn name_taken(error: sqlx::Error) -> Error {
    if !is_duplicate(&error) {
        return error.into();
    }
    Error::AlreadyExists("name: a tenant has that name; choose another".into())
}

impl Tx {
    pub(super) async fn insert_tenant(&mut self, name: &TenantName) -> Result<()> {
        sqlx::query("INSERT INTO annals.tenant_names (name, tenant_id) VALUES ($1, $2)")
            .bind(name)
            .bind(self.tenant)
            .execute(self.sql())
            .await
            .map_err(name_taken)?;
        sqlx::query("INSERT INTO annals.tenants (tenant_id, created_at) VALUES ($1, $2)")
            .bind(self.tenant)
            .bind(world::now())
            .execute(self.sql())
            .await?;
        self.schedule_retention().await?;
        self.start_audit_log().await?;
        self.audit(Event::new(Action::TenantCreate)).await
    }

    /// Fails for a tenant that does not exist.
    pub(super) async fn require_tenant(&mut self) -> Result<()> {
        let found = sqlx::query("SELECT FROM annals.tenants WHERE tenant_id = $1")
            .bind(self.tenant)
            .fetch_optional(self.sql())
            .await?;
        found.map(drop).ok_or_else(no_tenant)
    }

    /// Comes before the document's lock in whatever destroys data, so that a change to the
    /// tenant's rules and a deletion under them cannot pass each other.
    pub(super) async fn lock_tenant_for_deletion(&mut self) -> Result<()> {
        sqlx::query(
            "SELECT pg_advisory_xact_lock_shared(uuid_hash_extended($1, 0))
             FROM annals.tenants WHERE tenant_id = $1 FOR SHARE",
        )
        .bind(self.tenant)
        .execute(self.sql())
        .await?;
        Ok(())
    }

    /// Waits for the deletions under way, and makes all others wait for the commit.
    ///
    /// The row's lock is what excludes them. But those who share a row's lock pass whoever waits
    /// for it, so on a busy tenant this would starve without the advisory lock, whose queue is fair.
    pub(in crate::postgres) async fn lock_out_deletions(&mut self) -> Result<()> {
        sqlx::query(
            "SELECT pg_advisory_xact_lock(uuid_hash_extended($1, 0))
             FROM annals.tenants WHERE tenant_id = $1 FOR NO KEY UPDATE",
        )
        .bind(self.tenant)
        .execute(self.sql())
        .await?;
        Ok(())
    }
}
