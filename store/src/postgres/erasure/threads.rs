//! Taking a user out of a document's stored threads.

use std::cell::RefCell;

use annals_model::{CommentId, Json, Thread, Timestamp, UserId, governance::CommentFate};

use super::user::{Departure, Removed};
use crate::{
    Result,
    postgres::{
        log::{DocKey, examine},
        transaction::Tx,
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
struct Stored {
    id: CommentId,
    thread: Vec<u8>,
    saved_at: Timestamp,
    messages: i32,
}

impl Stored {
    /// What stays, and the times of what does not. An unreadable thread can only go as a whole.
    fn without(&self, who: Departure) -> (Option<Thread>, Vec<Timestamp>) {
        let json = str::from_utf8(&self.thread).ok().and_then(|text| Json::parse(text).ok());
        let thread = json.and_then(|json| Thread::new(self.id.clone(), json).ok());
        let times = RefCell::new(Vec::new());
        let rest = thread.and_then(|thread| {
            redact(&thread, who.fate, |user, time| {
                // A message that was stored by then is covered, whatever its editor's clock said.
                let is_chosen = user == who.user && time.min(self.saved_at) <= who.until;
                times.borrow_mut().extend(is_chosen.then_some(time));
                is_chosen
            })
        });
        (rest, times.into_inner())
    }
}

impl Tx {
    /// Returns the bytes that it freed. The document must be locked, and not held.
    pub(super) async fn remove_from_threads(
        &mut self,
        doc: DocKey,
        who: Departure<'_>,
        removed: &mut Removed,
    ) -> Result<i64> {
        let (mut after, mut freed) = (None, 0);
        while let Some(stored) = self.next_thread_of(doc, who.user, after).await? {
            let (user, Departure { fate, until, .. }) = (who.user.clone(), who);
            let ((rest, times), stored) = work::blocking(move || {
                (stored.without(Departure { user: &user, fate, until }), stored)
            })
            .await?;
            if rest.is_none() || !times.is_empty() {
                self.rewrite_thread(doc, &stored.id, rest.as_ref()).await?;
                let left = match &rest {
                    Some(rest) => examine(rest, Thread::commenters).await?.remove(who.user),
                    None => None,
                };
                removed.counts.comments += 1;
                removed.counts.messages +=
                    (stored.messages as u64).saturating_sub(left.unwrap_or(0).into());
                removed.times.extend(times);
                freed += stored.thread.len() as i64 - rest.map_or(0, |it| it.json().size() as i64);
            }
            after = Some(stored.id);
        }
        Ok(freed)
    }

    async fn next_thread_of(
        &mut self,
        doc: DocKey,
        user: &UserId,
        after: Option<CommentId>,
    ) -> Result<Option<Stored>> {
        Ok(sqlx::query_as(
            "SELECT id, thread, saved_at, messages
             FROM (
                 SELECT tenant_id, doc_key, comment_id AS id, messages FROM annals.commenters
                 WHERE tenant_id = $1 AND doc_key = $2 AND user_id = $3
                   AND comment_id > (SELECT coalesce($4, ''))
                 ORDER BY comment_id
                 LIMIT 1
             ) AS next
             JOIN annals.comments USING (tenant_id, doc_key, id)",
        )
        .bind(self.tenant)
        .bind(doc)
        .bind(user)
        .bind(after)
        .fetch_optional(self.sql())
        .await?)
    }

    /// In place, so that `saved_at` still tells another user's receipt what it covers.
    async fn rewrite_thread(
        &mut self,
        doc: DocKey,
        id: &CommentId,
        rest: Option<&Thread>,
    ) -> Result<()> {
        let query = sqlx::query(match rest {
            None => "DELETE FROM annals.comments WHERE tenant_id = $1 AND doc_key = $2 AND id = $3",
            Some(_) => {
                "DELETE FROM annals.commenters
                 WHERE tenant_id = $1 AND doc_key = $2 AND comment_id = $3"
            }
        });
        query.bind(self.tenant).bind(doc).bind(id).execute(self.sql()).await?;
        let Some(rest) = rest else { return Ok(()) };
        sqlx::query(
            "UPDATE annals.comments SET thread = $4
             WHERE tenant_id = $1 AND doc_key = $2 AND id = $3",
        )
        .bind(self.tenant)
        .bind(doc)
        .bind(id)
        .bind(rest.json())
        .execute(self.sql())
        .await?;
        self.index_commenters(doc, rest).await
    }
}
