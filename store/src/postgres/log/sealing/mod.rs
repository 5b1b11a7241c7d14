//! Sealing: merging a document's small rows into full segments and packs.
//!
//! It changes how entries and snapshots are grouped, and nothing that a MAC or the chain covers. So
//! it raises no epoch, and writers keep their cached heads.

mod merge;
mod queue;

use std::{convert::Infallible, time::Duration};

use annals_model::{Seq, TenantId};
use serde::Serialize;

use super::row::{DocKey, DocRow};
use crate::{
    Error, Result,
    fair::memory,
    postgres::{
        Database, PostgresStorage,
        telemetry::spans::{self, Traced},
        transaction::Mode,
    },
};

const POLL: Duration = Duration::from_secs(1);
/// How long the background waits for a document that an import holds, with all others behind it.
const PATIENCE: Duration = Duration::from_millis(500);

/// What a compaction did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Compacted {
    /// How many had something to seal.
    pub documents: u64,
    /// By how much `storedBytes` fell.
    pub freed_bytes: i64,
    /// Documents whose stored data is corrupt. They are left as they are.
    pub corrupt_documents: u64,
}

impl Database {
    /// Seals the documents of all tenants as they fall due. Any number of nodes may do so.
    pub(in crate::postgres) async fn seal_forever(&self) -> Infallible {
        loop {
            let mut sealed = 0;
            let due = self.tenants_due_for_sealing().await.unwrap_or_else(|error| {
                tracing::debug!(error = %error.for_log(), "sealing waits until the database answers");
                Vec::new()
            });
            for tenant in due {
                sealed += self.seal_some(tenant).await.unwrap_or_else(|error| {
                    tracing::warn!(%tenant, error = %error.for_log(), "sealing failed; it is tried again later");
                    0
                });
            }
            if sealed == 0 {
                tokio::time::sleep(POLL).await;
            }
        }
    }

    async fn seal_some(&self, tenant: TenantId) -> Result<usize> {
        let storage = self.storage(tenant);
        let docs = storage.claim_due_docs().await?;
        for doc in &docs {
            if let Err(error) =
                storage.seal(*doc, Some(PATIENCE)).traced(spans::sealing(tenant)).await
            {
                tracing::warn!(%tenant, error = %error.for_log(), "a document was not sealed; it is tried again later");
            }
        }
        Ok(docs.len())
    }
}

impl PostgresStorage {
    /// Seals all that was written before the call. It ends however fast more is written.
    pub async fn compact(&self) -> Result<Compacted> {
        let (mut compacted, mut after) = (Compacted::default(), DocKey::default());
        let Some(newest) = self.newest_unsealed_doc().await? else { return Ok(compacted) };
        loop {
            let docs = self.unsealed_docs(after, newest).await?;
            let Some(last) = docs.last() else { return Ok(compacted) };
            after = *last;
            for doc in docs {
                match self.seal(doc, None).traced(spans::sealing(self.tenant)).await {
                    Ok(freed) => {
                        compacted.documents += 1;
                        compacted.freed_bytes += freed;
                    }
                    Err(Error::Corrupt(_)) => compacted.corrupt_documents += 1,
                    Err(error) => return Err(error),
                }
            }
        }
    }

    /// Seals a document up to the head that it has now, in short transactions, since appends wait
    /// for each. Returns the bytes that it freed.
    async fn seal(&self, doc: DocKey, patience: Option<Duration>) -> Result<i64> {
        let (mut goal, mut freed) = (None, 0);
        while let Some((row, bytes)) = memory::patiently(|| step(self, doc, patience)).await? {
            freed += bytes;
            let goal: Seq = *goal.get_or_insert(row.doc.head_seq);
            if row.sealed_seq >= goal.min(row.doc.head_seq) {
                break;
            }
        }
        Ok(freed)
    }
}

/// The document's row afterwards and the bytes freed, unless it is gone.
async fn step(
    storage: &PostgresStorage,
    doc: DocKey,
    patience: Option<Duration>,
) -> Result<Option<(DocRow, i64)>> {
    let mut tx = storage.begin(Mode::Write).await?;
    if let Some(patience) = patience {
        tx.wait_for_locks(patience).await?;
    }
    let Some(mut row) = tx.lock_doc_by_key(doc).await? else { return Ok(None) };
    let sealed = row.sealed_seq.max(row.doc.earliest_seq).min(row.doc.head_seq);
    let segments_reach = tx.merge_segments(&mut row, sealed).await?;
    row.sealed_seq = tx.merge_packs(&mut row, (sealed, segments_reach)).await?;
    let freed = -row.unsaved_bytes();
    tx.save_doc(&mut row).await?;
    tx.commit().await?;
    Ok(Some((row, freed)))
}
