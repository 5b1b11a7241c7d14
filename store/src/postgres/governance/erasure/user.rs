//! Taking a user out of one document after another.

use annals_model::{
    DocId, Seq, Timestamp, Uid, UserId,
    governance::{CommentFate, ErasureCounts},
};

use super::threads;
use crate::{
    Error, Result,
    postgres::{
        db::Tx,
        governance::holds,
        log::{
            anonymize,
            documents::{self, DocKey},
            replay_cache, tally,
        },
    },
};

/// Whom to erase, and how.
#[derive(Clone, Copy)]
pub(super) struct UserErasure<'a> {
    pub user: &'a UserId,
    pub fate: CommentFate,
    /// What they wrote later stays theirs.
    pub until: Timestamp,
}

impl<'a> UserErasure<'a> {
    pub fn of_everything(user: &'a UserId, fate: CommentFate) -> Self {
        Self { user, fate, until: Timestamp::MAX }
    }
}

/// What erasing a user did to one document.
#[derive(Default)]
pub(super) struct UserRemoval {
    pub counts: ErasureCounts,
    /// The times that the erased messages bore.
    pub times: Vec<Timestamp>,
}

/// The first document after `after` that names the user.
pub(super) async fn next_doc_of(
    tx: &mut Tx,
    user: &UserId,
    after: Option<DocKey>,
) -> Result<Option<DocKey>> {
    Ok(sqlx::query_scalar(
        "SELECT least(
             (SELECT min(doc_key) FROM annals.actors
              WHERE tenant_id = $1 AND user_id = $2 AND doc_key > $3),
             (SELECT min(doc_key) FROM annals.commenters
              WHERE tenant_id = $1 AND user_id = $2 AND doc_key > $3),
             (SELECT min(doc_key) FROM annals.kept_commenters
              WHERE tenant_id = $1 AND user_id = $2 AND doc_key > $3)
         )",
    )
    .bind(tx.tenant)
    .bind(user)
    .bind(after.unwrap_or_default())
    .fetch_one(tx.sql())
    .await?)
}

/// Comes after `locks::for_deletion`. A held document is only counted.
///
/// A corrupt document loses the name all the same. Its row is then left as it is, since saving
/// it would bless a forgery, and entries that cannot be read go uncounted.
pub(super) async fn remove_user(
    tx: &mut Tx,
    doc: DocKey,
    who: UserErasure<'_>,
) -> Result<UserRemoval> {
    let locked: Option<(DocId, Uid)> = sqlx::query_as(
        "SELECT id, uid FROM annals.documents
         WHERE tenant_id = $1 AND doc_key = $2
         FOR NO KEY UPDATE",
    )
    .bind(tx.tenant)
    .bind(doc)
    .fetch_optional(tx.sql())
    .await?;
    let mut removed = UserRemoval::default();
    let Some((id, uid)) = locked else { return Ok(removed) };
    let Some(unheld) = holds::allow_deletion(tx, &id).await? else {
        removed.counts.held = 1;
        return Ok(removed);
    };
    let mut row = unless_corrupt(documents::lock(tx, &id).await)?.flatten();
    if let Some(row) = &mut row {
        unless_corrupt(tally::through_head(tx, row).await)?;
    }
    let entries = anonymize::actors(tx, (doc, uid), who.user, who.until, i32::MIN, unheld).await?;
    let (mut after, mut freed) = (None, 0);
    while let Some(change) = threads::next_change(tx, doc, who, after).await? {
        threads::rewrite(tx, doc, &change).await?;
        removed.counts += change.counts;
        removed.times.extend(change.times);
        freed += change.freed;
        after = Some(change.id);
    }
    let counts = &mut removed.counts;
    counts.entries = entries.unwrap_or(0);
    counts.documents = u64::from(entries.is_some() || counts.comments > 0);
    if let Some(row) = &mut row {
        // Every node then reads the actors again, so the user's next entry makes a new one.
        row.epoch += i64::from(entries.is_some());
        row.comment_revision += counts.comments as i64;
        row.stored_bytes -= freed;
        documents::save(tx, row).await?;
    } else {
        replay_cache::clear_from(tx, doc, Seq::ZERO).await?;
    }
    Ok(removed)
}

/// For work that finds corruption by itself, so that the transaction is still good.
pub(super) fn unless_corrupt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Corrupt(_)) => Ok(None),
        result => result.map(Some),
    }
}
