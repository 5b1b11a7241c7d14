//! Erasing a document's past and keeping its present.

use annals_model::{
    DocId, Seq, Timestamp,
    governance::{Action, ErasureCounts, ErasureKind, Receipt, Subject},
    signature::Signed,
};

use super::{document, receipts};
use crate::{
    Error, Result,
    postgres::{
        audit::AuditEvent,
        db::{Mode, TenantDb, Tx, removals::Cause},
        governance::holds,
        log::{
            Unheld, actors,
            append::Heads,
            cut::{self, Cut},
            documents::{self, DocRow},
            versions,
        },
    },
};

fn counts(row: &DocRow, cut: Cut, versions: i64) -> ErasureCounts {
    ErasureCounts {
        documents: 1,
        entries: cut.entries,
        snapshots: cut.snapshots,
        versions: versions as u64,
        kept: row.doc.head_seq.since(cut.floor),
        ..ErasureCounts::default()
    }
}

pub(super) async fn erase_history(
    db: &TenantDb,
    id: &DocId,
    reason: Option<String>,
) -> Result<Signed<Receipt>> {
    let mut tx = db.begin(Mode::Write).await?;
    let mut row = documents::lock_for_deletion(&mut tx, id).await?.ok_or(Error::DocNotFound)?;
    let event = AuditEvent::new(Action::HistoryErase).doc(id);
    let Some(unheld) = holds::allow_deletion(&mut tx, id).await? else {
        return holds::refuse(tx, event).await;
    };
    let counts = drop_history(&mut tx, &mut row, Seq::MAX, Timestamp::MAX, unheld).await?;
    let receipt = Receipt {
        uid: Some(row.doc.uid),
        seq: Some(row.doc.earliest_seq),
        link: Some(row.floor_link),
        reason,
        ..receipts::new_receipt(&tx, ErasureKind::History, Subject::Document(id), counts)
    };
    let receipt =
        receipts::issue_receipt(&mut tx, receipt, event.detail("seq", row.doc.earliest_seq))
            .await?;
    tx.commit().await?;
    db.database.state::<Heads>().forget(db.tenant, id);
    Ok(receipt)
}

/// Drops the history up to `seq` of a document that is locked, and saves the row.
///
/// The named versions before that go too, and those at `seq` that were there by `named_by`.
pub(super) async fn drop_history(
    tx: &mut Tx,
    row: &mut DocRow,
    seq: Seq,
    named_by: Timestamp,
    unheld: Unheld,
) -> Result<ErasureCounts> {
    tx.growth.cause = Some(Cause::Erasure);
    let cut = cut::apply(tx, row, seq, unheld).await?;
    let versions = versions::delete_through(tx, row, seq, named_by, unheld).await?;
    actors::delete_without_versions(tx, row.key, named_by, unheld).await?;
    documents::save(tx, row).await?;
    Ok(counts(row, cut, versions))
}

/// What erasing all of its history would give.
pub(super) async fn count_history(tx: &mut Tx, id: &DocId) -> Result<ErasureCounts> {
    let row = documents::find(tx, id).await?.ok_or(Error::DocNotFound)?;
    let cut = cut::plan(tx, &row, Seq::MAX).await?;
    Ok(counts(&row, cut, document::count_document(tx, id).await?.versions as i64))
}
