//! Deleting a tenant's rows, a bounded share at a time. Its own row is locked throughout.

use annals_model::{DocId, governance::ErasureCounts};

use crate::{
    Error, Result,
    postgres::{
        db::Tx,
        governance::erasure,
        log::{Unheld, documents},
    },
};

const DOCS_PER_STEP: i64 = 100;

/// A step ends with the document that passes this.
const BYTES_PER_STEP: i64 = 64 << 20;

const ROWS_PER_STEP: i64 = 10_000;

/// Deletes whole documents, and adds them to the counts. False if there were none.
pub(super) async fn delete_some_docs(tx: &mut Tx, unheld: Unheld) -> Result<bool> {
    let docs: Vec<(DocId, i64)> = sqlx::query_as(
        "SELECT id, stored_bytes FROM annals.documents
         WHERE tenant_id = $1 AND id > ''
         ORDER BY id
         LIMIT $2
         FOR UPDATE",
    )
    .bind(tx.tenant)
    .bind(DOCS_PER_STEP)
    .fetch_all(tx.sql())
    .await?;
    if docs.is_empty() {
        return Ok(false);
    }
    let (mut counts, mut bytes) = (erased_so_far(tx).await?, 0_i64);
    for (id, stored_bytes) in docs {
        counts += erasure::count_document(tx, &id).await?;
        documents::delete(tx, &id, unheld).await?;
        bytes = bytes.saturating_add(stored_bytes);
        if bytes >= BYTES_PER_STEP {
            break;
        }
    }
    sqlx::query("UPDATE annals.tenants SET erased_so_far = $2 WHERE tenant_id = $1")
        .bind(tx.tenant)
        .bind(serde_json::to_string(&counts).map_err(Error::backend)?)
        .execute(tx.sql())
        .await?;
    Ok(true)
}

pub(super) async fn erased_so_far(tx: &mut Tx) -> Result<ErasureCounts> {
    let query = "SELECT erased_so_far FROM annals.tenants WHERE tenant_id = $1";
    let json: Option<String> =
        sqlx::query_scalar(query).bind(tx.tenant).fetch_one(tx.sql()).await?;
    let counts = json.as_deref().map(serde_json::from_str).transpose();
    Ok(counts.map_err(Error::backend)?.unwrap_or_default())
}

/// Deletes from the two tables that grow without bound. False once they have no more to give.
///
/// Earlier receipts go too, because their reasons are the tenant's own words.
pub(super) async fn delete_some_records(tx: &mut Tx) -> Result<bool> {
    let most: i64 = sqlx::query_scalar(
        "WITH audit AS (
             DELETE FROM annals.audit
             WHERE tenant_id = $1
               AND number < $2 + (SELECT min(number) FROM annals.audit WHERE tenant_id = $1)
             RETURNING 1
         ), receipts AS (
             DELETE FROM annals.receipts
             WHERE tenant_id = $1 AND receipt_id = ANY(ARRAY(
                 SELECT receipt_id FROM annals.receipts
                 WHERE tenant_id = $1 AND kind <> 'tenant'
                 LIMIT $2
             ))
             RETURNING 1
         )
         SELECT greatest((SELECT count(*) FROM audit), (SELECT count(*) FROM receipts))",
    )
    .bind(tx.tenant)
    .bind(ROWS_PER_STEP)
    .fetch_one(tx.sql())
    .await?;
    Ok(most == ROWS_PER_STEP)
}

/// Waits for every transaction that has added a row, and says whether none added a document.
pub(super) async fn lock_empty_tenant(tx: &mut Tx) -> Result<bool> {
    // The head comes first: whoever has it needs the tenant's row for a foreign key next.
    for lock in [
        "SELECT FROM annals.audit_heads WHERE tenant_id = $1 FOR UPDATE",
        "SELECT FROM annals.tenants WHERE tenant_id = $1 FOR UPDATE",
    ] {
        sqlx::query(lock).bind(tx.tenant).execute(tx.sql()).await?;
    }
    let query = "SELECT NOT EXISTS (SELECT FROM annals.documents WHERE tenant_id = $1)";
    Ok(sqlx::query_scalar(query).bind(tx.tenant).fetch_one(tx.sql()).await?)
}

/// The small tables follow by their foreign keys.
pub(super) async fn delete_tenant(tx: &mut Tx) -> Result<()> {
    for delete in [
        "DELETE FROM annals.tenant_names WHERE tenant_id = $1",
        "DELETE FROM annals.tenants WHERE tenant_id = $1",
    ] {
        sqlx::query(delete).bind(tx.tenant).execute(tx.sql()).await?;
    }
    Ok(())
}
