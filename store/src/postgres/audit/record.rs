//! Extending the audit log's chain.

use annals_model::{
    TenantId, Timestamp,
    chain::{Hash, Hasher},
    governance::{Subject, SubjectHash},
};
use serde_json::Value;
use sqlx::{FromRow, postgres::PgRow};

use super::{event::AuditEvent, names};
use crate::{
    Result,
    postgres::db::{Mode, TenantDb, Tx, keyring::Mac},
    postgres::log::documents::DocKey,
    world,
};

/// A row, less its link. It is text as stored, so that a forged row can still be read and located.
#[derive(Debug, sqlx::FromRow)]
pub(super) struct AuditRecord {
    pub number: i64,
    pub at: Timestamp,
    pub actor: String,
    pub action: String,
    pub refusal: Option<String>,
    pub doc_key: Option<i64>,
    pub doc_hash: Option<SubjectHash>,
    pub user_hash: Option<SubjectHash>,
    pub user_clue: Option<i64>,
    pub details: String,
}

impl AuditRecord {
    /// It takes `key`, so a forger cannot hide where an edit is by linking the later rows anew.
    pub fn link(&self, key: Hash, previous: Hash) -> Hash {
        let optional = [
            self.refusal.clone().map(String::into_bytes),
            self.doc_key.map(|key| key.to_be_bytes().into()),
            self.doc_hash.map(|hash| hash.0.into()),
            self.user_hash.map(|hash| hash.0.into()),
            self.user_clue.map(|clue| clue.to_be_bytes().into()),
        ];
        let hasher = Hasher::new("annals.audit.1")
            .fixed(&key.0)
            .fixed(&previous.0)
            .integer(self.number as u64)
            .time(self.at)
            .text(&self.actor)
            .text(&self.action)
            .text(&self.details);
        let add = |hasher: Hasher, field: &Option<Vec<u8>>| {
            hasher.integer(field.is_some().into()).bytes(field.as_deref().unwrap_or_default())
        };
        optional.iter().fold(hasher, add).finish()
    }
}

/// The end of a tenant's chain.
#[derive(Debug, sqlx::FromRow)]
pub(super) struct AuditHead {
    pub number: i64,
    pub at: Timestamp,
    pub link: Hash,
    /// The first row written after a forged head was found. Refusing to write instead would let
    /// a forger stop every revocation and erasure.
    pub broken_at: Option<i64>,
    pub mac: Mac,
}

impl AuditHead {
    pub fn genesis(tenant: TenantId) -> Self {
        let link = Hasher::new("annals.audit-genesis.1").fixed(tenant.0.as_bytes()).finish();
        Self { number: 0, at: Timestamp::MIN, link, broken_at: None, mac: Mac::default() }
    }

    pub fn facts(&self, tenant: TenantId) -> Hash {
        Hasher::new("annals.audit-head.1")
            .fixed(tenant.0.as_bytes())
            .integer(self.number as u64)
            .time(self.at)
            .fixed(&self.link.0)
            .integer(self.broken_at.unwrap_or(0) as u64)
            .finish()
    }
}

/// Records an act that writes nothing else: a read, or a refused attempt.
pub async fn record_alone(db: &TenantDb, event: AuditEvent) -> Result<()> {
    let mut tx = db.begin(Mode::Write).await?;
    record(&mut tx, event).await?;
    tx.commit().await
}

/// Gives a new tenant its empty chain.
pub(crate) async fn start_log(tx: &mut Tx) -> Result<()> {
    save_head(tx, &AuditHead::genesis(tx.tenant)).await
}

/// Locks the tenant's log until the commit, so it comes after every other lock, and late.
pub(crate) async fn record(tx: &mut Tx, mut event: AuditEvent) -> Result<()> {
    let doc_key = match &event.doc {
        Some(id) => doc_key(tx, id).await?,
        None => None,
    };
    if let Some(user) = tx.user.clone() {
        if let Some(doc) = doc_key.filter(|_| event.refusal.is_none()) {
            names::keep(tx, DocKey(doc), &user).await?;
        }
        event.user = Some(user);
    }
    let user_clue = match &event.user {
        Some(id) => Some(names::clue_to(tx, id).await?),
        None => None,
    };
    let mut head = lock_head(tx).await?;
    let record = AuditRecord {
        number: head.number + 1,
        at: world::now().max(head.at),
        actor: tx.principal.to_string(),
        action: event.action.to_string(),
        refusal: event.refusal.map(str::to_owned),
        doc_key,
        doc_hash: event.doc.map(|id| tx.hash_of(Subject::Document(&id))),
        user_hash: event.user.map(|id| tx.hash_of(Subject::User(&id))),
        user_clue,
        details: Value::Object(event.details).to_string(),
    };
    head.link = record.link(link_key(tx), head.link);
    (head.number, head.at) = (record.number, record.at);
    sqlx::query(
        "INSERT INTO annals.audit (
             tenant_id, number, at, actor, action, refusal, doc_key, doc_hash, user_hash,
             user_clue, details, link
         )
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
    )
    .bind(tx.tenant)
    .bind(record.number)
    .bind(record.at)
    .bind(record.actor)
    .bind(record.action)
    .bind(record.refusal)
    .bind(record.doc_key)
    .bind(record.doc_hash)
    .bind(record.user_hash)
    .bind(record.user_clue)
    .bind(record.details)
    .bind(head.link)
    .execute(tx.sql())
    .await?;
    save_head(tx, &head).await
}

pub(super) fn link_key(tx: &Tx) -> Hash {
    tx.keyring.audit_key(tx.tenant)
}

pub(super) fn authentic_head(tx: &Tx, row: &PgRow) -> Option<AuditHead> {
    let head = AuditHead::from_row(row).ok()?;
    tx.keyring.verifies(head.facts(tx.tenant), &head.mac).then_some(head)
}

async fn doc_key(tx: &mut Tx, id: &annals_model::DocId) -> Result<Option<i64>> {
    let query = "SELECT doc_key FROM annals.documents WHERE tenant_id = $1 AND id = $2";
    Ok(sqlx::query_scalar(query).bind(tx.tenant).bind(id).fetch_optional(tx.sql()).await?)
}

pub(super) async fn lock_head(tx: &mut Tx) -> Result<AuditHead> {
    let head = sqlx::query("SELECT number, at, link, broken_at, mac FROM annals.audit_heads WHERE tenant_id = $1 FOR UPDATE")
        .bind(tx.tenant)
        .fetch_optional(tx.sql())
        .await?;
    let last: i64 = sqlx::query_scalar(
        "SELECT coalesce(max(number), 0) FROM annals.audit WHERE tenant_id = $1",
    )
    .bind(tx.tenant)
    .fetch_one(tx.sql())
    .await?;
    Ok(match head.and_then(|row| authentic_head(tx, &row)) {
        Some(head) if last <= head.number => head,
        _ => AuditHead { number: last, broken_at: Some(last + 1), ..AuditHead::genesis(tx.tenant) },
    })
}

async fn save_head(tx: &mut Tx, head: &AuditHead) -> Result<()> {
    sqlx::query(
        "INSERT INTO annals.audit_heads (tenant_id, number, at, link, broken_at, mac)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (tenant_id) DO UPDATE
         SET number = $2, at = $3, link = $4, broken_at = $5, mac = $6",
    )
    .bind(tx.tenant)
    .bind(head.number)
    .bind(head.at)
    .bind(head.link)
    .bind(head.broken_at)
    .bind(tx.keyring.mac(head.facts(tx.tenant)))
    .execute(tx.sql())
    .await?;
    Ok(())
}
