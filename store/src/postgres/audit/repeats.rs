//! Acts that a program repeats at speed, of which one row stands for many.

use annals_model::{
    DocId, DocInfo, Seq, TenantId, Timestamp, Uid, UserId,
    governance::{Action, Principal, Subject},
    millis::{HOUR, MINUTE},
};
use moka::sync::Cache;

use super::{event::AuditEvent, names, record};
use crate::{
    Result, Scope,
    postgres::db::{Mode, TenantDb, Tx},
    postgres::log::documents,
    world,
};

const REMEMBERED: u64 = 100_000;

/// Until when this node knows a row to stand for more of its kind. Forgetting one costs a query,
/// or for a refusal another row.
pub(crate) struct Repeats(Cache<(TenantId, Principal, Repeat), Timestamp>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repeat {
    Read(Uid, Option<UserId>),
    /// By its route.
    Refusal(String),
}

impl Default for Repeats {
    fn default() -> Self {
        Self(Cache::new(REMEMBERED))
    }
}

/// A key gets one row for each document and hour, and a person one for each read.
pub(crate) async fn record_read(db: &TenantDb, doc: &DocInfo, seq: Seq) -> Result<()> {
    match db.principal {
        Principal::System => Ok(()),
        Principal::Member(_) | Principal::Operator => {
            record::record_alone(db, read(doc, seq)).await
        }
        Principal::Key(_) => record_read_hourly(db, doc, seq).await,
    }
}

/// A person gets one row for each document and hour. Reading the present is a key's daily work.
pub(crate) async fn record_browsing(db: &TenantDb, doc: &DocInfo, seq: Seq) -> Result<()> {
    match db.principal {
        Principal::System | Principal::Key(_) if db.user.is_none() => Ok(()),
        _ => record_read_hourly(db, doc, seq).await,
    }
}

async fn record_read_hourly(db: &TenantDb, doc: &DocInfo, seq: Seq) -> Result<()> {
    let record = async {
        let mut tx = db.begin(Mode::Write).await?;
        // A new actor may wait for the document, which must not happen under the log's lock.
        if let Some(user) = &db.user
            && let Some(row) = documents::find_unchecked(&mut tx, &doc.id).await?
        {
            names::keep(&mut tx, row.key, user).await?;
        }
        // Nodes that race to write the row take turns from here.
        record::lock_head(&mut tx).await?;
        let recorded = read_within_the_hour(&mut tx, doc).await?;
        if recorded.is_none() {
            record::record(&mut tx, read(doc, seq)).await?;
        }
        tx.commit().await?;
        Ok(recorded.unwrap_or_else(world::now).plus_millis(HOUR))
    };
    unless_covered(db, Repeat::Read(doc.uid, db.user.clone()), record).await
}

/// Records a request to `route` by a key that lacks `scope`.
///
/// An attempt at an `action` of the log always gets a row. Any other, such as an append by a
/// sync server with the wrong key, gets one for each route and minute on each node.
pub async fn record_missing_scope(
    db: &TenantDb,
    scope: Scope,
    route: &str,
    action: Option<Action>,
    subjects: (Option<DocId>, Option<UserId>),
) -> Result<()> {
    let event = AuditEvent::forbidden(route, action, subjects).detail("scope", scope);
    if action.is_some() {
        return record::record_alone(db, event).await;
    }
    let record =
        async { record::record_alone(db, event).await.map(|()| world::now().plus_millis(MINUTE)) };
    unless_covered(db, Repeat::Refusal(route.to_owned()), record).await
}

/// `record` gives the time until which its row stands for repeats.
async fn unless_covered(
    db: &TenantDb,
    repeat: Repeat,
    record: impl Future<Output = Result<Timestamp>>,
) -> Result<()> {
    let (covered, key) = (&db.database.state::<Repeats>().0, (db.tenant, db.principal, repeat));
    if covered.get(&key).is_none_or(|until| until <= world::now()) {
        covered.insert(key, record.await?);
    }
    Ok(())
}

fn read(doc: &DocInfo, seq: Seq) -> AuditEvent {
    AuditEvent::new(Action::DocumentRead).doc(&doc.id).detail("seq", seq)
}

async fn read_within_the_hour(tx: &mut Tx, doc: &DocInfo) -> Result<Option<Timestamp>> {
    // `OFFSET 0` keeps the plan on the document's rows: a key's can be many thousands an hour.
    Ok(sqlx::query_scalar(
        "SELECT max(at)
         FROM (
             SELECT at, actor, action, refusal, doc_key, user_hash FROM annals.audit
             WHERE tenant_id = $1 AND doc_hash = $2 AND at > $3 OFFSET 0
         ) AS recent
         WHERE actor = $4 AND action = $5 AND refusal IS NULL AND user_hash IS NOT DISTINCT FROM $7
           AND doc_key = (
             SELECT doc_key FROM annals.documents WHERE tenant_id = $1 AND id = $6
         )",
    )
    .bind(tx.tenant)
    .bind(tx.hash_of(Subject::Document(&doc.id)))
    .bind(world::now().plus_millis(-HOUR))
    .bind(tx.principal.to_string())
    .bind(Action::DocumentRead.as_str())
    .bind(&doc.id)
    .bind(tx.user.as_ref().map(|user| tx.hash_of(Subject::User(user))))
    .fetch_one(tx.sql())
    .await?)
}
