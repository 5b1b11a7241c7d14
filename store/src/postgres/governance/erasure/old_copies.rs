//! Keeping an erased name from coming back in an old copy: an open editor's thread, or an archive.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
};

use annals_model::{
    ClientId, Entry, NamedVersion, Thread, Timestamp, UserId,
    governance::{CommentFate, Receipt, Subject, SubjectHash},
};

use super::threads::redact;
use crate::{
    Result,
    postgres::{
        db::Tx,
        log::{
            comments::{self, examine},
            documents::DocRow,
        },
    },
    room::work,
};

/// What one erasure of a user covers.
#[derive(sqlx::FromRow)]
struct Mark {
    subject: SubjectHash,
    erased_at: Timestamp,
    deletes_messages: bool,
    ahead: Vec<Timestamp>,
    /// It began after the write was received, so it covers the write whatever times that bears.
    came_meanwhile: bool,
}

/// The erasures of some users.
#[derive(Default)]
struct Marks(HashMap<UserId, Vec<Mark>>);

impl Marks {
    fn covering(&self, user: &UserId, time: Timestamp) -> impl Iterator<Item = &Mark> {
        let marks = self.0.get(user).into_iter().flatten();
        marks.filter(move |mark| {
            mark.came_meanwhile || time <= mark.erased_at || mark.ahead.contains(&time)
        })
    }

    fn cover(&self, user: &UserId, time: Timestamp) -> bool {
        self.covering(user, time).next().is_some()
    }

    fn apply_to(mut self, thread: &Thread, stored: Option<&Thread>) -> Option<Thread> {
        // A user whom the stored thread still names stays: a hold has kept them, or their erasure has
        // not reached this document yet.
        let spared = RefCell::new(BTreeSet::new());
        if let Some(stored) = stored {
            redact(stored, CommentFate::Anonymize, |user, time| {
                spared.borrow_mut().extend(self.cover(user, time).then(|| user.clone()));
                false
            });
        }
        self.0.retain(|user, _| !spared.borrow().contains(user));
        let rest = redact(thread, CommentFate::Delete, |user, time| {
            self.covering(user, time).any(|mark| mark.deletes_messages)
        })?;
        redact(&rest, CommentFate::Anonymize, |user, time| self.cover(user, time))
    }
}

/// `thread` as it may be saved in the document. `None` if erasures have deleted all of it.
pub(crate) async fn without_erased_users(
    tx: &mut Tx,
    row: &DocRow,
    thread: &Thread,
    received: Timestamp,
) -> Result<Option<Thread>> {
    let commenters = examine(thread, Thread::commenters).await?;
    let marks = marks_of(tx, commenters.keys(), received).await?;
    if marks.0.is_empty() {
        return Ok(Some(thread.clone()));
    }
    let (thread, stored) = (thread.clone(), comments::find(tx, row, thread.id()).await?);
    work::blocking(move || marks.apply_to(&thread, stored.as_ref())).await
}

/// Makes entries anonymous where their author has been erased since they were written.
pub(crate) async fn blank_erased_authors(tx: &mut Tx, entries: &mut [Entry]) -> Result<()> {
    let users: BTreeSet<_> = entries.iter().filter_map(|it| it.user_id.as_ref()).collect();
    let marks = marks_of(tx, users.into_iter(), Timestamp::MAX).await?;
    for entry in entries {
        if entry.user_id.as_ref().is_some_and(|user| marks.cover(user, entry.created_at)) {
            (entry.client_id, entry.user_id) = (ClientId::erased(), None);
        }
    }
    Ok(())
}

/// Makes a named version anonymous where whoever named it has been erased since.
pub(crate) async fn blank_erased_namer(tx: &mut Tx, version: &mut NamedVersion) -> Result<()> {
    let marks = marks_of(tx, version.user_id.iter(), Timestamp::MAX).await?;
    version.user_id.take_if(|user| marks.cover(user, version.created_at));
    Ok(())
}

async fn marks_of(
    tx: &mut Tx,
    users: impl Iterator<Item = &UserId>,
    received: Timestamp,
) -> Result<Marks> {
    let users: HashMap<_, _> = users.map(|user| (tx.hash_of(Subject::User(user)), user)).collect();
    let mut marks = Marks::default();
    if users.is_empty() {
        return Ok(marks);
    }
    let rows: Vec<Mark> = sqlx::query_as(
        "SELECT subject, erased_at, deletes_messages, ahead, erased_at >= $3 AS came_meanwhile
         FROM annals.erased_users
         WHERE tenant_id = $1 AND subject = ANY($2)",
    )
    .bind(tx.tenant)
    .bind(Vec::from_iter(users.keys().copied()))
    .bind(received)
    .fetch_all(tx.sql())
    .await?;
    for mark in rows {
        marks.0.entry(users[&mark.subject].clone()).or_default().push(mark);
    }
    Ok(marks)
}

/// From here on, what the user's receipt covers is kept out. Returns false, and does nothing,
/// if that is so already, or if `progress` is given and another erasure of theirs has some.
/// It comes after `locks::lock_erasure_marks`.
pub(super) async fn mark_erased(
    tx: &mut Tx,
    receipt: &Receipt,
    progress: Option<String>,
) -> Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO annals.erased_users
             (tenant_id, subject, receipt_id, erased_at, deletes_messages, ahead, progress)
         VALUES ($1, $2, $3, $4, $5, '{}', $6)
         ON CONFLICT DO NOTHING",
    )
    .bind(tx.tenant)
    .bind(receipt.subject)
    .bind(receipt.receipt_id)
    .bind(receipt.erased_at)
    .bind(receipt.comments == Some(CommentFate::Delete))
    .bind(progress)
    .execute(tx.sql())
    .await?;
    Ok(inserted.rows_affected() == 1)
}

/// Keeps out what was erased and bears `times` after the erasure: a clock ran ahead.
pub(super) async fn mark_times(
    tx: &mut Tx,
    receipt: &Receipt,
    mut times: Vec<Timestamp>,
) -> Result<()> {
    times.retain(|time| *time > receipt.erased_at);
    if times.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "UPDATE annals.erased_users SET ahead = ARRAY(SELECT DISTINCT unnest(ahead || $4))
         WHERE tenant_id = $1 AND subject = $2 AND receipt_id = $3",
    )
    .bind(tx.tenant)
    .bind(receipt.subject)
    .bind(receipt.receipt_id)
    .bind(times)
    .execute(tx.sql())
    .await?;
    Ok(())
}
