//! Taking a user out of one document after another.

use annals_model::{
    DocId, Timestamp, Uid, UserId,
    governance::{CommentFate, ErasureCounts},
};

use super::threads;
use crate::{
    Error, Result,
    postgres::{log::DocKey, transaction::Tx},
};

/// Whom to erase, and how.
#[derive(Clone, Copy)]
pub(super) struct Departure<'a> {
    pub user: &'a UserId,
    pub fate: CommentFate,
    /// What they wrote later stays theirs.
    pub until: Timestamp,
}

impl<'a> Departure<'a> {
    pub fn of_everything(user: &'a UserId, fate: CommentFate) -> Self {
        Self { user, fate, until: Timestamp::MAX }
    }
}

/// What erasing a user did to one document.
#[derive(Default)]
pub(super) struct Removed {
    pub counts: ErasureCounts,
    /// The times that the erased messages bore.
    pub times: Vec<Timestamp>,
}

impl Tx {
    /// The first document after `after` that names the user.
    pub(super) async fn next_doc_of(
        &mut self,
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
        .bind(self.tenant)
        .bind(user)
        .bind(after.unwrap_or_default())
        .fetch_one(self.sql())
        .await?)
    }

    /// Comes after [`Tx::lock_tenant_for_deletion`]. A held document is only counted.
    ///
    /// A corrupt document loses the name all the same. Its row is then left as it is, since saving
    /// it would bless a forgery, and entries that cannot be read go uncounted.
    pub(super) async fn remove_user(&mut self, doc: DocKey, who: Departure<'_>) -> Result<Removed> {
        let locked: Option<(DocId, Uid)> = sqlx::query_as(
            "SELECT id, uid FROM annals.documents
             WHERE tenant_id = $1 AND doc_key = $2
             FOR NO KEY UPDATE",
        )
        .bind(self.tenant)
        .bind(doc)
        .fetch_optional(self.sql())
        .await?;
        let mut removed = Removed::default();
        let Some((id, uid)) = locked else { return Ok(removed) };
        if self.is_held(&id).await? {
            removed.counts.held = 1;
            return Ok(removed);
        }
        let mut row = unless_corrupt(self.lock_doc(&id).await)?.flatten();
        if let Some(row) = &mut row {
            unless_corrupt(self.tally(row).await)?;
        }
        let entries = self.blank_actors((doc, uid), who.user, who.until, 0).await?;
        let (mut after, mut freed) = (None, 0);
        while let Some(change) = threads::next_change(self, doc, who, after).await? {
            threads::rewrite(self, doc, &change).await?;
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
            self.save_doc(row).await?;
        }
        Ok(removed)
    }
}

/// For work that finds corruption by itself, so that the transaction is still good.
pub(super) fn unless_corrupt<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Corrupt(_)) => Ok(None),
        result => result.map(Some),
    }
}
