//! Writes that are under way when an erasure begins.
//!
//! A user's erasure starts by storing a mark, and then visits the documents that name them. A write
//! that adds a name shares a lock with that start, from its last look at the marks to its commit.
//! So either the write sees the mark, or the erasure sees the write. The lock comes after that of
//! the document, and before that of the audit log. The SQL function `last_user_erasure` takes it too.

use std::collections::{BTreeSet, HashMap};

use annals_model::{
    ClientId, CommentId, Entry, Timestamp, UserId,
    governance::{CommentFate, Subject, SubjectHash},
};

use super::{threads, user::UserErasure};
use crate::{
    Result,
    postgres::{
        db::{Tx, locks::share_erasure_marks},
        governance::holds,
        log::{anonymize, documents::DocRow},
    },
};

/// The users whose erasure began at `since` or later, and what becomes of their messages. The
/// answer stands until the commit, which must follow soon.
async fn erased_since(tx: &mut Tx, since: Timestamp) -> Result<HashMap<SubjectHash, CommentFate>> {
    share_erasure_marks(tx).await?;
    let erased: Vec<(SubjectHash, bool)> = sqlx::query_as(
        "SELECT subject, bool_or(deletes_messages) FROM annals.erased_users
         WHERE tenant_id = $1 AND erased_at >= $2
         GROUP BY subject",
    )
    .bind(tx.tenant)
    .bind(since)
    .fetch_all(tx.sql())
    .await?;
    let fate = |deletes| if deletes { CommentFate::Delete } else { CommentFate::Anonymize };
    Ok(erased.into_iter().map(|(subject, deletes)| (subject, fate(deletes))).collect())
}

/// The entries of an append, anonymous where the author has been erased since it was `received`.
pub(crate) async fn without_erased_authors(
    tx: &mut Tx,
    entries: &[Entry],
    received: Timestamp,
) -> Result<Vec<Entry>> {
    let (erased, mut entries) = (erased_since(tx, received).await?, entries.to_vec());
    let is_erased =
        |user: &UserId| !erased.is_empty() && erased.contains_key(&tx.hash_of(Subject::User(user)));
    for entry in entries.iter_mut().filter(|entry| entry.user_id.as_ref().is_some_and(is_erased)) {
        (entry.client_id, entry.user_id) = (ClientId::erased(), None);
    }
    Ok(entries)
}

/// The user who asked for a write, unless they have been erased since it was `received`.
pub(crate) async fn unless_erased(
    tx: &mut Tx,
    user: UserId,
    received: Timestamp,
) -> Result<Option<UserId>> {
    let is_erased =
        erased_since(tx, received).await?.contains_key(&tx.hash_of(Subject::User(&user)));
    Ok((!is_erased).then_some(user))
}

/// What an import has added to a document. No erasure can see that before the commit, and none
/// should wait for an upload, so the import applies the erasures that it missed by itself.
pub(crate) struct Uncommitted {
    /// When the last erasure of a user that the import could see from its start began.
    last_seen: Timestamp,
    first_actor: i32,
    pub threads: BTreeSet<CommentId>,
}

impl Uncommitted {
    pub async fn begin(tx: &mut Tx, row: &DocRow) -> Result<Self> {
        let last: Option<Timestamp> = sqlx::query_scalar(
            "SELECT max(erased_at) FROM annals.erased_users WHERE tenant_id = $1",
        )
        .bind(tx.tenant)
        .fetch_one(tx.sql())
        .await?;
        let last_seen = last.unwrap_or(Timestamp::MIN);
        Ok(Self { last_seen, first_actor: row.next_actor, threads: BTreeSet::new() })
    }

    /// Takes out the users who were erased since the import `began`, whatever times
    /// their entries and messages bear. The caller saves the row and commits.
    pub async fn apply_erasures(
        &self,
        tx: &mut Tx,
        row: &mut DocRow,
        began: Timestamp,
    ) -> Result<()> {
        let missed = erased_since(tx, self.last_seen.plus_millis(1).min(began)).await?;
        if missed.is_empty() {
            return Ok(());
        }
        let named: Vec<UserId> = sqlx::query_scalar(
            "SELECT user_id FROM annals.actors
             WHERE tenant_id = $1 AND doc_key = $2 AND (actor >= $3 OR actor < 0) AND user_id IS NOT NULL
             UNION
             SELECT user_id FROM annals.commenters WHERE tenant_id = $1 AND doc_key = $2",
        )
        .bind(tx.tenant)
        .bind(row.key)
        .bind(self.first_actor)
        .fetch_all(tx.sql())
        .await?;
        for user in &named {
            if let Some(&fate) = missed.get(&tx.hash_of(Subject::User(user))) {
                self.remove(tx, row, UserErasure::of_everything(user, fate)).await?;
            }
        }
        Ok(())
    }

    /// What the document had before is left to the erasure, which counts it and looks for holds.
    async fn remove(&self, tx: &mut Tx, row: &mut DocRow, who: UserErasure<'_>) -> Result<()> {
        anonymize::actors(
            tx,
            (row.key, row.doc.uid),
            who.user,
            who.until,
            self.first_actor,
            holds::allow_own_writes(),
        )
        .await?;
        let mut after = None;
        while let Some(change) = threads::next_change(tx, row.key, who, after).await? {
            if self.threads.contains(&change.id) {
                threads::rewrite(tx, row.key, &change).await?;
                row.stored_bytes -= change.freed;
            }
            after = Some(change.id);
        }
        Ok(())
    }
}
