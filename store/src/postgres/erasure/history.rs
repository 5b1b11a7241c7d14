//! Erasing a document's past and keeping its present.

use annals_model::{
    DocId, Seq, Timestamp,
    governance::{Action, ErasureCounts, ErasureKind, Receipt, Subject},
    signature::Signed,
};

use crate::{
    Error, Result,
    postgres::{
        Cause, Event, PostgresStorage,
        log::{Cut, DocRow},
        transaction::{Mode, Tx},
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

impl PostgresStorage {
    pub(super) async fn erase_history(
        &self,
        id: &DocId,
        reason: Option<String>,
    ) -> Result<Signed<Receipt>> {
        let mut tx = self.begin(Mode::Write).await?;
        let mut row = tx.lock_doc_for_deletion(id).await?.ok_or(Error::DocNotFound)?;
        let event = Event::new(Action::HistoryErase).doc(id);
        if tx.is_held(id).await? {
            return tx.refuse_for_hold(event).await;
        }
        let counts = tx.erase_history(&mut row, Seq::MAX, Timestamp::MAX).await?;
        let receipt = Receipt {
            uid: Some(row.doc.uid),
            seq: Some(row.doc.earliest_seq),
            link: Some(row.floor_link),
            reason,
            ..tx.new_receipt(ErasureKind::History, Subject::Document(id), counts)
        };
        let receipt = tx.issue_receipt(receipt, event.detail("seq", row.doc.earliest_seq)).await?;
        tx.commit().await?;
        self.database.heads().forget(self.tenant, id);
        Ok(receipt)
    }
}

impl Tx {
    /// Drops the history up to `seq` of a document that is locked and not held, and saves the row.
    ///
    /// The named versions before that go too, and those at `seq` that were there by `named_by`.
    pub(super) async fn erase_history(
        &mut self,
        row: &mut DocRow,
        seq: Seq,
        named_by: Timestamp,
    ) -> Result<ErasureCounts> {
        self.growth.cause = Some(Cause::Erasure);
        let cut = self.cut_history(row, seq).await?;
        let (versions, freed): (i64, i64) = sqlx::query_as(
            "WITH deleted AS (
                 DELETE FROM annals.versions
                 WHERE tenant_id = $1 AND doc_key = $2 AND (seq, created_at) <= ($3, $4)
                 RETURNING length(data) AS bytes
             )
             SELECT count(*), coalesce(sum(bytes), 0) FROM deleted",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(seq)
        .bind(named_by)
        .fetch_one(self.sql())
        .await?;
        row.stored_bytes -= freed;
        self.save_doc(row).await?;
        Ok(counts(row, cut, versions))
    }

    /// What erasing all of its history would give.
    pub(super) async fn count_history(&mut self, id: &DocId) -> Result<ErasureCounts> {
        let row = self.find_doc(id).await?.ok_or(Error::DocNotFound)?;
        let row = row.authentic(self.tenant, &self.keyring)?;
        let cut = self.plan_cut(&row, Seq::MAX).await?;
        Ok(counts(&row, cut, self.count_doc(id).await?.versions as i64))
    }
}
