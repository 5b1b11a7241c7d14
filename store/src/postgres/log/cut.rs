//! Cutting a history at any seq: finding the place, counting what goes, and making the snapshot
//! that the rest starts from.

use annals_model::{Budget, Format, Replayer, Seq, Snapshot, Timestamp, chain, format::yjs::Yjs};

use super::{Put, row::DocRow};
use crate::{Error, Result, postgres::transaction::Tx, room::Version, storage::OnExisting};

/// A new floor, and what lies before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::postgres) struct Cut {
    pub floor: Seq,
    pub entries: u64,
    pub snapshots: u64,
}

/// `None` also for a library user's own format.
fn replayer(row: &DocRow) -> Option<Replayer> {
    row.doc.format.replayer().ok().flatten()
}

impl Tx {
    /// Where a cut at `seq` ends: there where the format replays, and otherwise at the last
    /// snapshot up to it.
    pub(in crate::postgres) async fn floor_for(&mut self, row: &DocRow, seq: Seq) -> Result<Seq> {
        let seq = seq.min(row.doc.head_seq).max(row.doc.earliest_seq);
        match replayer(row) {
            Some(_) => Ok(seq),
            None => self.snapshot_seq_at(row, seq).await,
        }
    }

    /// What [`Tx::cut_history`] would do.
    pub(in crate::postgres) async fn plan_cut(&mut self, row: &DocRow, seq: Seq) -> Result<Cut> {
        let floor = self.floor_for(row, seq).await?;
        let snapshots = self.count_snapshots_before(row, floor).await?;
        Ok(Cut { floor, entries: floor.since(row.doc.earliest_seq), snapshots })
    }

    /// Drops the history up to [`Tx::floor_for`] `seq`, and saves the row. The caller has
    /// locked it and checked for holds. Named versions and comments stay.
    pub(in crate::postgres) async fn cut_history(
        &mut self,
        row: &mut DocRow,
        seq: Seq,
    ) -> Result<Cut> {
        let cut = self.plan_cut(row, seq).await?;
        let is_stored = self.snapshot_seq_at(row, cut.floor).await? == cut.floor;
        // A client's own Yjs snapshot can carry deleted text, which a replayed one never does.
        let needs_replay = !is_stored || row.doc.format.as_str() == Yjs::NAME;
        if let Some(replayer) = replayer(row).filter(|_| needs_replay) {
            let snapshot = self.replay_to(row, replayer, cut.floor).await?;
            if self.put_snapshot(row, snapshot, OnExisting::Replace).await? == Put::Replaced {
                row.epoch += 1;
                self.save_doc(row).await?;
            }
        }
        self.raise_floor(row, cut.floor).await?;
        Ok(cut)
    }

    /// The last entry written at or before `time`, or the floor if no kept one was.
    pub(in crate::postgres) async fn last_written_by(
        &mut self,
        row: &DocRow,
        time: Timestamp,
    ) -> Result<Seq> {
        if row.doc.updated_at <= time {
            return Ok(row.doc.head_seq);
        }
        // Times never run backwards, so this reads only the segments that are old enough, and one.
        let straddling: Option<(Seq, Seq)> = sqlx::query_as(
            "SELECT first_seq, last_seq FROM annals.segments
             WHERE tenant_id = $1 AND doc_key = $2 AND last_at > $3
             ORDER BY last_seq
             LIMIT 1",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(time)
        .fetch_optional(self.sql())
        .await?;
        let tail = || row.tail_segment().map(|tail| (tail.first_seq, tail.last_seq));
        let Some((first, last)) = straddling.or_else(tail) else { return Ok(row.doc.earliest_seq) };
        let records = self.records(row, (first.minus(1), last), Budget::REPLY).await?;
        Ok(first.minus(1).plus(records.partition_point(|record| record.at <= time) as u64))
    }

    /// The state at `seq`, from entries that lead to the stored chain. A forged one would pass
    /// into an authentic snapshot, and the cut would then destroy the evidence.
    async fn replay_to(&mut self, row: &DocRow, replayer: Replayer, seq: Seq) -> Result<Snapshot> {
        let mut version = Version::open(replayer, self.snapshot_at(row, seq).await?).await?;
        let start = version.seq();
        if start == seq {
            return version.into_snapshot().await;
        }
        let end = self.segment_with(row, seq).await?;
        let (mut after, mut link) = (start, self.link_at(row, start).await?);
        while after < end.last_seq {
            let records = self.records(row, (after, end.last_seq), Budget::REPLY).await?;
            let actors = self.actors_of(row, &records).await?;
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
}
