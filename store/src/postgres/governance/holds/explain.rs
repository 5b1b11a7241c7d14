//! Telling a person which holds are in the way, and what became of one.

use annals_model::{
    HoldId, Timestamp,
    governance::{Action, Hold, Subject},
};

use super::{check, coverage::participants, manage::StoredHold};
use crate::{
    Result,
    postgres::db::{Mode, TenantDb},
};

/// As many as a notice can show.
const NAMED: i64 = 10;

/// The oldest of the holds that cover a document, that name a user or the whole tenant, or that
/// the tenant has at all.
pub async fn holds_on(db: &TenantDb, subject: Subject<'_>) -> Result<Vec<Hold>> {
    let (doc, user) = match subject {
        Subject::Document(id) => (Some(id), None),
        Subject::User(id) => (None, Some(id)),
        Subject::Tenant => (None, None),
    };
    let mut tx = db.begin(Mode::Read).await?;
    let unindexed = match doc {
        Some(id) => check::unindexed_held_users(&mut tx, id).await?,
        None => Vec::new(),
    };
    let stored: Vec<StoredHold> = sqlx::query_as(concat!(
        "SELECT hold_id, kind, id, reason, created_at FROM annals.holds AS hold
         WHERE tenant_id = $1 AND (
             $2::text IS NULL AND $3::text IS NULL
             OR kind = 'tenant'
             OR kind = 'document' AND id = $2
             OR kind = 'prefix' AND starts_with($2, id)
             OR kind = 'user' AND (id = $3 OR id = ANY($5) OR EXISTS (
                 SELECT FROM ",
        participants!(),
        " WHERE user_id = hold.id AND doc_key = (
                     SELECT doc_key FROM annals.documents AS doc WHERE tenant_id = $1 AND doc.id = $2
                 )
             ))
         )
         ORDER BY created_at, hold_id
         LIMIT $4"
    ))
    .bind(tx.tenant)
    .bind(doc)
    .bind(user)
    .bind(NAMED)
    .bind(unindexed)
    .fetch_all(tx.sql())
    .await?;
    tx.commit().await?;
    Ok(stored.into_iter().map(Hold::from).collect())
}

/// When a hold was released. Only the audit log still knows of it.
pub async fn hold_released_at(db: &TenantDb, id: HoldId) -> Result<Option<Timestamp>> {
    let mut tx = db.begin(Mode::Read).await?;
    let at = sqlx::query_scalar(
        "SELECT min(at) FROM annals.audit
         WHERE tenant_id = $1 AND action = $2 AND refusal IS NULL AND strpos(details, $3) > 0",
    )
    .bind(tx.tenant)
    .bind(Action::HoldRelease.as_str())
    .bind(id.to_string())
    .fetch_one(tx.sql())
    .await?;
    tx.commit().await?;
    Ok(at)
}
