//! One document of an import, as far as it has been read: checked, replayed and batched. No I/O.

mod memory;

use annals_model::{
    DocId, Entry, FormatName, Replayer, Replica, Seq, Snapshot, Timestamp,
    archive::{DocumentLine, EntryLine, Imported, Line},
};

use super::{at_line, blocking, overlap::Overlap, source::Lines, target::Batch};
use crate::{
    Error, Policy, Result,
    fair::memory::{Reservation, cost::Replaying},
    room::{Cadence, Version},
    storage::{NewDoc, Stage},
    world,
};

pub(super) struct Draft {
    id: DocId,
    format: FormatName,
    start: Snapshot,
    /// The stored document that has this id.
    pub overlap: Option<Overlap>,
    /// `None` on `opaque`.
    replay: Option<Replay>,
    /// The last entry read.
    at: Seq,
    /// Both are unknown until the `document` line or the first entry gives a time.
    created_at: Option<Timestamp>,
    updated_at: Option<Timestamp>,
    pub batch: Batch,
    pub counts: Imported,
    cost: Replaying,
    memory: Reservation,
}

struct Replay {
    replayer: Replayer,
    replica: Replica,
    policy: Policy,
    cadence: Cadence,
}

impl Replay {
    /// Applies an entry, and returns whether a snapshot is due after it.
    fn apply(&mut self, entry: &Entry) -> Result<bool> {
        let is_due = self.cadence.apply(self.policy, &mut self.replica, entry)?;
        if is_due {
            self.cadence = Cadence::after(entry.seq);
        }
        Ok(is_due)
    }
}

impl Draft {
    pub async fn open(
        line: DocumentLine,
        overlap: Option<Overlap>,
        policy: Policy,
    ) -> Result<Self> {
        let stored = overlap.as_ref().map(|overlap| overlap.doc.format.clone());
        let format = line.format.clone().or(stored).unwrap_or(FormatName::OPAQUE);
        let cost = memory::make_room_to_open(&format, &line.start, overlap.as_ref()).await?;
        blocking(move || Self::new(line, (format, cost), overlap, policy)).await
    }

    fn new(
        DocumentLine { id, created_at, start, seq_at, .. }: DocumentLine,
        (format, cost): (FormatName, Replaying),
        overlap: Option<Overlap>,
        policy: Policy,
    ) -> Result<Self> {
        let stored = overlap.as_ref().map(|overlap| &overlap.doc);
        let replay = match format.replayer()? {
            None => None,
            Some(replayer) => Some(Replay {
                replayer,
                replica: replayer.open(&start.state).map_err(Error::refused_snapshot)?,
                policy,
                cadence: Cadence::after(start.seq),
            }),
        };
        match (&overlap, &replay) {
            (Some(overlap), Some(replay)) => overlap.check_state(start.seq, &replay.replica)?,
            (Some(overlap), None) => overlap.check_snapshot(&start)?,
            (None, _) => {}
        }
        let updated_at = stored.map(|doc| doc.updated_at).or(created_at.max(seq_at));
        let (at, (batch, counts, memory)) = (start.seq, Default::default());
        Ok(Self {
            id,
            format,
            start,
            overlap,
            replay,
            at,
            created_at,
            updated_at,
            batch,
            counts,
            cost,
            memory,
        })
    }

    pub fn at(&self) -> Seq {
        self.at
    }

    pub fn start_seq(&self) -> Seq {
        self.start.seq
    }

    /// The state after the last entry read.
    pub fn replica(&self) -> Option<&Replica> {
        self.replay.as_ref().map(|replay| &replay.replica)
    }

    pub fn replayer(&self) -> Option<Replayer> {
        self.replay.as_ref().map(|replay| replay.replayer)
    }

    /// Writing waits until the stored history has been compared, or the time of creation is known.
    pub fn can_write(&self) -> bool {
        match &self.overlap {
            Some(overlap) => self.at >= overlap.doc.head_seq,
            None => self.created_at.is_some(),
        }
    }

