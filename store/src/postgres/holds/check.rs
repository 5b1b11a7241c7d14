//! What every deletion asks first.

use annals_model::{DocId, UserId};

use super::coverage::doc_is_held;
use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        erasure::reindex,
        log::DocRow,
        transaction::{Mode, Tx},
    },
};

impl PostgresStorage {
    /// Whether a hold covers the document now, to tell a person.
    pub async fn is_held(&self, id: &DocId) -> Result<bool> {
        let mut tx = self.begin(Mode::Read).await?;
        let is_held = tx.is_held(id).await?;
        tx.commit().await.map(|()| is_held)
    }
}

impl Tx {
    /// Takes the locks of whatever destroys a part of a document: the tenant's, then its own.
    pub(in crate::postgres) async fn lock_doc_for_deletion(
        &mut self,
        id: &DocId,
    ) -> Result<Option<DocRow>> {
        self.lock_tenant_for_deletion().await?;
        self.lock_doc(id).await
    }

    /// Whether a hold covers the document. The answer stands until the commit if the transaction
    /// took the locks of [`Tx::lock_doc_for_deletion`].
    pub(in crate::postgres) async fn is_held(&mut self, id: &DocId) -> Result<bool> {
        let (is_held, has_hold_on_user): (bool, bool) = sqlx::query_as(concat!(
            "SELECT ",
            doc_is_held!(),
            ", EXISTS (SELECT FROM annals.holds WHERE tenant_id = $1 AND kind = 'user')
             FROM (
                 SELECT $2::text AS id,
                        (SELECT doc_key FROM annals.documents WHERE tenant_id = $1 AND id = $2)
             ) AS doc"
        ))
        .bind(self.tenant)
        .bind(id)
        .fetch_one(self.sql())
        .await?;
        Ok(is_held
            || has_hold_on_user && !Box::pin(self.unindexed_held_users(id)).await?.is_empty())
    }

    /// The held users whom a document's threads name, as far as those are not indexed yet.
    pub(super) async fn unindexed_held_users(&mut self, id: &DocId) -> Result<Vec<String>> {
        let doc = sqlx::query_scalar(
            "SELECT doc_key FROM annals.documents WHERE tenant_id = $1 AND id = $2",
        );
        let Some(doc) = doc.bind(self.tenant).bind(id).fetch_optional(self.sql()).await? else {
            return Ok(Vec::new());
        };
        let people = reindex::unindexed_people(self, doc).await?;
        if people.is_empty() {
            return Ok(Vec::new());
        }
        Ok(sqlx::query_scalar(
            "SELECT id FROM annals.holds WHERE tenant_id = $1 AND kind = 'user' AND id = ANY($2)",
        )
        .bind(self.tenant)
        .bind(people.iter().map(UserId::as_str).collect::<Vec<_>>())
        .fetch_all(self.sql())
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
