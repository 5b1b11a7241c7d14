//! Erasing again what a receipt names, and nothing that was written after it.

use annals_model::{
    DocId, Seq, UserId,
    governance::{Action, ErasureCounts, ErasureKind, Receipt, Subject},
};

use super::{in_flight::lock_marks, receipts_since, user::Departure};
use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        log::DocRow,
        transaction::{Mode, Tx},
    },
};

pub(super) fn replay_of(receipt: &Receipt) -> Event {
    Event::new(Action::ErasureReplay).detail("receiptId", receipt.receipt_id)
}

impl PostgresStorage {
    /// Applies a receipt of this tenant for a document, a history or a user. The caller has checked
    /// its signature.
    ///
    /// The counts are of what it found: none at all the second time, and `held` for each document
    /// that a hold protects. Each change is audited with it.
    pub async fn erase_again(&self, receipt: &Receipt) -> Result<ErasureCounts> {
        match receipt.kind {
            ErasureKind::Document | ErasureKind::History => self.erase_doc_again(receipt).await,
            ErasureKind::User => self.erase_user_again(receipt).await,
            ErasureKind::Tenant => Err(Error::invalid("only the operator erases a tenant")),
        }
    }

    async fn erase_doc_again(&self, receipt: &Receipt) -> Result<ErasureCounts> {
        let mut tx = self.begin(Mode::Write).await?;
        tx.lock_tenant_for_deletion().await?;
        let id: Option<DocId> = sqlx::query_scalar(
            "SELECT id FROM annals.documents WHERE tenant_id = $1 AND uid = $2 FOR NO KEY UPDATE",
        )
        .bind(self.tenant)
        .bind(receipt.uid)
        .fetch_optional(tx.sql())
        .await?;
        let Some(id) = id else { return Ok(ErasureCounts::default()) };
        let is_held = tx.is_held(&id).await?;
        let counts = if receipt.kind == ErasureKind::History {
            let mut row = tx.lock_doc(&id).await?.ok_or(Error::DocNotFound)?;
            let seq = tx.end_of_erased_history(&row, receipt).await?;
            let epoch = row.epoch;
            let counts = tx.erase_history(&mut row, seq, receipt.erased_at).await?;
            if row.epoch == epoch && counts.versions == 0 {
                return Ok(ErasureCounts::default());
            }
            counts
        } else {
            let counts = tx.count_doc(&id).await?;
            tx.delete_doc(&id).await?;
            counts
        };
        // Rolled back. Trying first spares a held history that is gone already from being reported.
        if is_held {
            return Ok(ErasureCounts { held: 1, ..ErasureCounts::default() });
        }
        tx.audit(replay_of(receipt).doc(&id).detail("counts", counts)).await?;
        tx.commit().await.map(|()| counts)
    }

    async fn erase_user_again(&self, receipt: &Receipt) -> Result<ErasureCounts> {
        let mut tx = self.begin(Mode::Write).await?;
        lock_marks(&mut tx).await?;
        tx.mark_erased(receipt, None).await?;
        tx.commit().await?;
        let (mut counts, mut after) = (ErasureCounts::default(), None);
        let Some(user) = self.user_of(receipt).await? else { return Ok(counts) };
        let fate = receipt.comments.unwrap_or_default();
        let who = Departure { user: &user, fate, until: receipt.erased_at };
        loop {
            let mut tx = self.begin(Mode::Write).await?;
            tx.lock_tenant_for_deletion().await?;
            let Some(doc) = tx.next_doc_of(&user, after).await? else { return Ok(counts) };
            let removed = tx.remove_user(doc, who).await?;
            if removed.counts.documents > 0 {
                tx.mark_times(receipt, removed.times).await?;
                tx.audit(replay_of(receipt).user(&user).detail("counts", removed.counts)).await?;
                tx.commit().await?;
            }
            counts += removed.counts;
            after = Some(doc);
        }
    }

    /// A receipt has only the hash of its user, so this tries each user of the tenant.
    async fn user_of(&self, receipt: &Receipt) -> Result<Option<UserId>> {
        let mut after: Option<UserId> = None;
        loop {
            let mut tx = self.begin(Mode::Read).await?;
            let mut users: Vec<UserId> = sqlx::query_scalar(
                "(SELECT DISTINCT user_id FROM annals.actors
                  WHERE tenant_id = $1 AND user_id > $2 ORDER BY 1 LIMIT $3)
                 UNION
                 (SELECT DISTINCT user_id FROM annals.commenters
                  WHERE tenant_id = $1 AND user_id > $2 ORDER BY 1 LIMIT $3)
                 UNION
                 (SELECT DISTINCT user_id FROM annals.kept_commenters
                  WHERE tenant_id = $1 AND user_id > $2 ORDER BY 1 LIMIT $3)
                 ORDER BY 1 LIMIT $3",
            )
            .bind(self.tenant)
            .bind(after.as_ref().map_or("", UserId::as_str))
            .bind(1000_i64)
            .fetch_all(tx.sql())
            .await?;
            let found = users.iter().find(|it| tx.hash_of(Subject::User(it)) == receipt.subject);
            tx.commit().await?;
            if found.is_some() || users.is_empty() {
                return Ok(found.cloned());
            }
            after = users.pop();
        }
    }
}

impl Tx {
    /// The receipt's seq, unless the backup ended before it and the log has gone another way since.
    async fn end_of_erased_history(&mut self, row: &DocRow, receipt: &Receipt) -> Result<Seq> {
        let seq = receipt.seq.unwrap_or_default();
        if has_history_of(self, row, receipt).await? {
            return Ok(seq);
        }
        Ok(seq.min(self.last_written_by(row, receipt.erased_at).await?))
    }
}

/// Whether the log leads through the version that a history's receipt kept, or starts after it.
async fn has_history_of(tx: &mut Tx, row: &DocRow, receipt: &Receipt) -> Result<bool> {
    let seq = receipt.seq.unwrap_or_default();
    Ok(seq < row.doc.earliest_seq
        || seq <= row.doc.head_seq && Some(tx.link_at(row, seq).await?) == receipt.link)
}

/// The document of a history's receipt that has been replayed, if it does not start at the version
/// that the receipt kept. Its content may then have what was deleted after the backup, until
/// someone has looked at it and erased its history again.
pub(super) async fn unfinished_history(
    storage: &PostgresStorage,
    receipt: &Receipt,
) -> Result<Option<DocId>> {
    if receipt.kind != ErasureKind::History {
        return Ok(None);
    }
    let mut tx = storage.begin(Mode::Read).await?;
    let query = "SELECT id FROM annals.documents WHERE tenant_id = $1 AND uid = $2";
    let id = sqlx::query_scalar::<_, DocId>(query).bind(tx.tenant).bind(receipt.uid);
    let Some(id) = id.fetch_optional(tx.sql()).await? else { return Ok(None) };
    let row = tx.find_doc(&id).await?.ok_or(Error::DocNotFound)?;
    let this_and_later = receipts_since(&mut tx, receipt.kind, &id, receipt.erased_at).await?;
    for candidate in this_and_later.iter().filter(|it| it.uid == receipt.uid) {
        let is_cut = candidate.seq <= Some(row.doc.earliest_seq);
        if is_cut && has_history_of(&mut tx, &row, candidate).await? {
            return Ok(None);
        }
    }
    Ok(Some(id))
}
