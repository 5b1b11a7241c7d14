//! Keeping a redacted passage from coming back in an old export's threads and named versions.
//!
//! The import refuses its entries where they differ from stored ones. Those that a restored backup lacks are
//! left to the next replay.

use annals_model::{
    DocInfo, FormatName, NamedVersion, Snapshot, Thread, Timestamp,
    governance::{ErasureKind, Receipt},
    search::{Fill, Finder, mask_thread},
};

use super::replay::recognise;
use crate::{
    Result,
    postgres::{
        db::Tx,
        governance::{erasure::receipts_since, search::document::unreadable},
        log::comments,
    },
    room::work,
};

async fn redactions_since(tx: &mut Tx, doc: &DocInfo, time: Timestamp) -> Result<Vec<Receipt>> {
    let receipts = receipts_since(tx, ErasureKind::Passage, &doc.id, time).await?;
    Ok(receipts.into_iter().filter(|receipt| receipt.uid == Some(doc.uid)).collect())
}

pub(crate) async fn thread_without_passages(
    tx: &mut Tx,
    doc: &DocInfo,
    mut thread: Thread,
) -> Result<Thread> {
    // A thread's own time comes from an editor's clock, so it spares none.
    for receipt in redactions_since(tx, doc, Timestamp::MIN).await? {
        let found = recognise(tx, &receipt, FormatName::OPAQUE, thread.json().clone()).await?;
        let Some(passage) = found else { continue };
        let masked = comments::examine(&thread, move |thread| mask_thread(&passage, thread));
        thread = masked.await??.unwrap_or(thread);
    }
    Ok(thread)
}

pub(crate) async fn version_without_passages(
    tx: &mut Tx,
    doc: &DocInfo,
    mut version: NamedVersion,
) -> Result<NamedVersion> {
    for receipt in redactions_since(tx, doc, version.created_at).await? {
        let (format, state) = (doc.format.clone(), version.state.clone());
        let Some(passage) = recognise(tx, &receipt, format.clone(), state.clone()).await? else {
            continue;
        };
        let state = Snapshot { seq: version.seq, state };
        let mask = move || Finder::replace_in_state(&format, &passage, &state, Fill::Mask);
        version.state = work::blocking(mask).await?.map_err(unreadable)?.unwrap_or(version.state);
    }
    Ok(version)
}
