//! Cutting a history at any seq: finding the place, counting what goes, and making the snapshot
//! that the rest starts from.

use annals_model::{Budget, Replayer, Seq, Snapshot, chain};

use super::{
    Unheld, actors,
    documents::{self, DocRow},
    links, prune, segments, snapshot_seqs,
    snapshots::{self, SnapshotWrite},
};
use crate::{Error, Result, postgres::db::Tx, room::Version};

/// A new floor, and what lies before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    pub floor: Seq,
    pub entries: u64,
    pub snapshots: u64,
}

/// `None` also for a library user's own format.
fn replayer(row: &DocRow) -> Option<Replayer> {
    row.doc.format.replayer().ok().flatten()
}

/// Where a cut at `seq` ends: there where the format replays, and otherwise at the last
/// snapshot up to it.
pub(crate) async fn floor_for(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<Seq> {
    let seq = seq.min(row.doc.head_seq).max(row.doc.earliest_seq);
    match replayer(row) {
        Some(_) => Ok(seq),
        None => snapshot_seqs::at(tx, row, seq).await,
    }
}

/// What [`apply`] would do.
pub(crate) async fn plan(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<Cut> {
    let floor = floor_for(tx, row, seq).await?;
    let snapshots = snapshot_seqs::count_before(tx, row, floor).await?;
    Ok(Cut { floor, entries: floor.since(row.doc.earliest_seq), snapshots })
}

/// Drops the history up to [`floor_for`] `seq`, and saves the row. The caller has
/// locked it. Named versions and comments stay.
pub(crate) async fn apply(tx: &mut Tx, row: &mut DocRow, seq: Seq, unheld: Unheld) -> Result<Cut> {
    let cut = plan(tx, row, seq).await?;
    let is_stored = snapshot_seqs::at(tx, row, cut.floor).await? == cut.floor;
    // A client's own snapshot may carry deleted text, which a replayed one never does.
    let needs_replay =
        !is_stored || row.doc.format.capabilities().is_some_and(|it| it.keeps_deleted);
    if let Some(replayer) = replayer(row).filter(|_| needs_replay) {
        let snapshot = replay_to(tx, row, replayer, cut.floor).await?;
        if snapshots::put(tx, row, snapshot, Some(unheld)).await? == SnapshotWrite::Replaced {
            row.epoch += 1;
            documents::save(tx, row).await?;
        }
    }
    prune::raise_floor(tx, row, cut.floor).await?;
    Ok(cut)
}

/// The state at `seq`, from entries that lead to the stored chain. A forged one would pass
/// into an authentic snapshot, and the cut would then destroy the evidence.
async fn replay_to(tx: &mut Tx, row: &DocRow, replayer: Replayer, seq: Seq) -> Result<Snapshot> {
    let mut version = Version::open(replayer, snapshots::at(tx, row, seq).await?).await?;
    let start = version.seq();
    if start == seq {
        return version.into_snapshot().await;
    }
    let end = segments::containing(tx, row, seq).await?;
    let (mut after, mut link) = (start, links::link_at(tx, row, start).await?);
    while after < end.last_seq {
        let records = segments::records(tx, row, (after, end.last_seq), Budget::REPLY).await?;
        let actors = actors::of_records(tx, row, &records).await?;
        let mut entries = Vec::with_capacity(records.len());
        for record in records {
            let (entry, actor) = actors.entry(record)?;
            (after, link) = (entry.seq, chain::link(link, &entry, actor));
            entries.extend((entry.seq <= seq).then_some(entry));
        }
        version = version.advance(entries).await?;
    }
    if link != end.link || (after == row.doc.head_seq && link != row.head_link) {
        return Err(Error::Corrupt(format!(
            "an entry up to seq {after} was changed outside Annals"
        )));
    }
    version.into_snapshot().await
}
