//! Which documents a hold covers.

use annals_model::{
    DocId, DocInfo, HoldId, Page, PageRequest,
    governance::{Action, Hold, HoldKind},
};

use super::register::event;
use crate::{
    Result,
    postgres::{
        PostgresStorage,
        erasure::reindex,
        log::DocRow,
        transaction::{Mode, Tx},
    },
};

/// A subquery: who edited or commented on which document of the tenant `$1`.
macro_rules! participants {
    () => {
        "(SELECT user_id, doc_key FROM annals.actors WHERE tenant_id = $1
          UNION ALL SELECT user_id, doc_key FROM annals.commenters WHERE tenant_id = $1
          UNION ALL SELECT user_id, doc_key FROM annals.kept_commenters WHERE tenant_id = $1
         ) AS participant"
    };
}

/// A condition: some hold of the tenant `$1` covers `doc`, a row with an `id` and a `doc_key`.
/// It goes by the index of threads, to which [`Tx::is_held`] adds those that are not indexed yet.
macro_rules! doc_is_held {
    () => {
        concat!(
            "(EXISTS (
                 SELECT FROM annals.holds
                 WHERE tenant_id = $1 AND kind = 'document' AND id = doc.id
             ) OR EXISTS (
                 SELECT FROM annals.holds
                 WHERE tenant_id = $1 AND kind IN ('prefix', 'tenant') AND starts_with(doc.id, id)
             ) OR EXISTS (
                 SELECT FROM annals.holds AS hold
                 WHERE tenant_id = $1 AND kind = 'user' AND EXISTS (
                     SELECT FROM ",
            $crate::postgres::holds::coverage::participants!(),
            " WHERE user_id = hold.id AND doc_key = doc.doc_key
                     -- Keeps this a lookup in an index, however much the user has written.
                     OFFSET 0
                 )
             ))"
        )
    };
}

pub(super) use {doc_is_held, participants};

impl PostgresStorage {
    /// The documents that a hold covers now, in the byte order of their ids.
    pub async fn held_docs(
        &self,
        hold: HoldId,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        let hold = self.hold(hold).await?;
        if hold.user().is_some() && page.after.is_none() {
            reindex::finish(self).await?;
        }
        let mut tx = self.begin(Mode::Read).await?;
        let docs = tx.held_docs(&hold, page).await?;
        tx.commit().await?;
        Ok(docs)
    }

    /// Records that what a hold covers is about to be exported. Fails for an unknown hold.
    pub(in crate::postgres) async fn audit_hold_export(&self, hold: HoldId) -> Result<()> {
        self.audit(event(Action::HoldExport, &self.hold(hold).await?)).await
    }
}

impl Tx {
    async fn held_docs(
        &mut self,
        hold: &Hold,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        let id = hold.id.as_deref().unwrap_or_default();
        let query = match hold.kind {
            HoldKind::Prefix | HoldKind::Tenant => return self.list_docs(id, page).await,
            HoldKind::Document => {
                "SELECT * FROM annals.documents
                 WHERE tenant_id = $1 AND id = $2 AND id > (SELECT coalesce($3, ''))
                 LIMIT $4"
            }
            HoldKind::User => concat!(
                "SELECT * FROM annals.documents
                 WHERE tenant_id = $1 AND id > (SELECT coalesce($3, ''))
                   AND doc_key IN (SELECT doc_key FROM ",
                participants!(),
                " WHERE user_id = $2)
                 ORDER BY id
                 LIMIT $4"
            ),
        };
        let rows: Vec<DocRow> = sqlx::query_as(query)
            .bind(self.tenant)
            .bind(id)
            .bind(page.after)
            .bind(page.limit as i64 + 1)
            .fetch_all(self.sql())
            .await?;
        Ok(Page::cut(rows.into_iter().map(|row| row.doc), page.limit, |doc| doc.id.clone()))
    }
}
