//! Erasing a whole document. Nothing of it is decoded, so a corrupt one can be erased.

use std::ops::RangeInclusive;

use annals_model::{
    DocId, Uid,
    governance::{Action, ErasureCounts, ErasureKind, Receipt, Subject},
    signature::Signed,
};

use super::receipts;
use crate::{
    Error, Result,
    postgres::{
        audit::AuditEvent,
        db::{Mode, TenantDb, Tx, locks},
        governance::holds,
        log::{Unheld, append::Heads, changes, documents},
    },
};

/// `None` for an unknown document.
pub async fn erase_document(
    db: &TenantDb,
    id: &DocId,
    reason: Option<String>,
) -> Result<Option<Signed<Receipt>>> {
    let mut tx = db.begin(Mode::Write).await?;
    let Some(uid) = lock_document(&mut tx, id).await? else { return Ok(None) };
    let Some(unheld) = holds::allow_deletion(&mut tx, id).await? else {
        return holds::refuse(tx, AuditEvent::new(Action::DocumentErase).doc(id)).await;
    };
    let receipt = erase_locked_document(&mut tx, id, uid, reason, unheld).await?;
    tx.commit().await?;
    db.database.state::<Heads>().forget(db.tenant, id);
    Ok(Some(receipt))
}

/// Locks the tenant and the document for a deletion, even if its row is unreadable.
async fn lock_document(tx: &mut Tx, id: &DocId) -> Result<Option<Uid>> {
    locks::for_deletion(tx).await?;
    Ok(sqlx::query_scalar(
        "SELECT uid FROM annals.documents WHERE tenant_id = $1 AND id = $2 FOR NO KEY UPDATE",
    )
    .bind(tx.tenant)
    .bind(id)
    .fetch_optional(tx.sql())
    .await?)
}

/// Erases a document that is locked, with a receipt. Only the commit may follow.
pub(crate) async fn erase_locked_document(
    tx: &mut Tx,
    id: &DocId,
    uid: Uid,
    reason: Option<String>,
    unheld: Unheld,
) -> Result<Signed<Receipt>> {
    let counts = count_document(tx, id).await?;
    changes::note_erasure(tx, id).await?;
    documents::delete(tx, id, unheld).await?;
    let receipt = receipts::new_receipt(tx, ErasureKind::Document, Subject::Document(id), counts);
    let receipt = Receipt { uid: Some(uid), reason, ..receipt };
    receipts::issue_receipt(tx, receipt, AuditEvent::new(Action::DocumentErase).doc(id)).await
}

/// All that a document consists of.
pub(crate) async fn count_document(tx: &mut Tx, id: &DocId) -> Result<ErasureCounts> {
    let counts = count_documents(tx, id..=id).await?;
    (counts.documents > 0).then_some(counts).ok_or(Error::DocNotFound)
}

pub(crate) async fn count_documents(
    tx: &mut Tx,
    ids: RangeInclusive<&DocId>,
) -> Result<ErasureCounts> {
    let sums: (i64, i64, i64, i64, i64) = sqlx::query_as(
        "SELECT count(*),
             coalesce(sum(greatest(head_seq - earliest_seq, 0)), 0)::bigint,
             coalesce(sum((SELECT sum(cardinality(seqs)) FROM annals.snapshots
                           WHERE tenant_id = $1 AND doc_key = doc.doc_key)), 0)::bigint,
             coalesce(sum((SELECT count(*) FROM annals.versions
                           WHERE tenant_id = $1 AND doc_key = doc.doc_key)), 0)::bigint,
             coalesce(sum((SELECT count(*) FROM annals.comments
                           WHERE tenant_id = $1 AND doc_key = doc.doc_key)), 0)::bigint
         FROM annals.documents AS doc
         WHERE tenant_id = $1 AND id BETWEEN $2 AND $3",
    )
    .bind(tx.tenant)
    .bind(ids.start())
    .bind(ids.end())
    .fetch_one(tx.sql())
    .await?;
    let [documents, entries, snapshots, versions, comments] =
        <[i64; 5]>::from(sums).map(|sum| sum as u64);
    let nothing = ErasureCounts::default();
    Ok(ErasureCounts { documents, entries, snapshots, versions, comments, ..nothing })
}
