//! The append: a compare-and-set from a cached head, which shares its round trip with others.

mod group;
mod heads;
mod write;

use annals_model::{DocId, chain::Hash};

pub(super) use self::heads::Head;
use self::write::Write;
pub(in crate::postgres) use self::{group::Groups, heads::Heads};
use crate::{
    Error, Result,
    postgres::{
        PostgresStorage, audit::restore_event, erasure::in_flight, hints, log::DocRow,
        transaction::Mode,
    },
    storage::{
        check_append,
        linked::{LinkedAppend, check_link},
    },
};

impl PostgresStorage {
    /// Returns the link at the new head.
    pub(in crate::postgres) async fn append_entries(
        &self,
        id: &DocId,
        append: LinkedAppend<'_>,
    ) -> Result<Hash> {
        let entries = append.entries;
        if append.restores.is_some() || !Write::can_hold(entries) {
            return Box::pin(self.append_segments(id, append)).await;
        }
        let place = self.database.heads().place(self.tenant, id);
        // Only a fresh head may refuse, or answer an append that writes nothing.
        let mut cached =
            (place.get()).filter(|head| !entries.is_empty() && check(&head.row, append).is_ok());
        for _ in 0..=usize::from(cached.is_some()) {
            let mut head = match cached.take() {
                Some(head) => head,
                None => Box::pin(self.read_head(id)).await?,
            };
            check(&head.row, append)?;
            if entries.is_empty() {
                return Ok(head.row.head_link);
            }
            if self
                .commit_in_group(Write::extending(self.tenant, &mut head, entries, append.received))
                .await?
            {
                let link = head.row.head_link;
                place.set(head);
                self.database.hints().announce(hints::topic(self.tenant, id));
                return Ok(link);
            }
        }
        // Even a fresh head did not do: the document has changed again, or a user is being erased.
        Box::pin(self.append_segments(id, append)).await
    }

    /// A restore, or entries that are too large for the tail, become segments in a transaction of
    /// their own.
    async fn append_segments(&self, id: &DocId, append: LinkedAppend<'_>) -> Result<Hash> {
        let mut tx = self.begin(Mode::Write).await?;
        let mut row = tx.lock_doc(id).await?.ok_or(Error::DocNotFound)?;
        check(&row, append)?;
        let mut extension = tx.begin_extension(&mut row).await?;
        let entries = in_flight::without_erased_authors(&mut tx, append.entries, append.received);
        extension.add(&mut row, entries.await?);
        extension.end_run(&row);
        tx.store_extension(&mut row, &mut extension).await?;
        tx.save_doc(&mut row).await?;
        if let Some(seq) = append.restores {
            tx.audit(restore_event(id, seq, row.doc.head_seq)).await?;
        }
        let link = row.head_link;
        let head = Head::new(row, extension.cast, tx.keyring.clone());
        tx.commit_if_admitted().await?;
        self.database.heads().place(self.tenant, id).set(head);
        Ok(link)
    }
}

fn check(row: &DocRow, append: LinkedAppend<'_>) -> Result<()> {
    check_append(&row.doc, append.uid, append.entries)?;
    if append.epoch.is_some_and(|epoch| epoch != row.epoch as u64) {
        return Err(Error::HistoryDiverged { head: row.doc.head_seq });
    }
    check_link(&row.doc, append.link, Some(row.head_link))
}
