//! The rows that say which documents have something to seal, and when.

use std::time::Duration;

use annals_model::TenantId;

use crate::{
    Result,
    postgres::{
        Database, PostgresStorage,
        log::row::DocKey,
        pool::promptly,
        transaction::{Mode, Tx},
    },
};

/// How many documents of one tenant are sealed before the next has its turn.
const DOCS_PER_TURN: i64 = 16;
const DOCS_PER_PAGE: i64 = 1000;
/// How long a document waits after a failure, or for a node that has died.
const CLAIM: Duration = Duration::from_secs(300);

impl Tx {
    pub(in crate::postgres::log) async fn queue_for_sealing(
        &mut self,
        doc: DocKey,
        is_unsealed: bool,
    ) -> Result<()> {
        let change = match is_unsealed {
            true => {
                "INSERT INTO annals.unsealed (tenant_id, doc_key) VALUES ($1, $2) ON CONFLICT DO NOTHING"
            }
            false => "DELETE FROM annals.unsealed WHERE tenant_id = $1 AND doc_key = $2",
        };
        sqlx::query(change).bind(self.tenant).bind(doc).execute(self.sql()).await?;
        Ok(())
    }
}

impl Database {
    /// Those with the documents that have been due the longest.
    pub(super) async fn tenants_due_for_sealing(&self) -> Result<Vec<TenantId>> {
        let mut tx = self.begin_as_scheduler().await?;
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
}

impl PostgresStorage {
    pub(super) async fn claim_due_docs(&self) -> Result<Vec<DocKey>> {
        let mut tx = self.begin(Mode::Write).await?;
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
        .bind(self.tenant)
        .bind(DOCS_PER_TURN)
        .bind(CLAIM)
        .fetch_all(tx.sql())
        .await?;
        tx.commit().await?;
        Ok(docs)
    }

    /// A document that is created later has a greater key.
    pub(super) async fn newest_unsealed_doc(&self) -> Result<Option<DocKey>> {
        let mut tx = self.begin(Mode::Read).await?;
        tx.require_tenant().await?;
        let newest =
            sqlx::query_scalar("SELECT max(doc_key) FROM annals.unsealed WHERE tenant_id = $1")
                .bind(self.tenant)
                .fetch_one(tx.sql())
                .await?;
        tx.commit().await?;
        Ok(newest)
    }

    /// The first of them within `(after, to]`, due or not.
    pub(super) async fn unsealed_docs(&self, after: DocKey, to: DocKey) -> Result<Vec<DocKey>> {
        let mut tx = self.begin(Mode::Read).await?;
        tx.require_tenant().await?;
        let docs = sqlx::query_scalar(
            "SELECT doc_key FROM annals.unsealed
             WHERE tenant_id = $1 AND doc_key > $2 AND doc_key <= $3
             ORDER BY doc_key
             LIMIT $4",
        )
        .bind(self.tenant)
        .bind(after)
        .bind(to)
        .bind(DOCS_PER_PAGE)
        .fetch_all(tx.sql())
        .await?;
        tx.commit().await?;
        Ok(docs)
    }
}
