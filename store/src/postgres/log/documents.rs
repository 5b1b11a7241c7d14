//! A document's own row: its head, its floor, and the MAC over both.

use super::changes;
use annals_model::{
    DocId, DocInfo, Page, PageRequest, Seq, TenantId, Timestamp,
    chain::{self, Hash, Hasher},
    changes::EventType,
};
use serde::{Deserialize, Serialize};
use sqlx::{FromRow, Row, postgres::PgRow};

use super::{Unheld, sealing, snapshots, tail::Tail};
use crate::{
    Error, Result,
    postgres::db::{
        Tx,
        keyring::{Keyring, Mac},
        locks,
        meters::Growth,
        removals::Cause,
    },
    storage::NewDoc,
};

/// Takes the locks of whatever destroys a part of a document: the tenant's, then its own.
pub(crate) async fn lock_for_deletion(tx: &mut Tx, id: &DocId) -> Result<Option<DocRow>> {
    locks::for_deletion(tx).await?;
    lock(tx, id).await
}

/// The columns that make a [`DocRow`].
macro_rules! doc_columns {
    () => {
        "doc_key, id, uid, format, created_at, updated_at, epoch, earliest_seq, floor_at, floor_link,
         head_seq, head_link, next_actor, tallied_seq, sealed_seq, tail_entries, tail, stored_bytes,
         comment_revision, mac"
    };
}

/// A query for [`DocRow`]s, from its `WHERE` on.
macro_rules! select_docs {
    ($($rest:expr),+) => {
        concat!("SELECT ", $crate::postgres::log::documents::doc_columns!(), " FROM annals.documents ", $($rest),+)
    };
}

pub(crate) use {doc_columns, select_docs};

/// Names a document in the other tables. A re-created id has a new one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, sqlx::Type,
)]
#[sqlx(transparent)]
pub(crate) struct DocKey(pub i64);

#[derive(Clone, Debug)]
pub(crate) struct DocRow {
    pub key: DocKey,
    pub doc: DocInfo,
    pub epoch: i64,
    pub floor_at: Option<Timestamp>,
    pub floor_link: Hash,
    pub head_link: Hash,
    pub next_actor: i32,
    pub tallied_seq: Seq,
    pub sealed_seq: Seq,
    pub tail: Tail,
    pub stored_bytes: i64,
    pub comment_revision: i64,
    pub mac: Mac,
    metered: Metered,
}

/// What the tenant's usage and the queue for sealing know of a document.
#[derive(Clone, Copy, Debug, FromRow)]
struct Metered {
    earliest_seq: Seq,
    head_seq: Seq,
    sealed_seq: Seq,
    stored_bytes: i64,
}

impl FromRow<'_, PgRow> for DocRow {
    fn from_row(row: &PgRow) -> sqlx::Result<Self> {
        Ok(Self {
            key: row.try_get("doc_key")?,
            doc: DocInfo {
                id: row.try_get("id")?,
                uid: row.try_get("uid")?,
                format: row.try_get("format")?,
                head_seq: row.try_get("head_seq")?,
                earliest_seq: row.try_get("earliest_seq")?,
                created_at: row.try_get("created_at")?,
                updated_at: row.try_get("updated_at")?,
            },
            epoch: row.try_get("epoch")?,
            floor_at: row.try_get("floor_at")?,
            floor_link: row.try_get("floor_link")?,
            head_link: row.try_get("head_link")?,
            next_actor: row.try_get("next_actor")?,
            tallied_seq: row.try_get("tallied_seq")?,
            sealed_seq: row.try_get("sealed_seq")?,
            tail: Tail::from_row(row)?,
            stored_bytes: row.try_get("stored_bytes")?,
            comment_revision: row.try_get("comment_revision")?,
            mac: row.try_get("mac")?,
            metered: Metered::from_row(row)?,
        })
    }
}

impl DocRow {
    /// The row of a new document, to make its MACs from. It has no key yet.
    pub(super) fn unstored(doc: DocInfo, link: Hash) -> Self {
        let seq = doc.head_seq;
        Self {
            key: DocKey::default(),
            doc,
            epoch: 0,
            floor_at: None,
            floor_link: link,
            head_link: link,
            next_actor: 0,
            tallied_seq: seq,
            sealed_seq: seq,
            tail: Tail::default(),
            stored_bytes: 0,
            comment_revision: 0,
            mac: Mac::default(),
            metered: Metered { earliest_seq: seq, head_seq: seq, sealed_seq: seq, stored_bytes: 0 },
        }
    }

