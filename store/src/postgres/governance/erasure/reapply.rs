//! Erasing again what a receipt names, and nothing that was written after it.

use annals_model::{
    DocId, Seq, UserId,
    governance::{Action, ErasureCounts, ErasureKind, Receipt, Subject},
};

use super::{document, history, old_copies, receipts::receipts_since, user::UserErasure, walk};
use crate::{
    Error, Result,
    postgres::{
        audit::{self, AuditEvent},
        db::{
            Mode, TenantDb, Tx,
            locks::{self, lock_erasure_marks},
        },
        governance::holds,
        log::{
            changes,
            documents::{self, DocRow},
            links, segments,
        },
    },
};

pub(crate) fn replay_of(receipt: &Receipt) -> AuditEvent {
    AuditEvent::new(Action::ErasureReplay).detail("receiptId", receipt.receipt_id)
}

/// Applies a receipt of this tenant for anything but the tenant itself. The caller has checked its
/// signature.
///
/// The counts are of what it found: none at all the second time, and `held` for each document
/// that a hold protects. Each change is audited with it.
pub async fn reapply(db: &TenantDb, receipt: &Receipt) -> Result<ErasureCounts> {
    match receipt.kind {
        ErasureKind::Document | ErasureKind::History => reapply_to_document(db, receipt).await,
        ErasureKind::User => reapply_to_user(db, receipt).await,
        ErasureKind::Passage => super::passage::reapply(db, receipt).await,
        ErasureKind::Tenant => Err(Error::invalid("only the operator erases a tenant")),
    }
}

async fn reapply_to_document(db: &TenantDb, receipt: &Receipt) -> Result<ErasureCounts> {
    let mut tx = db.begin(Mode::Write).await?;
    locks::for_deletion(&mut tx).await?;
    let id: Option<DocId> = sqlx::query_scalar(
        "SELECT id FROM annals.documents WHERE tenant_id = $1 AND uid = $2 FOR NO KEY UPDATE",
    )
    .bind(db.tenant)
    .bind(receipt.uid)
    .fetch_optional(tx.sql())
    .await?;
    let Some(id) = id else { return Ok(ErasureCounts::default()) };
    let allowed = holds::allow_deletion(&mut tx, &id).await?;
    // Trying it on a held document shows whether the hold is in the way, or the history is gone anyway.
    let unheld = allowed.unwrap_or_else(|| holds::allow_trial(&mut tx));
    let counts = if receipt.kind == ErasureKind::History {
        let mut row = documents::lock(&mut tx, &id).await?.ok_or(Error::DocNotFound)?;
        let seq = end_of_erased_history(&mut tx, &row, receipt).await?;
        let epoch = row.epoch;
        let counts =
            history::drop_history(&mut tx, &mut row, seq, receipt.erased_at, unheld).await?;
        if row.epoch == epoch && counts.versions == 0 {
            return Ok(ErasureCounts::default());
        }
        counts
    } else {
        let counts = document::count_document(&mut tx, &id).await?;
        changes::note_erasure(&mut tx, &id).await?;
        documents::delete(&mut tx, &id, unheld).await?;
        counts
    };
    if allowed.is_none() {
        return Ok(ErasureCounts { held: 1, ..ErasureCounts::default() });
    }
    audit::record(&mut tx, replay_of(receipt).doc(&id).detail("counts", counts)).await?;
    tx.commit().await.map(|()| counts)
}

async fn reapply_to_user(db: &TenantDb, receipt: &Receipt) -> Result<ErasureCounts> {
    let mut tx = db.begin(Mode::Write).await?;
    lock_erasure_marks(&mut tx).await?;
    old_copies::mark_erased(&mut tx, receipt, None).await?;
    tx.commit().await?;
    let Some(user) = user_of(db, receipt).await? else { return Ok(ErasureCounts::default()) };
    let fate = receipt.comments.unwrap_or_default();
    walk::all(db, UserErasure { user: &user, fate, until: receipt.erased_at }, Some(receipt)).await
}

/// A receipt has only the hash of its user, so this tries each user of the tenant.
async fn user_of(db: &TenantDb, receipt: &Receipt) -> Result<Option<UserId>> {
    let mut after: Option<UserId> = None;
    loop {
        let mut tx = db.begin(Mode::Read).await?;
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
        .bind(db.tenant)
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

/// The receipt's seq, unless the backup ended before it and the log has gone another way since.
async fn end_of_erased_history(tx: &mut Tx, row: &DocRow, receipt: &Receipt) -> Result<Seq> {
    let seq = receipt.seq.unwrap_or_default();
    if has_history_of(tx, row, receipt).await? {
        return Ok(seq);
    }
    Ok(seq.min(segments::last_written_by(tx, row, receipt.erased_at).await?))
}

/// Whether the log leads through the version that a history's receipt kept, or starts after it.
async fn has_history_of(tx: &mut Tx, row: &DocRow, receipt: &Receipt) -> Result<bool> {
    let seq = receipt.seq.unwrap_or_default();
    // A redaction of the version that it kept has taken the link out.
    Ok(seq < row.doc.earliest_seq
        || seq <= row.doc.head_seq && receipt.link.is_none()
        || seq <= row.doc.head_seq && Some(links::link_at(tx, row, seq).await?) == receipt.link)
}

/// The document of a history's receipt that has been replayed, if it does not start at the version
/// that the receipt kept. Its content may then have what was deleted after the backup, until
/// someone has looked at it and erased its history again.
pub(crate) async fn unfinished_history(db: &TenantDb, receipt: &Receipt) -> Result<Option<DocId>> {
    if receipt.kind != ErasureKind::History {
        return Ok(None);
    }
    let mut tx = db.begin(Mode::Read).await?;
    let query = "SELECT id FROM annals.documents WHERE tenant_id = $1 AND uid = $2";
    let id = sqlx::query_scalar::<_, DocId>(query).bind(tx.tenant).bind(receipt.uid);
    let Some(id) = id.fetch_optional(tx.sql()).await? else { return Ok(None) };
    let row = documents::find(&mut tx, &id).await?.ok_or(Error::DocNotFound)?;
    let this_and_later = receipts_since(&mut tx, receipt.kind, &id, receipt.erased_at).await?;
    for candidate in this_and_later.iter().filter(|it| it.uid == receipt.uid) {
        let is_cut = candidate.seq <= Some(row.doc.earliest_seq);
        if is_cut && has_history_of(&mut tx, &row, candidate).await? {
            return Ok(None);
        }
    }
    Ok(Some(id))
}
