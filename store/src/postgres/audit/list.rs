//! Reading the audit log, with the names that its hashes stand for.

use annals_model::{
    DocId, Json, Page, PageRequest, Timestamp,
    governance::{AuditFilter, AuditOrder, AuditRow, Subject},
};
use sqlx::{Postgres, QueryBuilder};

use super::{actors, names, record::AuditRecord};
use crate::{
    Error, Result,
    postgres::db::{Mode, TenantDb, Tx},
};

#[derive(sqlx::FromRow)]
struct ListedRecord {
    #[sqlx(flatten)]
    record: AuditRecord,
    doc_id: Option<DocId>,
}

/// Newest first. The log only grows at that end, so later pages are never disturbed.
pub async fn list(
    db: &TenantDb,
    filter: &AuditFilter,
    page: PageRequest<AuditOrder>,
) -> Result<Page<AuditRow, AuditOrder>> {
    if filter.since.zip(filter.until).is_some_and(|(since, until)| since > until) {
        return Err(Error::invalid("since: must not be after `until`"));
    }
    let mut tx = db.begin(Mode::Read).await?;
    let listed: Vec<ListedRecord> =
        query(&tx, filter, &page).build_query_as().fetch_all(tx.sql()).await?;
    let rows = with_names(&mut tx, listed).await?;
    tx.commit().await?;
    Ok(Page::cut(rows, page.limit, |row| (row.at, row.number)))
}

/// Each set of conditions is a statement of its own, so that its plan uses their index.
fn query(tx: &Tx, filter: &AuditFilter, page: &PageRequest<AuditOrder>) -> QueryBuilder<Postgres> {
    let mut query = QueryBuilder::new(
        "SELECT number, at, actor, action, refusal, doc_key, doc_hash, user_hash, user_clue, details, (
             SELECT id FROM annals.documents AS doc
             WHERE doc.tenant_id = audit.tenant_id AND doc.doc_key = audit.doc_key
         ) AS doc_id
         FROM annals.audit
         WHERE tenant_id = ",
    );
    query.push_bind(tx.tenant);
    if let Some(actor) = filter.actor {
        query.push(" AND actor = ").push_bind(actor.to_string());
    }
    if let Some(action) = filter.action {
        query.push(" AND action = ").push_bind(action.as_str());
    }
    if let Some(id) = &filter.doc {
        query.push(" AND doc_hash = ").push_bind(tx.hash_of(Subject::Document(id)));
    }
    if let Some(id) = &filter.user {
        query.push(" AND user_hash = ").push_bind(tx.hash_of(Subject::User(id)));
    }
    if let Some(refused) = filter.refused {
        query.push(if refused { " AND refusal IS NOT NULL" } else { " AND refusal IS NULL" });
    }
    let end = (filter.until.unwrap_or(Timestamp::MAX), i64::MAX);
    let (at, number) = page.after.map_or(end, |after| after.min(end));
    query.push(" AND at >= ").push_bind(filter.since.unwrap_or(Timestamp::MIN));
    query.push(" AND (at, number) < (").push_bind(at).push(", ").push_bind(number).push(")");
    query.push(" ORDER BY at DESC, number DESC LIMIT ").push_bind(page.limit as i64 + 1);
    query
}

/// An id is shown only if it gives the row's hash, so editing another table cannot shift blame.
async fn with_names(tx: &mut Tx, listed: Vec<ListedRecord>) -> Result<Vec<AuditRow>> {
    let users = names::users_of(tx, listed.iter().map(|it| &it.record)).await?;
    let actors = Vec::from_iter(listed.iter().filter_map(|it| it.record.actor.parse().ok()));
    let names = actors::actor_names(tx, &actors).await?;
    let named = |ListedRecord { record, doc_id }| {
        Ok(AuditRow {
            number: record.number,
            at: record.at,
            actor_name: record.actor.parse().ok().and_then(|actor| names.get(&actor).cloned()),
            actor: record.actor,
            action: record.action,
            refusal: record.refusal,
            doc_id: doc_id.filter(|id| record.doc_hash == Some(tx.hash_of(Subject::Document(id)))),
            doc_hash: record.doc_hash,
            user_id: record.user_hash.and_then(|hash| users.get(&hash).cloned()),
            user_hash: record.user_hash,
            // Details that were edited into something else than JSON are shown as text.
            details: Json::parse(&record.details).or_else(|_| Json::of(&record.details))?,
        })
    };
    listed.into_iter().map(named).collect()
}
