//! A tenant's feed of changes, its webhooks, and their deliveries.

mod collect;
pub mod deliveries;
pub mod webhooks;

use annals_model::{
    CommentId, DocId, Page, PageRequest, Seq, Timestamp, Uid, chain::Hash, changes::DocChange,
};

pub use self::collect::collect;
use crate::{
    Error, Result,
    postgres::{
        db::{Mode, TenantDb},
        log::documents::DocKey,
    },
};

#[derive(sqlx::FromRow)]
struct StoredChange {
    number: i64,
    doc_key: Option<DocKey>,
    #[sqlx(default)]
    doc_id: Option<DocId>,
    r#type: String,
    uid: Uid,
    head_seq: Seq,
    seq: Option<Seq>,
    comment_id: Option<CommentId>,
    subject: Option<Hash>,
    at: Timestamp,
}

impl StoredChange {
    fn into_change(self) -> Result<DocChange> {
        let Self { doc_id, r#type, uid, head_seq, seq, comment_id, subject, at, .. } = self;
        let r#type = r#type.parse().map_err(|_| Error::Corrupt("a change is unreadable".into()))?;
        Ok(DocChange { r#type, doc_id, subject, uid, head_seq, seq, comment_id, at })
    }
}

/// Oldest first. It has all that was committed before the call, unless the page is full, and always
/// a `next`.
pub async fn changes(db: &TenantDb, page: PageRequest<i64>) -> Result<Page<DocChange, i64>> {
    collect(db).await?;
    let (mut tx, after) = (db.begin(Mode::Read).await?, page.after.unwrap_or(0));
    let stored: Vec<StoredChange> = sqlx::query_as(
        "SELECT number, doc_key, type, uid, head_seq, seq, comment_id, subject, at, (
             SELECT id FROM annals.documents AS doc
             WHERE doc.tenant_id = changes.tenant_id AND doc.doc_key = changes.doc_key
         ) AS doc_id
         FROM annals.changes
         WHERE tenant_id = $1 AND number > $2
         ORDER BY number
         LIMIT $3",
    )
    .bind(db.tenant)
    .bind(after)
    .bind(page.limit as i64)
    .fetch_all(tx.sql())
    .await?;
    tx.commit().await?;
    let next = Some(stored.last().map_or(after, |last| last.number));
    Ok(Page {
        items: stored.into_iter().map(StoredChange::into_change).collect::<Result<_>>()?,
        next,
    })
}
