//! Feeding stored snapshots to a [`Sequence`]: one at a time, and off the async threads.

use std::{
    collections::VecDeque,
    mem,
    sync::{Arc, OnceLock},
};

use annals_model::{
    DocInfo, Entry, FormatName, Json, Limit, Origins, Purpose, Seq, Snapshot,
    content::Content,
    snapshots::{self, Sequence, Step},
};

use super::{Method, Tracked, turns::Turn};
use crate::{
    Error, Result,
    fair::memory::cost,
    room::work,
    storage::{DocReader, next_entries},
};

/// A blame of fewer snapshots is not worth caching.
const LEAST_SNAPSHOTS: usize = 32;

/// How a blame uses cached origins.
#[derive(Default)]
pub(super) struct Resuming {
    /// Those of the first snapshot.
    pub earlier: Option<Origins>,
    /// `new` gets those of the first snapshot from here on that is far enough from the start.
    pub wanted_from: Option<Seq>,
    pub new: Arc<OnceLock<Origins>>,
}

/// A diff of two states of any format, with no log between them.
pub(super) async fn compare(
    turn: Turn,
    doc: &DocInfo,
    [first, last]: [Snapshot; 2],
) -> Result<Tracked> {
    cost::make_room_to_compare(&doc.format, [&first.state, &last.state]).await?;
    let (format, step) = (doc.format.clone(), Step::unknown(doc.updated_at));
    let compare = move || {
        let (_turn, read) = (turn, |state| snapshots::sketch(&format, state));
        let mut sequence = Sequence::new(read(&first.state), first.state.size(), Purpose::Diff);
        sequence.add(last.seq, read(&last.state), last.state.size(), step)?;
        Ok(Tracked {
            from: first.seq,
            to: last.seq,
            content: sequence.finish()?,
            method: Method::Contents,
        })
    };
    work::blocking(compare).await?.map_err(Error::TooLarge)
}

/// Compares each snapshot from `first` to `last` with the one before it.
///
/// One that is no string or tree of nodes is passed over. `last` must be one and, in a diff, `first`.
pub(super) async fn follow(
    turn: Turn,
    reader: &mut dyn DocReader,
    purpose: Purpose,
    [first, last]: [Snapshot; 2],
    resuming: Resuming,
) -> Result<Tracked> {
    let format = reader.doc().format.clone();
    cost::make_room_to_compare(&format, [&first.state, &last.state]).await?;
    let (end, state) = (last.seq, last.state.clone());
    if !work::blocking(move || snapshots::read(&state).is_some()).await? {
        return Err(Error::NotReplayable(format));
    }
    let mut log = Log { read_to: first.seq, end, page: VecDeque::new() };
    let (from, mut done, base) = (first.seq, first.seq, first.state.clone());
    let mut follower = Follower::new(turn, purpose, resuming).add(first).await?;
    if purpose == Purpose::Diff && follower.sequence.is_none() {
        return Err(Error::NotReplayable(format));
    }
    loop {
        let mut page = reader.snapshots_after(done).await?;
        let is_last = page.last().is_none_or(|snapshot| snapshot.seq >= end);
        page.retain(|snapshot| snapshot.seq < end);
        page.extend((is_last && done < end).then(|| last.clone()));
        for snapshot in page {
            done = snapshot.seq;
            cost::make_room_to_compare(&FormatName::OPAQUE, [&base, &snapshot.state]).await?;
            log.record(reader, done, &mut follower.step).await?;
            follower = follower.add(snapshot).await?;
        }
        if is_last {
            let content =
                work::blocking(move || follower.finish()).await?.map_err(Error::TooLarge)?;
            return Ok(Tracked { from, to: end, content, method: Method::Snapshots });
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
    async fn record(
        &mut self,
        reader: &mut dyn DocReader,
        seq: Seq,
        step: &mut Step,
    ) -> Result<()> {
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
    resuming: Resuming,
    compared: usize,
    /// It goes to the blocking thread too, so abandoned work counts until it ends.
    _turn: Turn,
}

impl Follower {
    fn new(turn: Turn, purpose: Purpose, resuming: Resuming) -> Self {
        Self { purpose, sequence: None, step: Step::default(), resuming, compared: 0, _turn: turn }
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
        let Resuming { earlier, wanted_from, new } = &mut self.resuming;
        let Some(sequence) = &mut self.sequence else {
            let sequence = self.sequence.insert(Sequence::new(content, state.size(), self.purpose));
            earlier.take().iter().for_each(|origins| sequence.go_on_from(origins));
            return Ok(());
        };
        sequence.add(seq, content, state.size(), step)?;
        self.compared += 1;
        if wanted_from.take_if(|from| seq >= *from && self.compared >= LEAST_SNAPSHOTS).is_some()
            && let Some(origins) = sequence.origins(seq)
        {
            new.get_or_init(|| origins);
        }
        Ok(())
    }

    fn finish(self) -> Result<Content, Limit> {
        self.sequence.map_or(Ok(Content::default()), Sequence::finish)
    }
}

/// What a document may be created with before its editor has saved anything.
fn is_blank(state: &Json) -> bool {
    ["null", "{}", "[]"].contains(&state.as_str())
}
