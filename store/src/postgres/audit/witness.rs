//! The rows for what `Documents` does above the storage.

use annals_model::{DocId, Seq, governance::Action};

use super::Event;
use crate::{Result, postgres::PostgresStorage, storage::Act};

impl PostgresStorage {
    pub(in crate::postgres) async fn audit_act(&self, act: Act<'_>) -> Result<()> {
        let event = match act {
            Act::ReadPast { doc, seq } => return self.audit_read(doc, seq).await,
            Act::Browse { doc, seq } => return self.audit_browsing(doc, seq).await,
            Act::Export(Some(id)) => Event::new(Action::DocumentExport).doc(id),
            Act::Export(None) => Event::new(Action::TenantExport),
            Act::ExportHeld(hold) => return self.audit_hold_export(hold).await,
            Act::Restore { id, seq, head } => restore_event(id, seq, head),
            Act::RefusedReplacement { id, seq } => {
                Event::new(Action::SnapshotReplace).doc(id).detail("seq", seq).refused("forbidden")
            }
        };
        self.audit(event).await
    }
}

/// It leaves out the entry's user: after their erasure, the row would tell whose the entry was.
pub(in crate::postgres) fn restore_event(id: &DocId, seq: Seq, head: Seq) -> Event {
    Event::new(Action::DocumentRestore).doc(id).detail("seq", seq).detail("headSeq", head)
}
