//! Rewriting a log's entries and its chain, for a redaction.

use std::sync::Arc;

use annals_model::{
    Seq, Snapshot,
    chain::{self, Hash},
    search::Redactor,
};

use super::{
    Unheld, actors,
    codec::Record,
    documents::DocRow,
    links, packs,
    segments::{self, Segment},
    snapshots,
};
use crate::{Result, postgres::db::Tx, room::work};

/// The entries that were changed.
#[derive(Default)]
pub(crate) struct Changed {
    pub count: u64,
    pub first: Option<Seq>,
    pub last: Option<Seq>,
}

/// Masks the entries, and chains them anew from the first that changes, or from `floor` where that
/// is the first snapshot as it will be. Without `unheld` it only counts.
///
/// The caller has checked the chain, or this would make a forged entry authentic.
pub(crate) async fn entries(
    tx: &mut Tx,
    row: &mut DocRow,
    redactor: &Arc<Redactor>,
    floor: Option<&Snapshot>,
    unheld: Option<Unheld>,
) -> Result<Changed> {
    let (mut changed, head) = (Changed::default(), row.doc.head_seq);
    let (mut after, mut link) = match (floor, redactor.first_seq()) {
        (Some(floor), _) => {
            // The link that was here may be a hash of that snapshot.
            row.floor_link = chain::genesis(row.doc.uid, &row.doc.format, floor);
            (floor.seq, row.floor_link)
        }
        (None, Some(first)) if first <= head && head > row.doc.earliest_seq => {
            let first = first.max(row.doc.earliest_seq.plus(1));
            let after = segments::containing(tx, row, first).await?.first_seq.minus(1);
            (after, links::link_at(tx, row, after).await?)
        }
        (None, _) => return Ok(changed),
    };
    while after < head {
        let old = segments::containing(tx, row, after.plus(1)).await?;
        let (span, bytes) = ((after, old.last_seq), old.size as usize);
        let records = segments::records_within(vec![old], span).await?;
        let (actors, redactor) = (actors::of_records(tx, row, &records).await?, redactor.clone());
        let rewrite = move || mask(records, &redactor, &actors, link);
        let (segment, seqs) = work::compute(4 * bytes, rewrite).await??;
        (after, link) = (segment.last_seq, segment.link);
        changed.count += seqs.len() as u64;
        (changed.first, changed.last) =
            (changed.first.or(seqs.first().copied()), seqs.last().copied().or(changed.last));
        if unheld.is_some() {
            segments::delete(tx, row, span).await?;
            segments::insert(tx, row, &[segment]).await?;
        }
    }
    if unheld.is_some() {
        row.head_link = link;
    }
    Ok(changed)
}

/// The new segment, and the seqs that changed in it.
fn mask(
    mut records: Vec<Record>,
    redactor: &Redactor,
    actors: &actors::Actors,
    mut link: Hash,
) -> Result<(Segment, Vec<Seq>)> {
    let mut changed = Vec::new();
    for record in &mut records {
        if let Some(patches) = redactor.patches(record.seq, &record.patches)? {
            record.patches = patches;
            changed.push(record.seq);
        }
        let (entry, actor) = actors.entry(record.clone())?;
        link = chain::link(link, &entry, actor);
    }
    Ok((Segment::of(&records, link)?, changed))
}

/// The snapshots of the pack after the one that starts at `after`, or of the first.
pub(crate) async fn next_pack(
    tx: &mut Tx,
    row: &DocRow,
    after: Option<Seq>,
) -> Result<Vec<Snapshot>> {
    match snapshots::pack_after(tx, row, after).await? {
        Some(first) => snapshots::packed_snapshots(tx, row, first).await,
        None => Ok(Vec::new()),
    }
}

/// Replaces the pack that has snapshots at the seqs of these.
pub(crate) async fn replace_pack(
    tx: &mut Tx,
    row: &mut DocRow,
    new: Vec<Snapshot>,
    _: Unheld,
) -> Result<()> {
    packs::delete(tx, row, new[0].seq, new[0].seq).await?;
    snapshots::insert(tx, row, new).await
}
