//! Taking a user out of a document's stored threads.

use std::cell::RefCell;

use annals_model::{
    CommentId, Thread, Timestamp, UserId,
    governance::{CommentFate, ErasureCounts},
};

use super::user::UserErasure;
use crate::{
    Result,
    postgres::{
        db::Tx,
        log::{
            cipher::{Part, is_encrypted},
            comments::{self, examine},
            documents::{self, DocKey},
        },
    },
    room::work,
};

/// `thread` without the chosen messages or their authors. `None` if nothing is left of it.
///
/// A message that bears no time is taken to be as old as its thread.
pub(super) fn redact(
    thread: &Thread,
    fate: CommentFate,
    is_chosen: impl Fn(&UserId, Timestamp) -> bool,
) -> Option<Thread> {
    let is_chosen = |user: &UserId, time: Option<Timestamp>| {
        is_chosen(user, time.unwrap_or(thread.key().created_at))
    };
    match fate {
        CommentFate::Anonymize => Some(thread.without_authors(is_chosen)),
        CommentFate::Delete => thread.without_messages(is_chosen),
    }
}

#[derive(sqlx::FromRow)]
struct StoredThread {
    id: CommentId,
    thread: Vec<u8>,
    saved_at: Timestamp,
    is_indexed: bool,
    /// The user's, if the index names them.
    messages: Option<i32>,
    /// `None` until `thread` is decrypted, and for one that is damaged.
    #[sqlx(skip)]
    read: Option<Thread>,
}

impl StoredThread {
    /// An index that is out of date is put right from the thread, if that can be read.
    fn recount(&mut self, user: &UserId) {
        if !self.is_indexed
            && let Some(thread) = &self.read
        {
            self.messages = thread.commenters().get(user).map(|count| *count as i32);
        }
    }

    /// What stays, and the times of what does not. An unreadable thread can only go as a whole.
    fn without(&self, who: UserErasure) -> (Option<Thread>, Vec<Timestamp>) {
        let times = RefCell::new(Vec::new());
        let rest = self.read.as_ref().and_then(|thread| {
            redact(thread, who.fate, |user, time| {
                // A message that was stored by then is covered, whatever its editor's clock said.
                let is_chosen = user == who.user && time.min(self.saved_at) <= who.until;
                times.borrow_mut().extend(is_chosen.then_some(time));
                is_chosen
            })
        });
        (rest, times.into_inner())
    }
}

/// What erasing a user does to one thread.
pub(super) struct ThreadChange {
    pub id: CommentId,
    /// What is left of it, also as it is to be stored.
    pub rest: Option<(Thread, Vec<u8>)>,
    pub counts: ErasureCounts,
    /// The times that the erased messages bore.
    pub times: Vec<Timestamp>,
    /// In bytes.
    pub freed: i64,
}

/// The change to the first thread after `after` that has one. It only reads.
pub(super) async fn next_change(
    tx: &mut Tx,
    doc: DocKey,
    who: UserErasure<'_>,
    mut after: Option<CommentId>,
) -> Result<Option<ThreadChange>> {
    while let Some(mut stored) = next_thread_of(tx, doc, who.user, after).await? {
        let (user, UserErasure { fate, until, .. }) = (who.user.clone(), who);
        let (cipher, bytes) = (documents::cipher_for_erasure(tx, doc).await?, stored.thread.len());
        let blob = std::mem::take(&mut stored.thread);
        let was_encrypted = is_encrypted(&blob);
        stored.read = comments::readable(&cipher, Part::Thread(&stored.id), &stored.id, blob)?;
        let ((rest, times), stored) = work::blocking(move || {
            stored.recount(&user);
            (stored.without(UserErasure { user: &user, fate, until }), stored)
        })
        .await?;
        let Some(messages) = stored.messages.filter(|_| rest.is_none() || !times.is_empty()) else {
            after = Some(stored.id);
            continue;
        };
        let left = match &rest {
            Some(rest) => examine(rest, Thread::commenters).await?.remove(who.user),
            None => None,
        };
        let messages = (messages as u64).saturating_sub(left.unwrap_or(0).into());
        let counts = ErasureCounts { comments: 1, messages, ..ErasureCounts::default() };
        // A plain one is left to the job that encrypts, which first checks the head.
        let store = |rest: &Thread| match was_encrypted {
            true => comments::encrypt(&cipher, rest),
            false => Ok(rest.json().as_str().into()),
        };
        let rest = rest.map(|rest| store(&rest).map(|blob| (rest, blob))).transpose()?;
        let freed = bytes as i64 - rest.as_ref().map_or(0, |(_, blob)| blob.len() as i64);
        return Ok(Some(ThreadChange { id: stored.id, rest, counts, times, freed }));
    }
    Ok(None)
}

/// The next that names the user, or may do so because it is not indexed.
async fn next_thread_of(
    tx: &mut Tx,
    doc: DocKey,
    user: &UserId,
    after: Option<CommentId>,
) -> Result<Option<StoredThread>> {
    Ok(sqlx::query_as(
        "SELECT id, thread, saved_at, is_indexed, (
             SELECT messages FROM annals.commenters
             WHERE tenant_id = $1 AND doc_key = $2 AND comment_id = stored.id AND user_id = $3
         )
         FROM annals.comments AS stored
         WHERE tenant_id = $1 AND doc_key = $2 AND id = least(
             (SELECT comment_id FROM annals.commenters
              WHERE tenant_id = $1 AND doc_key = $2 AND user_id = $3
                AND comment_id > (SELECT coalesce($4, ''))
              ORDER BY comment_id LIMIT 1),
             (SELECT id FROM annals.comments
              WHERE tenant_id = $1 AND doc_key = $2 AND NOT is_indexed
                AND id > (SELECT coalesce($4, ''))
              ORDER BY id LIMIT 1)
         )",
    )
    .bind(tx.tenant)
    .bind(doc)
    .bind(user)
    .bind(after)
    .fetch_optional(tx.sql())
    .await?)
}

/// In place, so that `saved_at` still tells another user's receipt what it covers. The document
/// must be locked.
pub(super) async fn rewrite(tx: &mut Tx, doc: DocKey, change: &ThreadChange) -> Result<()> {
    let ThreadChange { id, rest, .. } = change;
    let query = sqlx::query(match rest {
        None => "DELETE FROM annals.comments WHERE tenant_id = $1 AND doc_key = $2 AND id = $3",
        Some(_) => {
            "DELETE FROM annals.commenters
             WHERE tenant_id = $1 AND doc_key = $2 AND comment_id = $3"
        }
    });
    query.bind(tx.tenant).bind(doc).bind(id).execute(tx.sql()).await?;
    let Some((rest, blob)) = rest else { return Ok(()) };
    sqlx::query(
        "UPDATE annals.comments SET thread = $4
         WHERE tenant_id = $1 AND doc_key = $2 AND id = $3",
    )
    .bind(tx.tenant)
    .bind(doc)
    .bind(id)
    .bind(blob)
    .execute(tx.sql())
    .await?;
    comments::index_commenters(tx, doc, rest).await.map(drop)
}