    /// What has been added since the row was read or saved.
    pub fn unsaved_bytes(&self) -> i64 {
        self.stored_bytes - self.metered.stored_bytes
    }

    /// Adds to `growth` what has changed since the row was read or saved.
    fn meter(&mut self, growth: &mut Growth) {
        let DocInfo { earliest_seq, head_seq, .. } = self.doc;
        growth.bytes += self.unsaved_bytes();
        growth.entries_written += head_seq.since(self.metered.head_seq) as i64;
        growth.entries_dropped += earliest_seq.since(self.metered.earliest_seq) as i64;
        self.metered = Metered {
            earliest_seq,
            head_seq,
            sealed_seq: self.sealed_seq,
            stored_bytes: self.stored_bytes,
        };
    }

    pub fn facts(&self, tenant: TenantId) -> Hash {
        Hasher::new("annals.head.1")
            .fixed(tenant.0.as_bytes())
            .text(self.doc.id.as_str())
            .fixed(self.doc.uid.0.as_bytes())
            .text(self.doc.format.as_str())
            .time(self.doc.created_at)
            .time(self.doc.updated_at)
            .integer(self.epoch as u64)
            .integer(self.doc.earliest_seq.get())
            .time(self.floor_at.unwrap_or(Timestamp::MIN))
            .fixed(&self.floor_link.0)
            .integer(self.doc.head_seq.get())
            .fixed(&self.head_link.0)
            .finish()
    }

    /// Renews the MAC. The row must have passed [`DocRow::authentic`] before it was changed.
    pub fn authenticate(&mut self, tenant: TenantId, keyring: &Keyring) {
        self.mac = keyring.mac(self.facts(tenant));
    }

    /// Refuses a row that Annals did not write, so that a forgery is never extended or signed.
    pub fn authentic(self, tenant: TenantId, keyring: &Keyring) -> Result<Self> {
        if !keyring.verifies(self.facts(tenant), &self.mac) {
            return Err(Error::Corrupt("the document's head was changed outside Annals".into()));
        }
        Ok(self)
    }
}

/// For reading: the row may be forged.
pub(crate) async fn find(tx: &mut Tx, id: &DocId) -> Result<Option<DocRow>> {
    Ok(sqlx::query_as(select_docs!("WHERE tenant_id = $1 AND id = $2"))
        .bind(tx.tenant)
        .bind(id)
        .fetch_optional(tx.sql())
        .await?)
}

/// For changing: the row is authentic, and nobody else writes to the document until the commit.
pub(crate) async fn lock(tx: &mut Tx, id: &DocId) -> Result<Option<DocRow>> {
    let row = lock_unchecked(tx, id).await?;
    row.map(|row| row.authentic(tx.tenant, &tx.keyring)).transpose()
}

/// As [`lock`], by its key.
pub(super) async fn lock_by_key(tx: &mut Tx, doc: DocKey) -> Result<Option<DocRow>> {
    let row: Option<DocRow> =
        sqlx::query_as(select_docs!("WHERE tenant_id = $1 AND doc_key = $2 FOR NO KEY UPDATE"))
            .bind(tx.tenant)
            .bind(doc)
            .fetch_optional(tx.sql())
            .await?;
    row.map(|row| row.authentic(tx.tenant, &tx.keyring)).transpose()
}

/// As [`lock`], but the row may be forged, so it must not be saved.
pub(crate) async fn lock_unchecked(tx: &mut Tx, id: &DocId) -> Result<Option<DocRow>> {
    Ok(sqlx::query_as(select_docs!("WHERE tenant_id = $1 AND id = $2 FOR NO KEY UPDATE"))
        .bind(tx.tenant)
        .bind(id)
        .fetch_optional(tx.sql())
        .await?)
}

/// Creates a document with its first snapshot. `None` if the id is taken.
pub(crate) async fn insert(tx: &mut Tx, new: &NewDoc) -> Result<Option<DocRow>> {
    let doc = new.to_info();
    let row = sqlx::query_as(concat!(
        "INSERT INTO annals.documents (
             tenant_id, id, uid, format, created_at, updated_at,
             earliest_seq, head_seq, tallied_seq, sealed_seq, floor_link, head_link,
             epoch, next_actor, stored_bytes, comment_revision, mac
         )
         VALUES ($1, $2, $3, $4, $5, $5, $6, $6, $6, $6, $7, $7, 0, 0, 0, 0, '')
         ON CONFLICT (tenant_id, id) WHERE id IS NOT NULL DO NOTHING
         RETURNING ",
        doc_columns!()
    ))
    .bind(tx.tenant)
    .bind(&doc.id)
    .bind(doc.uid)
    .bind(&doc.format)
    .bind(doc.created_at)
    .bind(doc.head_seq)
    .bind(chain::genesis(doc.uid, &doc.format, &new.snapshot))
    .fetch_optional(tx.sql())
    .await?;
    let Some(mut row) = row else { return Ok(None) };
    tx.growth.documents += 1;
    changes::note(tx, &row, EventType::DocumentCreated, None, None).await?;
    snapshots::insert(tx, &mut row, vec![new.snapshot.clone()]).await?;
    save(tx, &mut row).await?;
    Ok(Some(row))
}

