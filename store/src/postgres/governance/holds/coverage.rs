//! Which documents a hold covers.

use annals_model::{
    DocId, DocInfo, HoldId, Page, PageRequest,
    governance::{Action, Hold, HoldKind},
};

use super::manage::{self, event};
use crate::{
    Result,
    postgres::{
        audit,
        db::{Mode, TenantDb, Tx},
        governance::erasure::reindex,
        log::documents::{self, DocRow, select_docs},
    },
};

/// A subquery: who edited or commented on which document of the tenant `$1`.
macro_rules! participants {
    () => {
        "(SELECT user_id, doc_key FROM annals.actors WHERE tenant_id = $1 AND actor >= 0
          UNION ALL SELECT user_id, doc_key FROM annals.commenters WHERE tenant_id = $1
          UNION ALL SELECT user_id, doc_key FROM annals.kept_commenters WHERE tenant_id = $1
         ) AS participant"
    };
}

/// A condition: some hold of the tenant `$1` covers `doc`, a row with an `id` and a `doc_key`.
/// It goes by the index of threads, to which `covers` adds those that are not indexed yet.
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
            $crate::postgres::governance::holds::coverage::participants!(),
            " WHERE user_id = hold.id AND doc_key = doc.doc_key
                     -- Keeps this a lookup in an index, however much the user has written.
                     OFFSET 0
                 )
             ))"
        )
    };
}

pub(crate) use {doc_is_held, participants};

/// The documents that a hold covers now, in the byte order of their ids.
pub async fn documents(
    db: &TenantDb,
    hold: HoldId,
    page: PageRequest<DocId>,
) -> Result<Page<DocInfo, DocId>> {
    let hold = manage::get(db, hold).await?;
    if hold.user().is_some() && page.after.is_none() {
        reindex::finish(db).await?;
    }
    let mut tx = db.begin(Mode::Read).await?;
    let docs = covered_page(&mut tx, &hold, page).await?;
    tx.commit().await?;
    Ok(docs)
}

/// Records that what a hold covers is about to be exported. Fails for an unknown hold.
pub(crate) async fn audit_export(db: &TenantDb, hold: HoldId) -> Result<()> {
    audit::record_alone(db, event(Action::HoldExport, &manage::get(db, hold).await?)).await
}

async fn covered_page(
    tx: &mut Tx,
    hold: &Hold,
    page: PageRequest<DocId>,
) -> Result<Page<DocInfo, DocId>> {
    let id = hold.id.as_deref().unwrap_or_default();
    let query = match hold.kind {
        HoldKind::Prefix | HoldKind::Tenant => return documents::list(tx, id, page).await,
        HoldKind::Document => {
            select_docs!(
                "WHERE tenant_id = $1 AND id = $2 AND id > (SELECT coalesce($3, ''))
             LIMIT $4"
            )
        }
        HoldKind::User => select_docs!(
            "WHERE tenant_id = $1 AND id > (SELECT coalesce($3, ''))
               AND doc_key IN (SELECT doc_key FROM ",
            participants!(),
            " WHERE user_id = $2)
             ORDER BY id
             LIMIT $4"
        ),
    };
    let rows: Vec<DocRow> = sqlx::query_as(query)
        .bind(tx.tenant)
        .bind(id)
        .bind(page.after)
        .bind(page.limit as i64 + 1)
        .fetch_all(tx.sql())
        .await?;
    Ok(Page::cut(rows.into_iter().map(|row| row.doc), page.limit, |doc| doc.id.clone()))
}
