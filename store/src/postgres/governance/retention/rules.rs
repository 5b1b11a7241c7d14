//! Reading and storing a tenant's retention rules.

use std::num::NonZeroU64;

use annals_model::governance::Retention;
use serde_json::json;
use sqlx::Row;

use crate::{
    Error, Result,
    postgres::db::{
        TenantDb, Tx, calls,
        spans::{self, Traced},
    },
};

/// As [`rules`], in one round trip. The rules may change right after.
pub(super) async fn current_rules(db: &TenantDb, default: Option<NonZeroU64>) -> Result<Retention> {
    if db.cached_key.is_some_and(|presumed| !presumed.has_rules) {
        return parse_rules(None, default);
    }
    let read = calls::prepare(db, "SELECT annals.retention_rules($1, $2, $3)")?;
    let stored = calls::run(db, read)
        .traced(spans::call("retention_rules"))
        .await?
        .map(|row| row.try_get(0))
        .transpose()?;
    parse_rules(stored.flatten(), default)
}

fn parse_rules(stored: Option<String>, default: Option<NonZeroU64>) -> Result<Retention> {
    match stored {
        Some(rules) => serde_json::from_str(&rules)
            .map_err(|_| Error::Corrupt("the retention rules are unreadable".into())),
        None => Ok(Retention::of_snapshots(default.map(NonZeroU64::get))),
    }
}

/// The tenant's rules or, if it never set any, one that keeps `default` snapshots. They stand
/// until the commit after `locks::for_deletion`.
pub(crate) async fn rules(tx: &mut Tx, default: Option<NonZeroU64>) -> Result<Retention> {
    let stored: Option<String> =
        sqlx::query_scalar("SELECT rules FROM annals.retention WHERE tenant_id = $1")
            .bind(tx.tenant)
            .fetch_optional(tx.sql())
            .await?;
    parse_rules(stored, default)
}

pub(crate) async fn save_rules(tx: &mut Tx, retention: &Retention) -> Result<()> {
    sqlx::query(
        "INSERT INTO annals.retention (tenant_id, rules) VALUES ($1, $2)
         ON CONFLICT (tenant_id) DO UPDATE SET rules = excluded.rules",
    )
    .bind(tx.tenant)
    .bind(json!(retention).to_string())
    .execute(tx.sql())
    .await?;
    Ok(())
}
