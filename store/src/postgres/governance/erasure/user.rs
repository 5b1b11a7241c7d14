//! Taking a user out of one document after another.

use std::collections::BTreeSet;

use annals_model::{
    Budget, DocId, Seq, Timestamp, Uid, UserId,
    changes::EventType,
    governance::{CommentFate, ErasureCounts},
};

use super::threads;
use crate::{
    Error, Result,
    postgres::{
        db::Tx,
        governance::holds,
        log::{
            actors::ActorNo,
            anonymize, changes,
            documents::{self, DocKey, DocRow},
            replay_cache, segments, tally,
        },
    },
    world,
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
    /// The times that the erased messages bore, and those of entries and versions dated in the future.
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
        removed.times = unless_corrupt(future_times(tx, row, who.user).await)?.unwrap_or_default();
    }
    let entries = anonymize::actors(tx, (doc, uid), who.user, who.until, i32::MIN, unheld).await?;
    let (mut after, mut freed) = (None, 0);
    while let Some(change) = threads::next_change(tx, doc, who, after).await? {
        threads::rewrite(tx, doc, &change).await?;
        if let Some(row) = &row {
            let is_left = change.rest.is_some();
            let event = if is_left { EventType::CommentSaved } else { EventType::CommentDeleted };
            changes::note(tx, row, event, None, Some(&change.id)).await?;
        }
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

/// An import can bring in such times. It comes after the tally.
async fn future_times(tx: &mut Tx, row: &DocRow, user: &UserId) -> Result<Vec<Timestamp>> {
    let now = world::now();
    let versions = sqlx::query_scalar(
        "SELECT created_at FROM annals.versions JOIN annals.actors USING (tenant_id, doc_key, actor)
         WHERE tenant_id = $1 AND doc_key = $2 AND user_id = $3 AND created_at > $4",
    );
    let versions = versions.bind(tx.tenant).bind(row.key).bind(user).bind(now);
    let mut times: Vec<Timestamp> = versions.fetch_all(tx.sql()).await?;
    let writers = sqlx::query_scalar(
        "SELECT actor FROM annals.actors
         WHERE tenant_id = $1 AND doc_key = $2 AND user_id = $3 AND last_at > $4",
    );
    let writers = writers.bind(tx.tenant).bind(row.key).bind(user).bind(now);
    let writers: BTreeSet<ActorNo> = writers.fetch_all(tx.sql()).await?.into_iter().collect();
    if writers.is_empty() {
        return Ok(times);
    }
    let mut after = segments::last_written_by(tx, row, now).await?;
    while after < row.doc.head_seq {
        let page = segments::records(tx, row, (after, row.doc.head_seq), Budget::REPLY).await?;
        after = after.plus(page.len() as u64);
        times.extend(page.iter().filter(|it| writers.contains(&it.actor)).map(|it| it.at));
        times.dedup();
    }
    Ok(times)
}

/// For work that finds corruption by itself, so that the transaction is still good.
pub(super) fn unless_corrupt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Corrupt(_)) => Ok(None),
        result => result.map(Some),
    }
}
