//! What every deletion asks first.

use annals_model::{DocId, UserId};

use crate::{
    Error, Result,
    postgres::{Event, transaction::Tx},
};

impl Tx {
    /// Whether a hold covers the document. The answer stands until the commit if the transaction
    /// took [`Tx::lock_tenant_for_deletion`] and then the document's lock.
    pub(in crate::postgres) async fn is_held(&mut self, id: &DocId) -> Result<bool> {
        Ok(sqlx::query_scalar(
            "SELECT EXISTS (
                 SELECT FROM annals.holds
                 WHERE tenant_id = $1 AND kind = 'document' AND id = $2
             ) OR EXISTS (
                 SELECT FROM annals.holds
                 WHERE tenant_id = $1 AND kind IN ('prefix', 'tenant') AND starts_with($2, id)
             ) OR EXISTS (
                 SELECT FROM annals.documents AS doc
                 JOIN annals.holds AS hold USING (tenant_id)
                 WHERE tenant_id = $1 AND doc.id = $2 AND hold.kind = 'user' AND (
                     EXISTS (
                         SELECT FROM annals.actors
                         WHERE tenant_id = $1 AND user_id = hold.id AND doc_key = doc.doc_key
                     ) OR EXISTS (
                         SELECT FROM annals.commenters
                         WHERE tenant_id = $1 AND user_id = hold.id AND doc_key = doc.doc_key
                     )
                 )
             )",
        )
        .bind(self.tenant)
        .bind(id)
        .fetch_one(self.sql())
        .await?)
    }

    /// Whether a hold names the user or the whole tenant.
    pub(in crate::postgres) async fn is_user_held(&mut self, user: &UserId) -> Result<bool> {
        Ok(sqlx::query_scalar(
            "SELECT EXISTS (
                 SELECT FROM annals.holds
                 WHERE tenant_id = $1 AND (kind = 'tenant' OR kind = 'user' AND id = $2)
             )",
        )
        .bind(self.tenant)
        .bind(user)
        .fetch_one(self.sql())
        .await?)
    }

    /// Audits the attempt and commits, so the transaction must not have changed anything yet.
    pub(in crate::postgres) async fn refuse_for_hold<T>(mut self, attempt: Event) -> Result<T> {
        self.audit(attempt.refused("legal_hold")).await?;
        self.commit().await?;
        Err(Error::LegalHold)
    }
}
