//! Counting what a transaction adds, and refusing a write that the tenant may not make.
//!
//! The rule is the SQL function `admission`, which an append calls within its one round trip.

use super::{Tx, removals::Cause};
use crate::{Error, Result};

/// How a transaction changes its tenant's usage. The commit adds it to a meter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Growth {
    pub documents: i64,
    pub bytes: i64,
    pub entries_written: i64,
    pub entries_dropped: i64,
    /// Why entries or documents go, for the metrics.
    pub cause: Option<Cause>,
}

/// Reads the verdict of `admission`.
pub(crate) fn admitted(verdict: &str) -> Result<()> {
    match verdict {
        "admitted" => Ok(()),
        "suspended" => Err(Error::TenantSuspended),
        "documents" => Err(Error::QuotaExceeded("documents")),
        "storedBytes" => Err(Error::QuotaExceeded("storedBytes")),
        other => Err(Error::backend(format!("admission answered {other:?}"))),
    }
}

/// Ends a client's write, unless the tenant is suspended or the write passes its quota.
/// Erasure and retention use [`Tx::commit`], so that nothing keeps them from running.
pub(crate) async fn commit_if_admitted(mut tx: Tx) -> Result<()> {
    if tx.growth.documents > 0 {
        queue_for_document_quota(&mut tx).await?;
    }
    check_admission(&mut tx, 0).await?;
    tx.commit().await
}

/// Fails if what has been written, and `unsaved_bytes` more, could not be committed now.
pub(crate) async fn check_admission(tx: &mut Tx, unsaved_bytes: i64) -> Result<()> {
    let verdict: String = sqlx::query_scalar("SELECT annals.admission($1, $2, $3)")
        .bind(tx.tenant)
        .bind(tx.growth.documents)
        .bind(tx.growth.bytes + unsaved_bytes)
        .fetch_one(tx.sql())
        .await?;
    admitted(&verdict)
}

/// Keeps two new documents from both taking the last place. The lock is the audit log's head,
/// because that is the last in every transaction's order.
async fn queue_for_document_quota(tx: &mut Tx) -> Result<()> {
    sqlx::query(
        "SELECT FROM annals.audit_heads JOIN annals.tenants USING (tenant_id)
         WHERE tenant_id = $1 AND max_documents IS NOT NULL
         FOR UPDATE OF audit_heads",
    )
    .bind(tx.tenant)
    .execute(tx.sql())
    .await?;
    Ok(())
}

pub(crate) async fn record(tx: &mut Tx) -> Result<()> {
    let growth = std::mem::take(&mut tx.growth);
    if growth == (Growth { cause: growth.cause, ..Growth::default() }) {
        return Ok(());
    }
    sqlx::query("SELECT annals.meter($1, $2, $3, $4, $5)")
        .bind(tx.tenant)
        .bind(growth.documents)
        .bind(growth.entries_written - growth.entries_dropped)
        .bind(growth.bytes)
        .bind(growth.entries_written)
        .execute(tx.sql())
        .await?;
    Ok(())
}
