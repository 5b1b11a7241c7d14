//! Saving a snapshot. Replacing one destroys it, so a hold refuses that and the audit log has it.

use annals_model::{
    DocId, Snapshot, Uid,
    governance::{Action, Rebuilt},
};

use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        log::{Put, links, rebuild},
        transaction::Mode,
    },
    storage::{OnExisting, check_snapshot, linked::Position},
};

impl PostgresStorage {
    /// Replaces the snapshots and named versions that differ from what the log gives.
    pub async fn rebuild_snapshots(&self, id: &DocId) -> Result<Rebuilt> {
        rebuild(self, id).await
    }

    pub(super) async fn write_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        basis: Position,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        if self.add_latest_snapshot(id, uid, basis, snapshot).await? {
            return Ok(());
        }
        let mut tx = self.begin(Mode::Write).await?;
        if existing == OnExisting::Replace {
            tx.lock_tenant_for_deletion().await?;
        }
        let mut row = tx.lock_doc(id).await?.ok_or(Error::DocNotFound)?;
        check_snapshot(&row.doc, uid, snapshot.seq)?;
        links::check(&mut tx, &row, basis).await?;
        let is_held = existing == OnExisting::Replace && tx.is_held(id).await?;
        let existing = if is_held { OnExisting::Refuse } else { existing };
        let put = tx.put_snapshot(&mut row, snapshot.clone(), existing).await;
        let event = Event::new(Action::SnapshotReplace).doc(id).detail("seq", snapshot.seq);
        if is_held && matches!(put, Err(Error::SnapshotExists)) {
            return tx.refuse_for_hold(event).await;
        }
        let is_replaced = match put? {
            // Nothing is written, so a suspension has nothing to refuse.
            Put::Same => return tx.commit().await,
            put => put == Put::Replaced,
        };
        row.epoch += i64::from(is_replaced);
        tx.save_doc(&mut row).await?;
        if is_replaced {
            tx.audit(event).await?;
        }
        tx.commit_if_admitted().await
    }
}
