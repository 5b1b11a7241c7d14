//! Feeding stored snapshots to a [`Sequence`]: one at a time, and off the async threads.

use std::{collections::VecDeque, mem};

use annals_model::{
    Entry, Json, Limit, Purpose, Seq, Snapshot,
    content::Content,
    snapshots::{self, Sequence, Step},
};

use super::turns::Turn;
use crate::{
    Error, Result,
    room::work,
    storage::{DocReader, next_entries},
};

/// A blame or a diff of an `opaque` document.
pub(super) struct Followed {
    pub content: Content,
    /// Of the snapshots that were compared, in order.
    pub seqs: Vec<Seq>,
}

/// Compares each snapshot from `first` to `last` with the one before it.
///
/// One that is no string or tree of nodes is passed over. `last` must be one and, in a diff, `first`.
pub(super) async fn follow(
    turn: Turn,
    reader: &mut dyn DocReader,
    purpose: Purpose,
    [first, last]: [Snapshot; 2],
) -> Result<Followed> {
    let format = reader.doc().format.clone();
    let (end, state) = (last.seq, last.state.clone());
    if !work::blocking(move || snapshots::read(&state).is_some()).await? {
        return Err(Error::NotReplayable(format));
    }
    let mut log = Log { read_to: first.seq, end, page: VecDeque::new() };
    let mut done = first.seq;
    let mut follower = Follower::new(turn, purpose).add(first).await?;
    if purpose == Purpose::Diff && follower.sequence.is_none() {
        return Err(Error::NotReplayable(format));
    }
    loop {
        let mut page = reader.snapshots_after(done).await?;
        let is_last = page.last().is_none_or(|snapshot| snapshot.seq >= end);
        page.retain(|snapshot| snapshot.seq < end);
        page.extend(is_last.then(|| last.clone()));
        for snapshot in page {
            done = snapshot.seq;
            log.record(reader, done, &mut follower.step).await?;
            follower = follower.add(snapshot).await?;
        }
        if is_last {
            return work::blocking(move || follower.finish()).await?;
        }
    }
}

/// The entries up to `end`, read a page at a time.
struct Log {
    read_to: Seq,
    end: Seq,
    page: VecDeque<Entry>,
}

impl Log {
    /// Gives `step` the next entries, up to and including `seq`.
    async fn record(&mut self, reader: &mut dyn DocReader, seq: Seq, step: &mut Step) -> Result<()> {
        loop {
            let due = self.page.partition_point(|entry| entry.seq <= seq);
            self.page.drain(..due).for_each(|entry| step.record(&entry));
            if self.read_to >= seq {
                return Ok(());
            }
            self.page = next_entries(reader, self.read_to, self.end).await?.into();
            self.read_to = self.read_to.plus(self.page.len() as u64);
        }
    }
}

struct Follower {
    purpose: Purpose,
    /// From the first snapshot that can be read.
    sequence: Option<Sequence>,
    /// The entries since the last one that could.
    step: Step,
    seqs: Vec<Seq>,
    /// It goes to the blocking thread too, so abandoned work counts until it ends.
    _turn: Turn,
}

impl Follower {
    fn new(turn: Turn, purpose: Purpose) -> Self {
        Self { purpose, sequence: None, step: Step::default(), seqs: Vec::new(), _turn: turn }
    }

    async fn add(mut self, snapshot: Snapshot) -> Result<Self> {
        work::blocking(move || self.compare(snapshot).map(|()| self))
            .await?
            .map_err(Error::TooLarge)
    }

    fn compare(&mut self, Snapshot { seq, state }: Snapshot) -> Result<(), Limit> {
        let blank = || (self.sequence.is_none() && is_blank(&state)).then(Content::default);
        let Some(content) = snapshots::read(&state).or_else(blank) else { return Ok(()) };
        let step = mem::take(&mut self.step);
        match &mut self.sequence {
            Some(sequence) => sequence.add(seq, content, state.size(), step)?,
            None => self.sequence = Some(Sequence::new(content, state.size(), self.purpose)?),
        }
        self.seqs.push(seq);
        Ok(())
    }

    fn finish(self) -> Result<Followed> {
        let sequence = self.sequence.expect("the last snapshot can be read");
        let content = match self.purpose {
            Purpose::Blame => sequence.blame(),
            Purpose::Diff => sequence.diff(),
        };
        Ok(Followed { content: content.map_err(Error::TooLarge)?, seqs: self.seqs })
    }
}

/// What a document may be created with before its editor has saved anything.
fn is_blank(state: &Json) -> bool {
    ["null", "{}", "[]"].contains(&state.as_str())
}
