//! Acts that a program repeats at speed, of which one row stands for many.

use annals_model::{
    DocId, DocInfo, Seq, TenantId, Timestamp, Uid, UserId,
    governance::{Action, Principal, Subject},
    millis::{HOUR, MINUTE},
};
use moka::sync::Cache;

use super::Event;
use crate::{
    Result, Scope,
    postgres::{
        PostgresStorage,
        transaction::{Mode, Tx},
    },
    world,
};

const REMEMBERED: u64 = 100_000;

/// Until when this node knows a row to stand for more of its kind. Forgetting one costs a query,
/// or for a refusal another row.
pub(in crate::postgres) struct Repeats(Cache<(TenantId, Principal, Repeat), Timestamp>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Repeat {
    Read(Uid),
    /// By its route.
    Refusal(String),
}

impl Repeats {
    pub fn new() -> Self {
        Self(Cache::new(REMEMBERED))
    }
}

impl PostgresStorage {
    /// A key gets one row for each document and hour, and a person one for each read.
    pub(super) async fn audit_read(&self, doc: &DocInfo, seq: Seq) -> Result<()> {
        match self.principal {
            Principal::System => Ok(()),
            Principal::Member(_) | Principal::Operator => self.audit(read(doc, seq)).await,
            Principal::Key(_) => self.audit_read_hourly(doc, seq).await,
        }
    }

    /// A person gets one row for each document and hour. Reading the present is a key's daily work.
    pub(super) async fn audit_browsing(&self, doc: &DocInfo, seq: Seq) -> Result<()> {
        match self.principal {
            Principal::System | Principal::Key(_) => Ok(()),
            Principal::Member(_) | Principal::Operator => self.audit_read_hourly(doc, seq).await,
        }
    }

    async fn audit_read_hourly(&self, doc: &DocInfo, seq: Seq) -> Result<()> {
        let record = async {
            let mut tx = self.begin(Mode::Write).await?;
            // Nodes that race to write the row take turns from here.
            tx.lock_audit_head().await?;
            let recorded = tx.read_within_the_hour(doc).await?;
            if recorded.is_none() {
                tx.audit(read(doc, seq)).await?;
            }
            tx.commit().await?;
            Ok(recorded.unwrap_or_else(world::now).plus_millis(HOUR))
        };
        self.unless_covered(Repeat::Read(doc.uid), record).await
    }

    /// Records a request to `route` by a key that lacks `scope`.
    ///
    /// An attempt at an `action` of the log always gets a row. Any other, such as an append by a
    /// sync server with the wrong key, gets one for each route and minute on each node.
    pub async fn audit_missing_scope(
        &self,
        scope: Scope,
        route: &str,
        action: Option<Action>,
        subjects: (Option<DocId>, Option<UserId>),
    ) -> Result<()> {
        let event = Event::forbidden(route, action, subjects).detail("scope", scope);
        if action.is_some() {
            return self.audit(event).await;
        }
        let record = async { self.audit(event).await.map(|()| world::now().plus_millis(MINUTE)) };
        self.unless_covered(Repeat::Refusal(route.to_owned()), record).await
    }

    /// `record` gives the time until which its row stands for repeats.
    async fn unless_covered(
        &self,
        repeat: Repeat,
        record: impl Future<Output = Result<Timestamp>>,
    ) -> Result<()> {
        let (covered, key) = (&self.database.repeats().0, (self.tenant, self.principal, repeat));
        if covered.get(&key).is_none_or(|until| until <= world::now()) {
            covered.insert(key, record.await?);
        }
        Ok(())
    }
}

fn read(doc: &DocInfo, seq: Seq) -> Event {
    Event::new(Action::DocumentRead).doc(&doc.id).detail("seq", seq)
}

impl Tx {
    async fn read_within_the_hour(&mut self, doc: &DocInfo) -> Result<Option<Timestamp>> {
        // `OFFSET 0` keeps the plan on the document's rows: a key's can be many thousands an hour.
        Ok(sqlx::query_scalar(
            "SELECT max(at)
             FROM (
                 SELECT * FROM annals.audit WHERE tenant_id = $1 AND doc_hash = $2 AND at > $3 OFFSET 0
             ) AS recent
             WHERE actor = $4 AND action = $5 AND refusal IS NULL AND doc_key = (
                 SELECT doc_key FROM annals.documents WHERE tenant_id = $1 AND id = $6
             )",
        )
        .bind(self.tenant)
        .bind(self.hash_of(Subject::Document(&doc.id)))
        .bind(world::now().plus_millis(-HOUR))
        .bind(self.principal.to_string())
        .bind(Action::DocumentRead.as_str())
        .bind(&doc.id)
        .fetch_one(self.sql())
        .await?)
    }
}
