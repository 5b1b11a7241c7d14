//! Appending entries. Most join a group commit, and the rest take a transaction of their own.

use crate::storage::Act;
use annals_model::{DocId, chain::Hash, changes::EventType, governance::Action};

use super::acts::new_entry_event;
use crate::{
    Error, Result,
    postgres::{
        audit,
        db::{Mode, TenantDb, meters},
        governance::erasure::in_flight,
        log::{
            append::{self, CachedHead, Heads, check},
            changes, documents, pending,
        },
    },
    storage::linked::LinkedAppend,
};

/// Returns the link at the new head.
pub(super) async fn append(db: &TenantDb, id: &DocId, append: LinkedAppend<'_>) -> Result<Hash> {
    if append.restores.is_none()
        && let Some(link) = append::to_tail(db, id, append).await?
    {
        return Ok(link);
    }
    Box::pin(append_in_transaction(db, id, append)).await
}

/// Writes segments under the lock of the document. A restore is audited with its entry, and an author
/// whose erasure has begun meanwhile is left out.
async fn append_in_transaction(
    db: &TenantDb,
    id: &DocId,
    append: LinkedAppend<'_>,
) -> Result<Hash> {
    let mut tx = db.begin(Mode::Write).await?;
    let mut row = documents::lock(&mut tx, id).await?.ok_or(Error::DocNotFound)?;
    check(&row, append)?;
    let mut pending = pending::begin(&mut tx, &mut row).await?;
    let entries = in_flight::without_erased_authors(&mut tx, append.entries, append.received);
    pending.add(&mut row, entries.await?);
    pending.end_run(&row);
    pending::store(&mut tx, &mut row, &mut pending).await?;
    documents::save(&mut tx, &mut row).await?;
    if let Some((seq, entry)) = append.restores.zip(append.entries.last()) {
        let action = match Act::of_new_entry(id, seq, entry) {
            Act::Revert { .. } => Action::DocumentRevert,
            _ => Action::DocumentRestore,
        };
        if action == Action::DocumentRestore {
            changes::note(&mut tx, &row, EventType::DocumentRestored, Some(seq), None).await?;
        }
        audit::record(&mut tx, new_entry_event(db, action, id, seq, entry.seq)).await?;
    }
    let link = row.head_link;
    let head = CachedHead::new(row, pending.known, tx.keyring.clone());
    meters::commit_if_admitted(tx).await?;
    db.database.state::<Heads>().entry(db.tenant, id).set(head);
    Ok(link)
}
