//! Saving and deleting a thread. The one that goes is audited and, under a hold, kept.

use annals_model::{
    Amender, Amendment, CommentId, DocId, Etag, Thread,
    changes::EventType,
    governance::{Action, Principal},
};

use crate::{
    Error, Result,
    postgres::{
        audit::{self, AuditEvent},
        db::{Mode, TenantDb, locks, meters},
        governance::{
            erasure::{old_copies, reindex},
            holds,
        },
        log::{
            changes,
            comments::{self, examine},
            documents,
        },
    },
    storage::IfMatch,
    world,
};

/// `change` says what the dashboard did to it.
pub(crate) async fn save(
    db: &TenantDb,
    id: &DocId,
    thread: &Thread,
    condition: &IfMatch,
    change: Option<&str>,
) -> Result<()> {
    let received = world::now();
    let mut tx = db.begin(Mode::Write).await?;
    let mut row = documents::lock_for_deletion(&mut tx, id).await?.ok_or(Error::DocNotFound)?;
    locks::share_erasure_marks(&mut tx).await?;
    let thread = old_copies::without_erased_users(&mut tx, &row, thread, received).await?;
    let Some(thread) = &thread else { return Ok(()) };
    let is_marked = reindex::is_marked(&mut tx, row.key, thread.id()).await?;
    let old = holds::retire_thread(&mut tx, &mut row, thread.id(), Some(thread)).await?;
    condition.check(old.as_ref())?;
    comments::add(&mut tx, &mut row, thread).await?;
    if is_marked {
        // It may still name someone whose erasure missed the old one.
        reindex::mark(&mut tx, row.key, thread.id()).await?;
    }
    documents::save(&mut tx, &mut row).await?;
    if old.as_ref() != Some(thread) {
        changes::note(&mut tx, &row, EventType::CommentSaved, None, Some(thread.id())).await?;
    }
    if let Some(old) = old.filter(|old| old != thread) {
        let event = AuditEvent::new(Action::CommentReplace).doc(id).thread(&old);
        audit::record(
            &mut tx,
            change.into_iter().fold(event, |event, change| event.detail("change", change)),
        )
        .await?;
    }
    meters::commit_if_admitted(tx).await
}

/// A thread that is gone already meets any condition.
pub async fn delete(
    db: &TenantDb,
    id: &DocId,
    comment: &CommentId,
    condition: &IfMatch,
) -> Result<()> {
    let mut tx = db.begin(Mode::Write).await?;
    let Some(mut row) = documents::lock_for_deletion(&mut tx, id).await? else { return Ok(()) };
    let Some(old) = holds::retire_thread(&mut tx, &mut row, comment, None).await? else {
        return Ok(());
    };
    condition.check(Some(&old))?;
    documents::save(&mut tx, &mut row).await?;
    changes::note(&mut tx, &row, EventType::CommentDeleted, None, Some(comment)).await?;
    audit::record(&mut tx, AuditEvent::new(Action::CommentDelete).doc(id).thread(&old)).await?;
    tx.commit().await
}

/// Changes a thread if it is still the one that was `seen`.
///
/// The author is named as in the audit log, never by email, so that an account can be erased.
pub async fn amend(
    db: &TenantDb,
    id: &DocId,
    comment: &CommentId,
    seen: Etag,
    amendment: Amendment,
) -> Result<()> {
    let stored = find(db, id, comment).await?.filter(|thread| thread.etag() == seen);
    let stored = stored.ok_or(Error::VersionMismatch)?;
    let by = Amender {
        id: format!("annals:{}", db.principal).parse()?,
        name: if db.principal == Principal::Operator { "Operator" } else { "Admin" },
        at: world::now(),
        fresh_id: world::random_uuid(),
    };
    let change = amendment.name();
    let amended = examine(&stored, move |stored| stored.amended(&amendment, &by)).await??;
    save(db, id, &amended, &IfMatch::OneOf(vec![seen]), Some(change)).await
}

pub(super) async fn find(db: &TenantDb, id: &DocId, comment: &CommentId) -> Result<Option<Thread>> {
    let mut tx = db.begin(Mode::Read).await?;
    let Some(row) = documents::find(&mut tx, id).await? else { return Ok(None) };
    let thread = comments::find(&mut tx, &row, comment).await?;
    tx.commit().await?;
    Ok(thread)
}
