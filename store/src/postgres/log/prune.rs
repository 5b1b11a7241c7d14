//! Raising a document's floor: dropping all that lies before one of its snapshots.

use annals_model::Seq;

use super::{
    documents::{self, DocRow},
    links,
    segments::{self, Segment},
    snapshots, tally,
};
use crate::{Result, postgres::db::Tx};

/// Makes the snapshot at `floor` the start of the history, and saves the row.
pub(super) async fn raise_floor(tx: &mut Tx, row: &mut DocRow, floor: Seq) -> Result<()> {
    if floor <= row.doc.earliest_seq {
        return Ok(());
    }
    let cut = segments::containing(tx, row, floor).await?;
    // The link needs the actors, some of whom `untally` deletes.
    let floor_link = links::link_within(tx, row, &cut, floor).await?;
    tally::remove_before(tx, row, floor).await?;
    segments::delete(tx, row, (Seq::ZERO, cut.last_seq)).await?;
    if floor < cut.last_seq {
        let rest = Segment::of(&cut.records(floor, cut.last_seq)?, cut.link)?;
        segments::insert(tx, row, &[rest]).await?;
    }
    snapshots::delete_before(tx, row, floor).await?;
    (row.doc.earliest_seq, row.floor_link) = (floor, floor_link);
    row.floor_at = cut.records(floor.minus(1), floor)?.pop().map(|record| record.at);
    row.sealed_seq = row.sealed_seq.max(floor);
    row.epoch += 1;
    documents::save(tx, row).await
}