pub(crate) async fn save(tx: &mut Tx, row: &mut DocRow) -> Result<()> {
    row.authenticate(tx.tenant, &tx.keyring);
    let is_sealed = row.sealed_seq >= row.doc.head_seq;
    if is_sealed != (row.metered.sealed_seq >= row.metered.head_seq) {
        sealing::set_unsealed(tx, row.key, !is_sealed).await?;
        if is_sealed {
            changes::note_update(tx, row, row.doc.updated_at).await?;
        }
    }
    row.meter(&mut tx.growth);
    tx.note_change(&row.doc.id);
    sqlx::query(
        "UPDATE annals.documents
         SET epoch = $3, earliest_seq = $4, floor_link = $5, head_seq = $6, head_link = $7,
             updated_at = $8, next_actor = $9, tallied_seq = $10, stored_bytes = $11, mac = $12,
             floor_at = $13, comment_revision = $14, sealed_seq = $15, tail_entries = $16, tail = $17
         WHERE tenant_id = $1 AND doc_key = $2",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(row.epoch)
    .bind(row.doc.earliest_seq)
    .bind(row.floor_link)
    .bind(row.doc.head_seq)
    .bind(row.head_link)
    .bind(row.doc.updated_at)
    .bind(row.next_actor)
    .bind(row.tallied_seq)
    .bind(row.stored_bytes)
    .bind(&row.mac)
    .bind(row.floor_at)
    .bind(row.comment_revision)
    .bind(row.sealed_seq)
    .bind(row.tail.entries)
    .bind(&row.tail.blob)
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// Reads none of the document, so it works on a corrupt one.
pub(crate) async fn delete(tx: &mut Tx, id: &DocId, _: Unheld) -> Result<()> {
    tx.note_change(id);
    let deleted: Option<(DocKey, i64, i64)> = sqlx::query_as(
        "DELETE FROM annals.documents WHERE tenant_id = $1 AND id = $2
         RETURNING doc_key, head_seq - earliest_seq, stored_bytes",
    )
    .bind(tx.tenant)
    .bind(id)
    .fetch_optional(tx.sql())
    .await?;
    let Some((key, entries, bytes)) = deleted else { return Ok(()) };
    tx.growth.cause.get_or_insert(Cause::Erasure);
    tx.growth.documents -= 1;
    tx.growth.entries_dropped += entries;
    tx.growth.bytes -= bytes;
    // A statement of its own, so that it sees an append that the first one waited for.
    sqlx::query("DELETE FROM annals.segments WHERE tenant_id = $1 AND doc_key = $2")
        .bind(tx.tenant)
        .bind(key)
        .execute(tx.sql())
        .await?;
    Ok(())
}

pub(crate) async fn list(
    tx: &mut Tx,
    prefix: &str,
    page: PageRequest<DocId>,
) -> Result<Page<DocInfo, DocId>> {
    // No id holds a NUL, and PostgreSQL refuses to compare with one.
    if prefix.contains('\0') {
        return Ok(Page::empty());
    }
    // Ids with the prefix are neighbours, so the page is cut here rather than by a filter
    // that would scan the ids after them.
    let rows: Vec<DocRow> = sqlx::query_as(select_docs!(
        "WHERE tenant_id = $1 AND id >= $2 AND id > (SELECT coalesce($3, ''))
         ORDER BY id
         LIMIT $4"
    ))
    .bind(tx.tenant)
    .bind(prefix)
    .bind(page.after)
    .bind(page.limit as i64 + 1)
    .fetch_all(tx.sql())
    .await?;
    let docs = rows.into_iter().map(|row| row.doc);
    let docs = docs.take_while(|doc| doc.id.as_str().starts_with(prefix));
    Ok(Page::cut(docs, page.limit, |doc| doc.id.clone()))
}
