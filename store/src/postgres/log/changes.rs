//! Adding to the tenant's feed of changes.
//!
//! An append adds nothing. Its document stays in the table `unsealed` until it is sealed, and the feed
//! finds the new head there, or gets it from the sealing.

use annals_model::{
    CommentId, DocId, Seq, Timestamp, Uid, changes::EventType, governance::Subject,
};

use super::documents::DocRow;
use crate::{Result, postgres::db::Tx, world};

/// `seq` and `comment` say which version or thread it is about.
pub(crate) async fn note(
    tx: &mut Tx,
    row: &DocRow,
    event: EventType,
    seq: Option<Seq>,
    comment: Option<&CommentId>,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO annals.changes
             (tenant_id, doc_key, head_seq, seq, at, uid, is_update, type, comment_id)
         VALUES ($1, $2, $3, $4, $5, $6, false, $7, $8)",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(row.doc.head_seq)
    .bind(seq)
    .bind(world::now())
    .bind(row.doc.uid)
    .bind(event.to_string())
    .bind(comment)
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// Does nothing if the feed has this head already.
pub(crate) async fn note_update(tx: &mut Tx, row: &DocRow, at: Timestamp) -> Result<()> {
    move_to_the_end(tx, row, at, false).await
}

/// For content that has changed although the head may not have moved.
pub(crate) async fn note_rewrite(tx: &mut Tx, row: &DocRow) -> Result<()> {
    move_to_the_end(tx, row, world::now(), true).await
}

async fn move_to_the_end(tx: &mut Tx, row: &DocRow, at: Timestamp, always: bool) -> Result<()> {
    sqlx::query(
        "INSERT INTO annals.changes AS known (tenant_id, doc_key, head_seq, at, uid, is_update, type)
         VALUES ($1, $2, $3, $4, $5, true, 'document.updated')
         ON CONFLICT (tenant_id, doc_key) WHERE is_update DO UPDATE
         SET number = NULL, head_seq = excluded.head_seq, at = excluded.at
         WHERE known.head_seq < excluded.head_seq OR $6",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(row.doc.head_seq)
    .bind(at)
    .bind(row.doc.uid)
    .bind(always)
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// Comes before the document is deleted.
pub(crate) async fn note_erasure(tx: &mut Tx, id: &DocId) -> Result<()> {
    // Citus would turn an INSERT of this query into a COPY, which row-level security forbids.
    let query =
        "SELECT greatest(head_seq, 0), uid FROM annals.documents WHERE tenant_id = $1 AND id = $2";
    let found = sqlx::query_as::<_, (i64, Uid)>(query).bind(tx.tenant).bind(id);
    let Some((head_seq, uid)) = found.fetch_optional(tx.sql()).await? else { return Ok(()) };
    sqlx::query(
        "INSERT INTO annals.changes (tenant_id, head_seq, uid, at, is_update, type, subject)
         VALUES ($1, $2, $3, $4, false, 'document.erased', $5)",
    )
    .bind(tx.tenant)
    .bind(head_seq)
    .bind(uid)
    .bind(world::now())
    .bind(tx.hash_of(Subject::Document(id)))
    .execute(tx.sql())
    .await?;
    Ok(())
}
