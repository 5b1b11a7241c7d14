//! Reading, locking, saving and deleting documents' own rows.

use std::collections::BTreeMap;

use annals_model::{DocId, DocInfo, Page, PageRequest, Seq, chain, changes::EventType};
use sqlx::{FromRow, Row};

pub(crate) use super::doc_row::{DocKey, DocRow};
use super::{Unheld, changes, cipher::Cipher, sealing, snapshots};
use crate::{
    Error, Result,
    postgres::db::{Tx, locks, removals::Cause},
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
         comment_revision, mac, data_key"
    };
}

/// A query for [`DocRow`]s, from its `WHERE` on.
macro_rules! select_docs {
    ($($rest:expr),+) => {
        concat!("SELECT ", $crate::postgres::log::documents::doc_columns!(), " FROM annals.documents ", $($rest),+)
    };
}

pub(crate) use {doc_columns, select_docs};

/// As [`DocRow::open`], with the keys of `tx`.
pub(crate) fn open(tx: &Tx, row: DocRow) -> Result<DocRow> {
    row.open(tx.tenant, &tx.keyring, &tx.data_keys)
}

/// For reading: the row is authentic.
pub(crate) async fn find(tx: &mut Tx, id: &DocId) -> Result<Option<DocRow>> {
    find_unchecked(tx, id).await?.map(|row| open(tx, row)).transpose()
}

/// As [`find`], but the row is not opened.
pub(crate) async fn find_unchecked(tx: &mut Tx, id: &DocId) -> Result<Option<DocRow>> {
    Ok(sqlx::query_as(select_docs!("WHERE tenant_id = $1 AND id = $2"))
        .bind(tx.tenant)
        .bind(id)
        .fetch_optional(tx.sql())
        .await?)
}

/// For changing: the row is authentic, and nobody else writes to the document until the commit.
pub(crate) async fn lock(tx: &mut Tx, id: &DocId) -> Result<Option<DocRow>> {
    let row = lock_unchecked(tx, id).await?;
    row.map(|row| open(tx, row)).transpose()
}

/// As [`lock`], by its key.
pub(super) async fn lock_by_key(tx: &mut Tx, doc: DocKey) -> Result<Option<DocRow>> {
    let row: Option<DocRow> =
        sqlx::query_as(select_docs!("WHERE tenant_id = $1 AND doc_key = $2 FOR NO KEY UPDATE"))
            .bind(tx.tenant)
            .bind(doc)
            .fetch_optional(tx.sql())
            .await?;
    row.map(|row| open(tx, row)).transpose()
}

/// As [`lock`], but the row is not opened, so it cannot be saved.
pub(crate) async fn lock_unchecked(tx: &mut Tx, id: &DocId) -> Result<Option<DocRow>> {
    Ok(sqlx::query_as(select_docs!("WHERE tenant_id = $1 AND id = $2 FOR NO KEY UPDATE"))
        .bind(tx.tenant)
        .bind(id)
        .fetch_optional(tx.sql())
        .await?)
}

/// For showing threads, even where the head is damaged.
pub(crate) async fn ciphers(
    tx: &mut Tx,
    docs: impl Iterator<Item = DocKey>,
) -> Result<BTreeMap<DocKey, Cipher>> {
    read_ciphers(tx, docs, false).await
}

/// These also open the plain threads of a damaged head of release 0.1.0, which an erasure would
/// otherwise miss or delete whole. Nothing vouches for those, so they must not be shown or encrypted.
pub(crate) async fn ciphers_for_erasure(
    tx: &mut Tx,
    docs: impl Iterator<Item = DocKey>,
) -> Result<BTreeMap<DocKey, Cipher>> {
    read_ciphers(tx, docs, true).await
}

