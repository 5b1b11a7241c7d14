//! Threads that were overwritten or deleted under a hold. People go on commenting, and the hold's
//! export still shows all that they said.

use annals_model::{
    CommentId, DocId, Json, Page, Thread, Timestamp, UserId, governance::KeptThread,
};

use super::coverage::doc_is_held;
use crate::{
    Result,
    postgres::{
        log::{DocKey, DocRow, examine, stored_thread},
        transaction::Tx,
    },
    world,
};

/// How many kept threads are read at once. Each may be 1 MiB.
const STEP: usize = 16;

impl Tx {
    /// As [`Tx::take_comment`], but a held document keeps the thread unless `successor` equals it.
    pub(in crate::postgres) async fn retire_comment(
        &mut self,
        row: &mut DocRow,
        id: &CommentId,
        successor: Option<&Thread>,
    ) -> Result<Option<Thread>> {
        // Asked first: this thread may be all that puts the document under its author's hold.
        let is_held = self.is_held(&row.doc.id).await?;
        let revision = row.comment_revision;
        let taken = self.take_comment(row, id).await?;
        let Some(thread) = taken.as_ref().filter(|taken| is_held && Some(*taken) != successor)
        else {
            return Ok(taken);
        };
        self.index_kept_commenters(row.key, thread).await?;
        sqlx::query(
            "INSERT INTO annals.kept_threads (
                 tenant_id, doc_key, revision, kept_at, is_deleted, comment_id, thread, is_indexed
             )
             VALUES ($1, $2, $3, $4, $5, $6, $7, true)",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(revision)
        .bind(world::now())
        .bind(successor.is_none())
        .bind(id)
        .bind(thread.json())
        .execute(self.sql())
        .await?;
        row.stored_bytes += thread.json().size() as i64;
        Ok(taken)
    }

    pub(in crate::postgres) async fn index_kept_commenters(
        &mut self,
        doc: DocKey,
        thread: &Thread,
    ) -> Result<()> {
        let commenters = examine(thread, Thread::commenters).await?;
        sqlx::query(
            "INSERT INTO annals.kept_commenters (tenant_id, doc_key, user_id)
             SELECT tenant_id, $2, user_id FROM annals.tenants, unnest($3::text[]) AS user_id
             WHERE tenant_id = $1
             ON CONFLICT DO NOTHING",
        )
        .bind(self.tenant)
        .bind(doc)
        .bind(commenters.keys().map(UserId::as_str).collect::<Vec<_>>())
        .execute(self.sql())
        .await?;
        Ok(())
    }

    /// The first few kept threads after the revision `after`, oldest first.
    pub(in crate::postgres) async fn kept_threads(
        &mut self,
        row: &DocRow,
        after: Option<u64>,
    ) -> Result<Page<KeptThread, u64>> {
        let rows: Vec<(i64, Timestamp, bool, CommentId, Json)> = sqlx::query_as(
            "SELECT revision, kept_at, is_deleted, comment_id, thread FROM annals.kept_threads
             WHERE tenant_id = $1 AND doc_key = $2 AND revision > $3
             ORDER BY revision
             LIMIT $4",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(after.map_or(-1, |revision| revision as i64))
        .bind(STEP as i64)
        .fetch_all(self.sql())
        .await?;
        let next = rows.get(STEP - 1).map(|(revision, ..)| *revision as u64);
        let kept = |(_, kept_at, deleted, id, json)| {
            Ok(KeptThread { kept_at, deleted, thread: stored_thread((id, json))? })
        };
        Ok(Page { items: rows.into_iter().map(kept).collect::<Result<_>>()?, next })
    }

    /// Deletes the kept threads that no hold covers, and counts them. It reads no document's MAC,
    /// so a corrupt one cannot stop a release.
    pub(super) async fn drop_unheld_threads(&mut self) -> Result<i64> {
        let unindexed: Vec<DocId> = sqlx::query_scalar(
            "SELECT id FROM annals.documents
             WHERE tenant_id = $1
               AND doc_key IN (SELECT doc_key FROM annals.kept_threads WHERE tenant_id = $1)
               AND doc_key IN (
                   SELECT doc_key FROM annals.comments WHERE tenant_id = $1 AND NOT is_indexed
                   UNION
                   SELECT doc_key FROM annals.kept_threads WHERE tenant_id = $1 AND NOT is_indexed
               )",
        )
        .bind(self.tenant)
        .fetch_all(self.sql())
        .await?;
        let mut held = Vec::new();
        for id in &unindexed {
            held.extend(self.is_held(id).await?.then_some(id.as_str()));
        }
        let (count, bytes): (i64, i64) = sqlx::query_as(concat!(
            "WITH unheld AS MATERIALIZED (
                 SELECT doc_key
                 FROM (SELECT DISTINCT doc_key FROM annals.kept_threads WHERE tenant_id = $1) AS kept
                 JOIN annals.documents AS doc USING (doc_key)
                 WHERE doc.tenant_id = $1 AND doc.id <> ALL($2) AND NOT ",
            doc_is_held!(),
            "), names AS (
                 DELETE FROM annals.kept_commenters
                 WHERE tenant_id = $1 AND doc_key IN (SELECT doc_key FROM unheld)
             ), threads AS (
                 DELETE FROM annals.kept_threads
                 WHERE tenant_id = $1 AND doc_key IN (SELECT doc_key FROM unheld)
                 RETURNING doc_key, length(thread) AS bytes
             ), freed AS (
                 UPDATE annals.documents AS doc
                 SET stored_bytes = stored_bytes - dropped.bytes
                 FROM (SELECT doc_key, sum(bytes) AS bytes FROM threads GROUP BY doc_key) AS dropped
                 WHERE doc.tenant_id = $1 AND doc.doc_key = dropped.doc_key
             )
             SELECT count(*), coalesce(sum(bytes), 0) FROM threads"
        ))
        .bind(self.tenant)
        .bind(held)
        .fetch_one(self.sql())
        .await?;
        self.growth.bytes -= bytes;
        Ok(count)
    }
}
