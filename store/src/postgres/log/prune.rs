//! Raising a document's floor: dropping all that lies before one of its snapshots.

use annals_model::{
    Seq,
    chain::{self, Hash},
};

use super::{row::DocRow, segments::Segment};
use crate::{Error, Result, postgres::transaction::Tx};

impl Tx {
    /// Makes the snapshot at `floor` the start of the history, and saves the row.
    pub(super) async fn raise_floor(&mut self, row: &mut DocRow, floor: Seq) -> Result<()> {
        if floor <= row.doc.earliest_seq {
            return Ok(());
        }
        let cut = self.segment_with(row, floor).await?;
        // The link needs the actors, some of whom `untally` deletes.
        let floor_link = self.link_within(row, &cut, floor).await?;
        self.untally(row, floor).await?;
        self.delete_segments(row, (Seq::ZERO, cut.last_seq)).await?;
        if floor < cut.last_seq {
            let rest = Segment::of(&cut.records(floor, cut.last_seq)?, cut.link)?;
            self.insert_segments(row, &[rest]).await?;
        }
        self.delete_snapshots_before(row, floor).await?;
        (row.doc.earliest_seq, row.floor_link) = (floor, floor_link);
        row.floor_at = cut.records(floor.minus(1), floor)?.pop().map(|record| record.at);
        row.sealed_seq = row.sealed_seq.max(floor);
        row.epoch += 1;
        self.save_doc(row).await
    }

    pub(super) async fn segment_with(&mut self, row: &DocRow, seq: Seq) -> Result<Segment> {
        let segment = self.segments(row, (seq.minus(1), seq), 1).await?.pop();
        segment
            .filter(|segment| segment.first_seq <= seq)
            .ok_or_else(|| Error::Corrupt(format!("entry {seq} is missing")))
    }

    /// The chain at `seq`, as the stored links and entries give it.
    pub(in crate::postgres) async fn link_at(&mut self, row: &DocRow, seq: Seq) -> Result<Hash> {
        if seq == row.doc.earliest_seq {
            return Ok(row.floor_link);
        }
        let segment = self.segment_with(row, seq).await?;
        self.link_within(row, &segment, seq).await
    }

    /// The chain at `seq`, which `segment` holds. A wrong one would not lead to the head's.
    async fn link_within(&mut self, row: &DocRow, segment: &Segment, seq: Seq) -> Result<Hash> {
        if seq == segment.last_seq {
            return Ok(segment.link);
        }
        let before = segment.first_seq.minus(1);
        let mut link = if before > row.doc.earliest_seq {
            self.segment_with(row, before).await?.link
        } else {
            row.floor_link
        };
        let records = segment.records(before, seq)?;
        let actors = self.actors_of(row, &records).await?;
        for record in records {
            let (entry, actor) = actors.entry(record)?;
            link = chain::link(link, &entry, actor);
        }
        Ok(link)
    }
}
