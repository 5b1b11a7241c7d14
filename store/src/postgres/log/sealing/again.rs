//! Sealing the long documents of release 0.1.0 again, so that their packs get deltas and their
//! segments summaries.

use std::time::Duration;

use annals_model::Seq;
use serde::{Deserialize, Serialize};

use super::{
    PATIENCE,
    merge::{self, Sealed},
};
use crate::{
    Error, Result,
    fair::memory,
    postgres::{
        db::{
            Mode, TenantDb,
            jobs::{Job, Next},
        },
        log::{
            documents::{self, DocKey},
            segments::MAX_ENTRIES,
        },
    },
};

/// A document with fewer bytes, and less than a segment of entries, has nothing to gain.
const FROM_BYTES: i64 = 64 << 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(tag = "kind", rename = "resealing", default)]
pub struct ResealingJob {
    /// The last document that is done.
    after: DocKey,
    /// The one that is under way, and how far it has come.
    within: Option<(DocKey, Seq)>,
}

impl Job for ResealingJob {
    fn name(&self) -> String {
        "resealing".into()
    }
}

pub async fn job_step(db: &TenantDb, ResealingJob { after, within }: ResealingJob) -> Result<Next> {
    let next = if within.is_some() { within } else { next_document(db, after).await? };
    let Some((doc, from)) = next else { return Ok(Next::Done) };
    let job = match memory::patiently(|| step(db, doc, from)).await {
        Ok(Some(reach)) => ResealingJob { after, within: Some((doc, reach)) },
        // A corrupt document stays as it is, for a verification to find.
        Ok(None) | Err(Error::Corrupt(_)) => ResealingJob { after: doc, within: None },
        Err(error) => return Err(error),
    };
    Ok(Next::after(Duration::ZERO, &job))
}

async fn next_document(db: &TenantDb, after: DocKey) -> Result<Option<(DocKey, Seq)>> {
    let mut tx = db.begin(Mode::Read).await?;
    let next = sqlx::query_as(
        "SELECT doc_key, earliest_seq FROM annals.documents
         WHERE tenant_id = $1 AND doc_key > $2 AND (stored_bytes >= $3 OR head_seq - earliest_seq >= $4)
         ORDER BY doc_key
         LIMIT 1",
    )
    .bind(db.tenant)
    .bind(after)
    .bind(FROM_BYTES)
    .bind(MAX_ENTRIES as i64)
    .fetch_optional(tx.sql())
    .await?;
    tx.commit().await.map(|()| next)
}

/// How far it came, unless the document is done.
async fn step(db: &TenantDb, doc: DocKey, from: Seq) -> Result<Option<Seq>> {
    let mut tx = db.begin(Mode::Write).await?;
    tx.wait_for_locks(PATIENCE).await?;
    let Some(mut row) = documents::lock_by_key(&mut tx, doc).await? else { return Ok(None) };
    let (from, rule) = (from.max(row.doc.earliest_seq), Sealed::IsWrittenAgain);
    if from >= row.sealed_seq.min(row.doc.head_seq) {
        return Ok(None);
    }
    let reach = merge::merge_segments(&mut tx, &mut row, from, rule).await?;
    let reach = merge::merge_packs(&mut tx, &mut row, (from, reach), rule).await?;
    documents::save(&mut tx, &mut row).await?;
    tx.commit().await.map(|()| Some(reach))
}
