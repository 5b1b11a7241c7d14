//! Saving and deleting a thread. The one that goes is audited and, under a hold, kept.

use annals_model::{CommentId, DocId, Thread, governance::Action};

use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        erasure::{in_flight, reindex, stale},
        transaction::Mode,
    },
    storage::IfMatch,
    world,
};

impl PostgresStorage {
    /// `change` says what the dashboard did to it.
    pub(in crate::postgres) async fn write_comment(
        &self,
        id: &DocId,
        thread: &Thread,
        condition: &IfMatch,
        change: Option<&str>,
    ) -> Result<()> {
        let received = world::now();
        let mut tx = self.begin(Mode::Write).await?;
        let mut row = tx.lock_doc_for_deletion(id).await?.ok_or(Error::DocNotFound)?;
        in_flight::share_marks(&mut tx).await?;
        let thread = stale::without_erased_users(&mut tx, &row, thread, received).await?;
        let Some(thread) = &thread else { return Ok(()) };
        let is_marked = reindex::is_marked(&mut tx, row.key, thread.id()).await?;
        let old = tx.retire_comment(&mut row, thread.id(), Some(thread)).await?;
        condition.check(old.as_ref())?;
        tx.add_comment(&mut row, thread).await?;
        if is_marked {
            // It may still name someone whose erasure missed the old one.
            reindex::mark(&mut tx, row.key, thread.id()).await?;
        }
        tx.save_doc(&mut row).await?;
        if let Some(old) = old.filter(|old| old != thread) {
            let event = Event::new(Action::CommentReplace).doc(id).thread(&old);
            tx.audit(
                change.into_iter().fold(event, |event, change| event.detail("change", change)),
            )
            .await?;
        }
        tx.commit_if_admitted().await
    }

    /// A thread that is gone already meets any condition.
    pub async fn delete_comment_if(
        &self,
        id: &DocId,
        comment: &CommentId,
        condition: &IfMatch,
    ) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        let Some(mut row) = tx.lock_doc_for_deletion(id).await? else { return Ok(()) };
        let Some(old) = tx.retire_comment(&mut row, comment, None).await? else { return Ok(()) };
        condition.check(Some(&old))?;
        tx.save_doc(&mut row).await?;
        tx.audit(Event::new(Action::CommentDelete).doc(id).thread(&old)).await?;
        tx.commit().await
    }
}
