//! Extending the audit log's chain.

use annals_model::{
    TenantId, Timestamp,
    chain::{Hash, Hasher},
    governance::{Subject, SubjectHash},
};
use serde_json::Value;
use sqlx::{FromRow, postgres::PgRow};

use super::Event;
use crate::{
    Result,
    postgres::{
        PostgresStorage,
        keyring::Mac,
        transaction::{Mode, Tx},
    },
    world,
};

/// A row, less its link. It is text as stored, so that a forged row can still be read and located.
#[derive(Debug, sqlx::FromRow)]
pub(super) struct Record {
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

impl Record {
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
pub(super) struct Head {
    pub number: i64,
    pub at: Timestamp,
    pub link: Hash,
    /// The first row written after a forged head was found. Refusing to write instead would let
    /// a forger stop every revocation and erasure.
    pub broken_at: Option<i64>,
    pub mac: Mac,
}

impl Head {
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

impl PostgresStorage {
    /// Records an act that writes nothing else: a read, or a refused attempt.
    pub async fn audit(&self, event: Event) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        tx.audit(event).await?;
        tx.commit().await
    }
}

impl Tx {
    /// Gives a new tenant its empty chain.
    pub(in crate::postgres) async fn start_audit_log(&mut self) -> Result<()> {
        self.save_audit_head(&Head::genesis(self.tenant)).await
    }

    /// Locks the tenant's log until the commit, so it comes after every other lock, and late.
    pub(in crate::postgres) async fn audit(&mut self, event: Event) -> Result<()> {
        let doc_key = match &event.doc {
            Some(id) => self.doc_key(id).await?,
            None => None,
        };
        let user_clue = match &event.user {
            Some(id) => Some(self.clue_to(id).await?),
            None => None,
        };
        let mut head = self.lock_audit_head().await?;
        let record = Record {
            number: head.number + 1,
            at: world::now().max(head.at),
            actor: self.principal.to_string(),
            action: event.action.to_string(),
            refusal: event.refusal.map(str::to_owned),
            doc_key,
            doc_hash: event.doc.map(|id| self.hash_of(Subject::Document(&id))),
            user_hash: event.user.map(|id| self.hash_of(Subject::User(&id))),
            user_clue,
            details: Value::Object(event.details).to_string(),
        };
        head.link = record.link(self.audit_key(), head.link);
        (head.number, head.at) = (record.number, record.at);
        sqlx::query(
            "INSERT INTO annals.audit (
                 tenant_id, number, at, actor, action, refusal, doc_key, doc_hash, user_hash,
                 user_clue, details, link
             )
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
        )
        .bind(self.tenant)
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
        .execute(self.sql())
        .await?;
        self.save_audit_head(&head).await
    }

    pub(super) fn audit_key(&self) -> Hash {
        self.keyring.audit_key(self.tenant)
    }

    pub(super) fn authentic_head(&self, row: &PgRow) -> Option<Head> {
        let head = Head::from_row(row).ok()?;
        self.keyring.verifies(head.facts(self.tenant), &head.mac).then_some(head)
    }

    async fn doc_key(&mut self, id: &annals_model::DocId) -> Result<Option<i64>> {
        let query = "SELECT doc_key FROM annals.documents WHERE tenant_id = $1 AND id = $2";
        Ok(sqlx::query_scalar(query).bind(self.tenant).bind(id).fetch_optional(self.sql()).await?)
    }

    pub(super) async fn lock_audit_head(&mut self) -> Result<Head> {
        let head = sqlx::query("SELECT * FROM annals.audit_heads WHERE tenant_id = $1 FOR UPDATE")
            .bind(self.tenant)
            .fetch_optional(self.sql())
            .await?;
        let last: i64 = sqlx::query_scalar(
            "SELECT coalesce(max(number), 0) FROM annals.audit WHERE tenant_id = $1",
        )
        .bind(self.tenant)
        .fetch_one(self.sql())
        .await?;
        Ok(match head.and_then(|row| self.authentic_head(&row)) {
            Some(head) if last <= head.number => head,
            _ => Head { number: last, broken_at: Some(last + 1), ..Head::genesis(self.tenant) },
        })
    }

    async fn save_audit_head(&mut self, head: &Head) -> Result<()> {
        sqlx::query(
            "INSERT INTO annals.audit_heads (tenant_id, number, at, link, broken_at, mac)
             VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (tenant_id) DO UPDATE
             SET number = $2, at = $3, link = $4, broken_at = $5, mac = $6",
        )
        .bind(self.tenant)
        .bind(head.number)
        .bind(head.at)
        .bind(head.link)
        .bind(head.broken_at)
        .bind(self.keyring.mac(head.facts(self.tenant)))
        .execute(self.sql())
        .await?;
        Ok(())
    }
}
