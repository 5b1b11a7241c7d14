//! Erasing a whole document. Nothing of it is decoded, so a corrupt one can be erased.

use std::ops::RangeInclusive;

use annals_model::{
    DocId, Uid,
    governance::{Action, ErasureCounts, ErasureKind, Receipt, Subject},
    signature::Signed,
};

use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        transaction::{Mode, Tx},
    },
};

impl PostgresStorage {
    /// `None` for an unknown document.
    pub async fn erase_document(
        &self,
        id: &DocId,
        reason: Option<String>,
    ) -> Result<Option<Signed<Receipt>>> {
        let mut tx = self.begin(Mode::Write).await?;
        let Some(uid) = tx.lock_for_erasure(id).await? else { return Ok(None) };
        if tx.is_held(id).await? {
            return tx.refuse_for_hold(Event::new(Action::DocumentErase).doc(id)).await;
        }
        let receipt = tx.erase_doc(id, uid, reason).await?;
        tx.commit().await?;
        self.database.heads().forget(self.tenant, id);
        Ok(Some(receipt))
    }
}

impl Tx {
    /// Takes a deleter's locks, on the tenant and the document, even if its row is unreadable.
    pub(in crate::postgres) async fn lock_for_erasure(
        &mut self,
        id: &DocId,
    ) -> Result<Option<Uid>> {
        self.lock_tenant_for_deletion().await?;
        Ok(sqlx::query_scalar(
            "SELECT uid FROM annals.documents WHERE tenant_id = $1 AND id = $2 FOR NO KEY UPDATE",
        )
        .bind(self.tenant)
        .bind(id)
        .fetch_optional(self.sql())
        .await?)
    }

    /// Erases a document that is locked and not held, with a receipt. Only the commit may follow.
    pub(in crate::postgres) async fn erase_doc(
        &mut self,
        id: &DocId,
        uid: Uid,
        reason: Option<String>,
    ) -> Result<Signed<Receipt>> {
        let counts = self.count_doc(id).await?;
        self.delete_doc(id).await?;
        let receipt = self.new_receipt(ErasureKind::Document, Subject::Document(id), counts);
        let receipt = Receipt { uid: Some(uid), reason, ..receipt };
        self.issue_receipt(receipt, Event::new(Action::DocumentErase).doc(id)).await
    }

    /// All that a document consists of.
    pub(in crate::postgres) async fn count_doc(&mut self, id: &DocId) -> Result<ErasureCounts> {
        let counts = self.count_docs(id..=id).await?;
        (counts.documents > 0).then_some(counts).ok_or(Error::DocNotFound)
    }

    pub(in crate::postgres) async fn count_docs(
        &mut self,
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
        .bind(self.tenant)
        .bind(ids.start())
        .bind(ids.end())
        .fetch_one(self.sql())
        .await?;
        let [documents, entries, snapshots, versions, comments] =
            <[i64; 5]>::from(sums).map(|sum| sum as u64);
        let nothing = ErasureCounts::default();
        Ok(ErasureCounts { documents, entries, snapshots, versions, comments, ..nothing })
    }
}
