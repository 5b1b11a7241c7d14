//! Indexing the threads that release 0.1.0 stored, and finishing the erasures that missed them.

use std::{collections::BTreeSet, time::Duration};

use annals_model::{
    CommentId, DocId, Json, ReceiptId, Thread, Timestamp, UserId,
    governance::{Action, CommentFate, Principal, Subject},
};

use super::user::Departure;
use crate::{
    Result,
    postgres::{
        Event, PostgresStorage,
        jobs::{Job, Next},
        log::{DocKey, examine},
        transaction::{Mode, Tx},
    },
};

const DOCUMENTS_PER_JOB_STEP: usize = 100;

pub(in crate::postgres) async fn job_step(storage: &PostgresStorage) -> Result<Next> {
    for _ in 0..DOCUMENTS_PER_JOB_STEP {
        if !next_document(storage).await? {
            return Ok(Next::Done);
        }
    }
    Ok(Next::After(Duration::ZERO, Job::ThreadIndex))
}

/// Comes before whatever must find every thread of a person. As a rule there is nothing to do.
pub(in crate::postgres) async fn finish(storage: &PostgresStorage) -> Result<()> {
    while next_document(storage).await? {}
    Ok(())
}

/// A document goes in one transaction, since any of its threads may put it under a hold.
async fn next_document(storage: &PostgresStorage) -> Result<bool> {
    let mut tx = storage.begin(Mode::Write).await?;
    let doc: Option<DocKey> = sqlx::query_scalar(
        "SELECT least(
             (SELECT min(doc_key) FROM annals.comments WHERE tenant_id = $1 AND NOT is_indexed),
             (SELECT min(doc_key) FROM annals.kept_threads WHERE tenant_id = $1 AND NOT is_indexed)
         )",
    )
    .bind(tx.tenant)
    .fetch_one(tx.sql())
    .await?;
    let Some(doc) = doc else { return tx.commit().await.map(|()| false) };
    tx.principal = Principal::System;
    tx.lock_tenant_for_deletion().await?;
    let lock =
        "SELECT id FROM annals.documents WHERE tenant_id = $1 AND doc_key = $2 FOR NO KEY UPDATE";
    let id: Option<DocId> =
        sqlx::query_scalar(lock).bind(tx.tenant).bind(doc).fetch_optional(tx.sql()).await?;
    let Some(id) = id else { return Ok(true) };

    index_kept_threads(&mut tx, doc).await?;
    for user in index_threads(&mut tx, doc).await? {
        for (receipt_id, until, deletes) in erasures_of(&mut tx, &user).await? {
            let fate = if deletes { CommentFate::Delete } else { CommentFate::Anonymize };
            let counts = tx.remove_user(doc, Departure { user: &user, fate, until }).await?.counts;
            if counts.documents > 0 {
                let event = Event::new(Action::ErasureReplay).detail("receiptId", receipt_id);
                tx.audit(event.doc(&id).user(&user).detail("counts", counts)).await?;
            }
        }
    }
    tx.commit().await.map(|()| true)
}

/// A damaged one stays as it is.
fn readable((id, bytes): &(CommentId, Vec<u8>)) -> Option<Thread> {
    Thread::new(id.clone(), Json::parse(str::from_utf8(bytes).ok()?).ok()?).ok()
}

/// Returns the people in them.
async fn index_threads(tx: &mut Tx, doc: DocKey) -> Result<BTreeSet<UserId>> {
    let mut people = BTreeSet::new();
    loop {
        let next = sqlx::query_as(
            "UPDATE annals.comments SET is_indexed = true
             WHERE tenant_id = $1 AND doc_key = $2 AND id = (
                 SELECT min(id) FROM annals.comments WHERE tenant_id = $1 AND doc_key = $2 AND NOT is_indexed
             )
             RETURNING id, thread",
        );
        let Some(stored) = next.bind(tx.tenant).bind(doc).fetch_optional(tx.sql()).await? else {
            return Ok(people);
        };
        let Some(thread) = readable(&stored) else { continue };
        let delete = "DELETE FROM annals.commenters WHERE tenant_id = $1 AND doc_key = $2 AND comment_id = $3";
        sqlx::query(delete).bind(tx.tenant).bind(doc).bind(thread.id()).execute(tx.sql()).await?;
        let update = "UPDATE annals.comments SET is_resolved = $4 WHERE tenant_id = $1 AND doc_key = $2 AND id = $3";
        let is_closed = examine(&thread, Thread::is_closed).await?;
        sqlx::query(update)
            .bind(tx.tenant)
            .bind(doc)
            .bind(thread.id())
            .bind(is_closed)
            .execute(tx.sql())
            .await?;
        people.extend(tx.index_commenters(doc, &thread).await?);
    }
}

async fn index_kept_threads(tx: &mut Tx, doc: DocKey) -> Result<()> {
    loop {
        let next = sqlx::query_as(
            "UPDATE annals.kept_threads SET is_indexed = true
             WHERE tenant_id = $1 AND doc_key = $2 AND revision = (
                 SELECT min(revision) FROM annals.kept_threads WHERE tenant_id = $1 AND doc_key = $2 AND NOT is_indexed
             )
             RETURNING comment_id, thread",
        );
        let Some(stored) = next.bind(tx.tenant).bind(doc).fetch_optional(tx.sql()).await? else {
            return Ok(());
        };
        if let Some(thread) = readable(&stored) {
            tx.index_kept_commenters(doc, &thread).await?;
        }
    }
}

/// Those that have their receipts: its id, its time and whether it deletes messages.
async fn erasures_of(tx: &mut Tx, user: &UserId) -> Result<Vec<(ReceiptId, Timestamp, bool)>> {
    Ok(sqlx::query_as(
        "SELECT receipt_id, erased_at, deletes_messages FROM annals.erased_users
         WHERE tenant_id = $1 AND subject = $2 AND progress IS NULL
         ORDER BY erased_at",
    )
    .bind(tx.tenant)
    .bind(tx.hash_of(Subject::User(user)))
    .fetch_all(tx.sql())
    .await?)
}