    /// Lazy, because it copies the first snapshot and only the first write needs it.
    pub fn stage(&mut self) -> impl FnOnce() -> Stage + Send {
        move || match &self.overlap {
            Some(overlap) => Stage::Extend(overlap.doc.clone()),
            None => Stage::New(NewDoc {
                id: self.id.clone(),
                format: self.format.clone(),
                snapshot: self.start.clone(),
                created_at: self.created_at.unwrap_or_else(world::now),
            }),
        }
    }

    /// Takes the leading entries of `lines`, until the batch is full or the overlap must be fetched.
    pub fn add_entries(&mut self, lines: &mut Lines) -> Result<()> {
        let is_entry = |(_, line): &mut (u64, Line)| matches!(line, Line::Entry(_));
        while let Some((number, Line::Entry(entry))) = lines.pop_front_if(is_entry) {
            self.add_entry(entry).map_err(at_line(number))?;
            if self.batch.is_full() || self.overlap.as_ref().is_some_and(|o| o.is_behind(self.at)) {
                break;
            }
        }
        Ok(())
    }

    fn add_entry(&mut self, line: EntryLine) -> Result<()> {
        let (seq, expected) = (line.seq, self.at.next()?);
        if seq != expected {
            return Err(Error::Invalid(format!(
                "seq: expected {expected}, found {seq}; a document's entries must be in order, \
                 with no gap and no repeat"
            )));
        }
        self.at = seq;
        if let Some(overlap) = self.overlap.as_mut().filter(|overlap| seq <= overlap.doc.head_seq) {
            overlap.check_entry(&line)?;
            if let Some(replay) = &mut self.replay {
                replay.apply(&line.into_entry(overlap.doc.updated_at))?;
                overlap.check_state(seq, &replay.replica)?;
            }
            self.counts.skipped += 1;
            return Ok(());
        }
        let created_at = self.advance_time(line.created_at)?;
        let entry = line.into_entry(created_at);
        if let Some(replay) = &mut self.replay
            && replay.apply(&entry)?
        {
            self.batch.add_snapshot(Snapshot { seq, state: replay.replica.snapshot()? });
        }
        self.batch.add_entry(entry);
        self.counts.entries += 1;
        Ok(())
    }

    fn advance_time(&mut self, given: Option<Timestamp>) -> Result<Timestamp> {
        let last = self.updated_at.unwrap_or(Timestamp::MIN);
        let time = given.unwrap_or_else(|| world::now().max(last));
        if time < last {
            let before = match (self.counts.entries, &self.overlap) {
                (0, Some(_)) => "the stored document's last change",
                (0, None) => "the document's creation",
                _ => "the entry before it",
            };
            return Err(Error::Invalid(format!(
                "createdAt: {time} is earlier than {before} ({last}); times must not run \
                 backwards in a document, so correct it or leave it out"
            )));
        }
        self.created_at.get_or_insert(time);
        Ok(*self.updated_at.insert(time))
    }

    /// A snapshot must be of a version that the archive has already given.
    pub fn check_reached(&self, seq: Seq) -> Result<()> {
        let (start, at) = (self.start.seq, self.at);
        if !(start..=at).contains(&seq) {
            return Err(Error::Invalid(format!(
                "seq: the snapshot is at {seq}, but the document so far runs from {start} to {at}; \
                 put a snapshot after its entry"
            )));
        }
        Ok(())
    }

    /// Compares a snapshot with an `earlier` version, or else with the present one.
    pub fn check_content(&mut self, snapshot: &Snapshot, earlier: Option<Version>) -> Result<()> {
        let Some(replay) = &mut self.replay else { return Ok(()) };
        if earlier.is_none() {
            replay.cadence = Cadence::after(snapshot.seq);
        }
        let replica = earlier.as_ref().map_or(&replay.replica, Version::replica);
        if !replica.matches(&snapshot.state).map_err(Error::refused_snapshot)? {
            return Err(Error::InvalidSnapshot(format!(
                "the snapshot differs from what the entries give at seq {}; \
                 correct it or remove its line",
                snapshot.seq
            )));
        }
        Ok(())
    }
}