async fn read_ciphers(
    tx: &mut Tx,
    docs: impl Iterator<Item = DocKey>,
    damaged_takes_plain: bool,
) -> Result<BTreeMap<DocKey, Cipher>> {
    let rows = sqlx::query(select_docs!("WHERE tenant_id = $1 AND doc_key = ANY($2)"))
        .bind(tx.tenant)
        .bind(Vec::from_iter(docs.map(|doc| doc.0)))
        .fetch_all(tx.sql())
        .await?;
    let mut ciphers = BTreeMap::new();
    for stored in rows {
        let authentic = match DocRow::from_row(&stored) {
            Ok(row) => row.authentic_cipher(tx.tenant, &tx.keyring, &tx.data_keys)?,
            Err(_) => None,
        };
        let doc = (&stored.try_get("id")?, stored.try_get("uid")?);
        let cipher = authentic.unwrap_or_else(|| {
            Cipher::new(tx.data_keys.clone(), tx.tenant, doc, damaged_takes_plain)
        });
        ciphers.insert(stored.try_get("doc_key")?, cipher);
    }
    Ok(ciphers)
}

/// As [`ciphers_for_erasure`], for one document.
pub(crate) async fn cipher_for_erasure(tx: &mut Tx, doc: DocKey) -> Result<Cipher> {
    ciphers_for_erasure(tx, [doc].into_iter()).await?.remove(&doc).ok_or(Error::DocNotFound)
}

/// Creates a document with its first snapshot. `None` if the id is taken.
pub(crate) async fn insert(tx: &mut Tx, new: &NewDoc) -> Result<Option<DocRow>> {
    let doc = new.to_info();
    let link = chain::genesis(doc.uid, &doc.format, &new.snapshot);
    let mut row = DocRow::unstored(doc, link, tx.tenant, &tx.keyring, tx.data_keys.clone())?;
    let key = sqlx::query_scalar(
        "INSERT INTO annals.documents (
             tenant_id, id, uid, format, created_at, updated_at,
             earliest_seq, head_seq, tallied_seq, sealed_seq, floor_link, head_link,
             epoch, next_actor, stored_bytes, comment_revision, mac, data_key
         )
         VALUES ($1, $2, $3, $4, $5, $5, $6, $6, $6, $6, $7, $7, 0, 0, 0, 0, $8, $9)
         ON CONFLICT (tenant_id, id) WHERE id IS NOT NULL DO NOTHING
         RETURNING doc_key",
    )
    .bind(tx.tenant)
    .bind(&row.doc.id)
    .bind(row.doc.uid)
    .bind(&row.doc.format)
    .bind(row.doc.created_at)
    .bind(row.doc.head_seq)
    .bind(&row.stored_head_link)
    .bind(&row.mac)
    .bind(row.data_key)
    .fetch_optional(tx.sql())
    .await?;
    let Some(key) = key else { return Ok(None) };
    row.key = key;
    tx.growth.documents += 1;
    changes::note(tx, &row, EventType::DocumentCreated, None, None).await?;
    snapshots::insert(tx, &mut row, vec![new.snapshot.clone()]).await?;
    save(tx, &mut row).await?;
    Ok(Some(row))
}

pub(crate) async fn save(tx: &mut Tx, row: &mut DocRow) -> Result<()> {
    row.authenticate(tx.tenant, &tx.keyring)?;
    let is_sealed = row.sealed_seq >= row.doc.head_seq;
    if is_sealed != row.was_sealed() {
        sealing::set_unsealed(tx, row.key, !is_sealed).await?;
        if is_sealed {
            changes::note_update(tx, row, row.doc.updated_at).await?;
        }
    }
    if row.has_another_past() {
        super::replay_cache::clear_from(tx, row.key, Seq::ZERO).await?;
    }
    row.meter(&mut tx.growth);
    tx.note_change(&row.doc.id);
    sqlx::query(
        "UPDATE annals.documents
         SET epoch = $3, earliest_seq = $4, floor_link = $5, head_seq = $6, head_link = $7,
             updated_at = $8, next_actor = $9, tallied_seq = $10, stored_bytes = $11, mac = $12,
             floor_at = $13, comment_revision = $14, sealed_seq = $15, tail_entries = $16, tail = $17,
             data_key = $18
         WHERE tenant_id = $1 AND doc_key = $2",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(row.epoch)
    .bind(row.doc.earliest_seq)
    .bind(&row.stored_floor_link)
    .bind(row.doc.head_seq)
    .bind(&row.stored_head_link)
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
    .bind(row.data_key)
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
