//! The rows that say which documents have something to seal, and when.

use std::time::Duration;

use annals_model::TenantId;

use crate::{
    Result,
    postgres::{
        db::{Database, Mode, TenantDb, Tx, pool::promptly, tenant_row},
        log::documents::DocKey,
    },
};

/// How many documents of one tenant are sealed before the next has its turn.
const DOCS_PER_TURN: i64 = 16;

const DOCS_PER_PAGE: i64 = 1000;

/// How long a document waits after a failure, or for a node that has died.
const RETRY: Duration = Duration::from_secs(300);

pub(crate) async fn set_unsealed(tx: &mut Tx, doc: DocKey, is_unsealed: bool) -> Result<()> {
    let change = match is_unsealed {
        true => {
            "INSERT INTO annals.unsealed (tenant_id, doc_key) VALUES ($1, $2) ON CONFLICT DO NOTHING"
        }
        false => "DELETE FROM annals.unsealed WHERE tenant_id = $1 AND doc_key = $2",
    };
    sqlx::query(change).bind(tx.tenant).bind(doc).execute(tx.sql()).await?;
    Ok(())
}

/// Those with the documents that have been due the longest.
pub(super) async fn due_tenants(database: &Database) -> Result<Vec<TenantId>> {
    let mut tx = database.begin_as_scheduler().await?;
    let due = sqlx::query_scalar(
        "SELECT DISTINCT tenant_id FROM (
             SELECT tenant_id FROM annals.unsealed WHERE due_at <= now() ORDER BY due_at LIMIT $1
         ) AS due",
    )
    .bind(DOCS_PER_PAGE)
    .fetch_all(&mut *tx);
    let tenants = promptly(due).await?;
    promptly(tx.commit()).await?;
    Ok(tenants)
}

/// Puts them off at once, so that one which fails does not keep the others waiting.
pub(super) async fn take_due(db: &TenantDb) -> Result<Vec<DocKey>> {
    let mut tx = db.begin(Mode::Write).await?;
    let docs = sqlx::query_scalar(
        "UPDATE annals.unsealed SET due_at = now() + $3
         WHERE tenant_id = $1 AND doc_key = ANY(ARRAY(
             SELECT doc_key FROM annals.unsealed
             WHERE tenant_id = $1 AND due_at <= now()
             ORDER BY due_at
             LIMIT $2
             FOR UPDATE SKIP LOCKED
         ))
         RETURNING doc_key",
    )
    .bind(db.tenant)
    .bind(DOCS_PER_TURN)
    .bind(RETRY)
    .fetch_all(tx.sql())
    .await?;
    tx.commit().await?;
    Ok(docs)
}

/// A document that is created later has a greater key.
pub(super) async fn newest_unsealed_doc(db: &TenantDb) -> Result<Option<DocKey>> {
    let mut tx = db.begin(Mode::Read).await?;
    tenant_row::require(&mut tx).await?;
    let newest =
        sqlx::query_scalar("SELECT max(doc_key) FROM annals.unsealed WHERE tenant_id = $1")
            .bind(db.tenant)
            .fetch_one(tx.sql())
            .await?;
    tx.commit().await?;
    Ok(newest)
}

/// The first of them within `(after, to]`, due or not.
pub(super) async fn unsealed_docs(db: &TenantDb, after: DocKey, to: DocKey) -> Result<Vec<DocKey>> {
    let mut tx = db.begin(Mode::Read).await?;
    tenant_row::require(&mut tx).await?;
    let docs = sqlx::query_scalar(
        "SELECT doc_key FROM annals.unsealed
         WHERE tenant_id = $1 AND doc_key > $2 AND doc_key <= $3
         ORDER BY doc_key
         LIMIT $4",
    )
    .bind(db.tenant)
    .bind(after)
    .bind(to)
    .bind(DOCS_PER_PAGE)
    .fetch_all(tx.sql())
    .await?;
    tx.commit().await?;
    Ok(docs)
}
