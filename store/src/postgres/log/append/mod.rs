//! The append: a compare-and-set from a cached head, which shares its round trip with others.

mod group;
mod heads;
mod write;

use annals_model::{DocId, Entry, Uid};

pub(super) use self::heads::Head;
use self::write::Write;
pub(in crate::postgres) use self::{group::Groups, heads::Heads};
use crate::{
    Error, Result,
    postgres::{PostgresStorage, hints, transaction::Mode},
    storage::check_append,
};

/// An attempt is lost only to a prune or an erasure, since another append ends in a conflict.
const ATTEMPTS: usize = 16;

impl PostgresStorage {
    pub(in crate::postgres) async fn append_entries(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        entries: &[Entry],
    ) -> Result<()> {
        if !Write::can_hold(entries) {
            return Box::pin(self.append_segments(id, uid, entries)).await;
        }
        let place = self.database.heads().place(self.tenant, id);
        // Only a fresh head may refuse, or answer an append that writes nothing.
        let mut cached = (place.get()).filter(|head| {
            !entries.is_empty() && check_append(&head.row.doc, uid, entries).is_ok()
        });
        for _ in 0..ATTEMPTS {
            let mut head = match cached.take() {
                Some(head) => head,
                None => Box::pin(self.read_head(id)).await?,
            };
            check_append(&head.row.doc, uid, entries)?;
            if entries.is_empty() {
                return Ok(());
            }
            if self.commit_in_group(Write::extending(self.tenant, &mut head, entries)).await? {
                place.set(head);
                self.database.hints().announce(hints::topic(self.tenant, id));
                return Ok(());
            }
        }
        Err(Error::unavailable("the document kept changing during an append"))
    }

    /// Entries that are too large for the tail become segments, in a transaction of their own.
    async fn append_segments(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()> {
        let mut tx = self.begin(Mode::Write).await?;
        let mut row = tx.lock_doc(id).await?.ok_or(Error::DocNotFound)?;
        check_append(&row.doc, uid, entries)?;
        let mut extension = tx.begin_extension(&mut row).await?;
        extension.add(&mut row, entries.iter().cloned());
        extension.end_run(&row);
        tx.store_extension(&mut row, &mut extension).await?;
        tx.save_doc(&mut row).await?;
        let head = Head::new(row, extension.cast, tx.keyring.clone());
        tx.commit_if_admitted().await?;
        self.database.heads().place(self.tenant, id).set(head);
        Ok(())
    }
}
