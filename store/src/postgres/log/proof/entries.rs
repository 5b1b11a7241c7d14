//! Following a stored log from the floor's link to the head's.
//!
//! Only those two links are authentic. The ones stored with the segments prove nothing, but they
//! locate a change whose maker did not compute them anew.

use std::collections::HashMap;

use annals_model::{
    Seq,
    chain::{ActorProof, Hash, Walk},
    governance::{Checkpoint, Finding, FindingKind},
};

use super::{ProofResult, unreadable};
use crate::{
    Error,
    postgres::log::{
        actors::{self, ActorNo, Actors},
        codec::Record,
        reader::TxReader,
        segments::{self, Segment},
    },
    room::work,
};

const STEP_ENTRIES: u64 = 4096;

const STEP_BYTES: usize = 1 << 20;

/// The decoded segments of one step.
struct DecodedSegments {
    records: Vec<Record>,
    /// The last seq of each segment, and the link that it claims there.
    ends: Vec<(Seq, Hash)>,
    /// What is wrong with the segment after these.
    fault: Option<Finding>,
}

impl TxReader {
    /// The walk to the head, marked at the checkpoint.
    pub(crate) async fn check_entries(
        &mut self,
        checkpoint: Option<&Checkpoint>,
    ) -> ProofResult<Walk> {
        let (floor, head) = (self.row.doc.earliest_seq, self.row.doc.head_seq);
        let mut walk = Walk::new(floor, self.row.floor_link, checkpoint.map(|it| it.seq));
        while walk.seq < head {
            walk = self.step(walk, head).await?;
        }
        if walk.link != self.row.head_link {
            // A checkpoint is one more link that can be trusted.
            let (after, last) = match checkpoint.zip(walk.link_at_mark()) {
                Some((checkpoint, link)) if link == checkpoint.hash => (checkpoint.seq, head),
                Some((checkpoint, _)) => (floor, checkpoint.seq),
                None => (floor, head),
            };
            return Err(changed(after.plus(1).min(last), last).into());
        }
        self.check_no_strays().await?;
        Ok(walk)
    }

    async fn step(&mut self, walk: Walk, head: Seq) -> ProofResult<Walk> {
        let (after, to) = (walk.seq, head.min(walk.seq.plus(STEP_ENTRIES)));
        let in_step = |finding: Finding| finding.within(after.plus(1), to);
        let segments = (segments::covering(&mut self.tx, &self.row, (after, to), STEP_BYTES).await)
            .map_err(unreadable(FindingKind::EntriesChanged, in_step))?;
        if segments.is_empty() {
            return Err(missing(after.plus(1), head).into());
        }
        segments::make_room(&segments, (after, head)).await?;
        let runs = work::blocking(move || decode(&segments, after, head)).await?;
        let actors = (actors::of_records(&mut self.tx, &self.row, &runs.records).await)
            .map_err(unreadable(FindingKind::AuthorChanged, in_step))?;
        let proofs = actors.proofs(&self.tx, &self.row);
        Ok(work::blocking(move || follow(walk, runs, &actors, &proofs)).await??)
    }

    /// Rows outside the log: forged, or left behind by putting an older head back. A negative size
    /// could hide a row from the walk, and not from other reads.
    async fn check_no_strays(&mut self) -> ProofResult<()> {
        let stray: Option<(Seq, Seq)> = sqlx::query_as(
            "SELECT first_seq, last_seq FROM annals.segments
             WHERE tenant_id = $1 AND doc_key = $2 AND (last_seq <= $3 OR last_seq > $4 OR size < 0)
             ORDER BY last_seq
             LIMIT 1",
        )
        .bind(self.tx.tenant)
        .bind(self.row.key)
        .bind(self.row.doc.earliest_seq)
        .bind(self.row.spilled_seq())
        .fetch_optional(self.tx.sql())
        .await
        .map_err(Error::from)
        .map_err(unreadable(FindingKind::EntriesAdded, |it| it))?;
        let Some((first, last)) = stray else { return Ok(()) };
        let detail = format!("the database holds {}, outside the log", span(first, last));
        Err(Finding::new(FindingKind::EntriesAdded, detail).within(first, last).into())
    }
}

fn decode(segments: &[Segment], mut after: Seq, head: Seq) -> DecodedSegments {
    let mut runs = DecodedSegments { records: Vec::new(), ends: Vec::new(), fault: None };
    for segment in segments {
        let (next, first, last) = (after.plus(1), segment.first_seq, segment.last_seq);
        let records = if first > next {
            Err(missing(next, first.minus(1).min(head)))
        } else {
            let records = segment.records(after, last).ok();
            records.filter(|_| first == next && last <= head).ok_or_else(|| changed(next, last))
        };
        match records {
            Ok(records) => runs.records.extend(records),
            Err(fault) => return DecodedSegments { fault: Some(fault), ..runs },
        }
        runs.ends.push((last, segment.link));
        after = last;
    }
    runs
}

fn follow(
    mut walk: Walk,
    DecodedSegments { records, ends, fault }: DecodedSegments,
    actors: &Actors,
    proofs: &HashMap<ActorNo, ActorProof>,
) -> Result<Walk, Finding> {
    let mut records = records.into_iter();
    for (last, link) in ends {
        let first = walk.seq.plus(1);
        for record in records.by_ref().take(last.since(walk.seq) as usize) {
            let (seq, proof) = (record.seq, proofs.get(&record.actor));
            let (Some(proof), Ok((entry, _))) = (proof, actors.entry(record)) else {
                let detail = format!("the author of entry {seq} was removed outside Annals");
                return Err(Finding::new(FindingKind::AuthorChanged, detail).at(seq));
            };
            walk.step(&entry, *proof);
        }
        if walk.link != link {
            return Err(changed(first, last));
        }
    }
    fault.map_or(Ok(walk), Err)
}

fn changed(first: Seq, last: Seq) -> Finding {
    let detail = format!(
        "patches, times, authors or their order were changed outside Annals, in {}",
        span(first, last)
    );
    Finding::new(FindingKind::EntriesChanged, detail).within(first, last)
}

fn missing(first: Seq, last: Seq) -> Finding {
    let detail = format!("the log has lost {}", span(first, last));
    Finding::new(FindingKind::EntriesMissing, detail).within(first, last)
}

fn span(first: Seq, last: Seq) -> String {
    if first == last { format!("entry {first}") } else { format!("entries {first} to {last}") }
}
