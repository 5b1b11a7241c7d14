//! Sealing: merging a document's small rows into full segments and packs.
//!
//! It changes how entries and snapshots are grouped, and nothing that a MAC or the chain covers. So
//! it raises no epoch, and writers keep their cached heads.

pub mod again;
mod merge;
mod unsealed;

use std::time::Duration;

use annals_model::Seq;
use serde::Serialize;

use self::merge::Sealed;
pub(crate) use self::unsealed::set_unsealed;
use super::documents::{self, DocKey, DocRow};
use crate::{
    Error, Result,
    fair::memory,
    postgres::db::{
        Database, Mode, TenantDb,
        jobs::{self, Job, Next},
        spans::{self, Traced},
    },
};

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

/// Seals a tenant's documents that are due. The table `unsealed` says which those are.
#[derive(Serialize)]
#[serde(tag = "kind", rename = "sealing")]
struct SealingJob {}

impl Job for SealingJob {
    fn name(&self) -> String {
        "sealing".into()
    }
}

/// Queues the job for each tenant that has a document due.
pub async fn schedule(database: &Database) -> Result<()> {
    for tenant in unsealed::due_tenants(database).await? {
        let queued = async {
            let mut tx = database.tenant(tenant).begin(Mode::Write).await?;
            jobs::enqueue_unless_present(&mut tx, &SealingJob {}).await?;
            tx.commit().await
        };
        if let Err(error) = queued.await {
            tracing::warn!(%tenant, error = %error.for_log(), "sealing failed; it is tried again later");
        }
    }
    Ok(())
}

pub async fn job_step(db: &TenantDb) -> Result<Next> {
    let (tenant, docs) = (db.tenant, unsealed::take_due(db).await?);
    for doc in &docs {
        if let Err(error) = seal(db, *doc, Some(PATIENCE)).traced(spans::sealing(tenant)).await {
            tracing::warn!(%tenant, error = %error.for_log(), "a document was not sealed; it is tried again later");
        }
    }
    Ok(if docs.is_empty() { Next::Done } else { Next::after(Duration::ZERO, &SealingJob {}) })
}

/// Seals all that was written before the call. It ends however fast more is written.
pub async fn compact(db: &TenantDb) -> Result<Compacted> {
    let (mut compacted, mut after) = (Compacted::default(), DocKey::default());
    let Some(newest) = unsealed::newest_unsealed_doc(db).await? else { return Ok(compacted) };
    loop {
        let docs = unsealed::unsealed_docs(db, after, newest).await?;
        let Some(last) = docs.last() else { return Ok(compacted) };
        after = *last;
        for doc in docs {
            match seal(db, doc, None).traced(spans::sealing(db.tenant)).await {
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
async fn seal(db: &TenantDb, doc: DocKey, patience: Option<Duration>) -> Result<i64> {
    let (mut goal, mut freed) = (None, 0);
    while let Some((row, bytes)) = memory::patiently(|| step(db, doc, patience)).await? {
        freed += bytes;
        let goal: Seq = *goal.get_or_insert(row.doc.head_seq);
        if row.sealed_seq >= goal.min(row.doc.head_seq) {
            break;
        }
    }
    Ok(freed)
}

/// The document's row afterwards and the bytes freed, unless it is gone.
async fn step(
    db: &TenantDb,
    doc: DocKey,
    patience: Option<Duration>,
) -> Result<Option<(DocRow, i64)>> {
    let mut tx = db.begin(Mode::Write).await?;
    if let Some(patience) = patience {
        tx.wait_for_locks(patience).await?;
    }
    let Some(mut row) = documents::lock_by_key(&mut tx, doc).await? else { return Ok(None) };
    let sealed = row.sealed_seq.max(row.doc.earliest_seq).min(row.doc.head_seq);
    let segments_reach = merge::merge_segments(&mut tx, &mut row, sealed, Sealed::Stays).await?;
    row.sealed_seq =
        merge::merge_packs(&mut tx, &mut row, (sealed, segments_reach), Sealed::Stays).await?;
    let freed = -row.unsaved_bytes();
    documents::save(&mut tx, &mut row).await?;
    tx.commit().await?;
    Ok(Some((row, freed)))
}
