//! The windows of a log that the browser holds, and replay within them.

mod doubt;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use annals_model::{
    Entry, FormatName, Json, Purpose, Replayer, Seq, Tracker,
    content::{Content, Edit},
};

use crate::reading::Window;

/// How many of the latest edits are known by author in a replayed version.
pub const RECENT: u64 = 40;
/// The entries between two keyframes.
const STRIDE: usize = 250;
const MOST_BYTES: usize = 64 << 20;

pub struct LogWindows {
    replayer: Replayer,
    floor: Seq,
    /// By the version that each starts from.
    windows: BTreeMap<Seq, Held>,
    /// Where the last replay stopped, since most moves go a little further.
    cursor: Option<Cursor>,
    most_bytes: usize,
}

struct Held {
    entries: Vec<Entry>,
    /// The state before every `STRIDE`th entry, as far as they have been made.
    keyframes: Vec<Json>,
    /// With all of its keyframes, roughly.
    bytes: usize,
}

struct Cursor {
    keyframe: Seq,
    seq: Seq,
    tracker: Box<dyn Tracker>,
}

impl Held {
    fn push(&mut self, entry: Entry) {
        self.bytes += size_of::<Entry>() + entry.size() + self.keyframes[0].size() / STRIDE;
        self.entries.push(entry);
    }

    /// Makes the keyframes up to `index`. `None` if the entries do not reach it, or do not apply.
    fn keyframe(&mut self, replayer: Replayer, index: usize) -> Option<&Json> {
        if index >= self.keyframes.len() {
            let between = self.entries.get((self.keyframes.len() - 1) * STRIDE..index * STRIDE)?;
            let mut replica = replayer.open(self.keyframes.last()?).ok()?;
            for entries in between.chunks(STRIDE) {
                entries.iter().try_for_each(|entry| replica.apply(&entry.patches)).ok()?;
                self.keyframes.push(replica.snapshot().ok()?);
            }
        }
        self.keyframes.get(index)
    }
}

impl LogWindows {
    pub fn new(format: &FormatName, floor: Seq) -> Option<Self> {
        let replayer = format.replayer().ok()??;
        Some(Self {
            replayer,
            floor,
            windows: BTreeMap::new(),
            cursor: None,
            most_bytes: MOST_BYTES,
        })
    }

    /// The version `seq` with the origins of its latest edits, and the edit that made it.
    pub fn seek(&mut self, seq: Seq) -> Option<(Content, Option<Edit>)> {
        let from = self.holder(seq)?;
        let held = self.windows.get_mut(&from)?;
        let index = seq.since(from).saturating_sub(RECENT) as usize / STRIDE;
        let keyframe = from.plus((index * STRIDE) as u64);
        let mut cursor = match self.cursor.take() {
            Some(cursor) if cursor.keyframe == keyframe && cursor.seq <= seq => cursor,
            _ => {
                let state = held.keyframe(self.replayer, index)?;
                let tracker = (self.replayer.capabilities()?.track)(state, Purpose::Blame).ok()?;
                Cursor { keyframe, seq: keyframe, tracker }
            }
        };
        let applied = &held.entries[..seq.since(from) as usize];
        let mut news = applied[cursor.seq.since(from) as usize..].iter();
        news.try_for_each(|entry| cursor.tracker.apply(entry)).ok()?;
        let mut content = cursor.tracker.content().ok()?;
        if keyframe > self.floor {
            doubt::disown_pastes(&mut content);
        }
        self.cursor = Some(Cursor { seq, ..cursor });
        Some((content, applied.last().map(Edit::from)))
    }

    /// The window that has the entry `seq`, or else starts at the floor with that version.
    fn holder(&self, seq: Seq) -> Option<Seq> {
        let mut earlier = self.windows.range(..=seq.minus(1).max(self.floor)).rev();
        let holder = earlier.find(|(from, held)| seq <= from.plus(held.entries.len() as u64));
        holder.map(|(from, _)| *from)
    }

    /// Where the window starts that is worth fetching next for a reader at `seq`.
    pub fn lacking(&self, seq: Seq, head: Seq, asked: &BTreeSet<Seq>) -> Option<Seq> {
        let cell = |seq: Seq| seq.minus(1).max(self.floor).get() / Window::ENTRIES;
        let start = |cell| Seq::ZERO.plus(cell * Window::ENTRIES).max(self.floor);
        let (here, cells) = (cell(seq), cell(self.floor)..=cell(head));
        // Large entries cut a window short.
        if self.windows.contains_key(&start(here)) && self.holder(seq).is_none() {
            return Some(seq.minus(1)).filter(|from| !asked.contains(from));
        }
        let reach = match self.bytes() < self.most_bytes {
            true => u64::MAX,
            false => self.farthest(seq).map_or(0, |from| distance(from, seq)),
        };
        (0..=cell(head) - cell(self.floor))
            .flat_map(|away| [Some(here + away), here.checked_sub(away)])
            .flatten()
            .filter(|cell| cells.contains(cell))
            .map(start)
            .find(|from| !self.windows.contains_key(from) && !asked.contains(from))
            .filter(|from| *from == start(here) || distance(*from, seq) < reach)
    }

    /// `seq` is where the reader is.
    pub fn add(&mut self, window: Window, seq: Seq) {
        let (snapshot, entries) = window.unpack();
        let bytes = snapshot.state.size();
        let mut held = Held { entries: Vec::new(), keyframes: vec![snapshot.state], bytes };
        entries.into_iter().for_each(|entry| held.push(entry));
        self.windows.insert(snapshot.seq, held);
        self.shed(seq);
    }

    /// Takes a new entry, if a window ends just before it and has room.
    pub fn extend(&mut self, entry: Entry, seq: Seq) {
        if let Some((from, held)) = self.windows.range_mut(..entry.seq).next_back()
            && entry.seq.since(*from) == held.entries.len() as u64 + 1
            && (held.entries.len() as u64) < Window::ENTRIES
            && held.bytes < self.most_bytes
        {
            held.push(entry);
            self.shed(seq);
        }
    }

    /// Makes one more keyframe of a window. False if it has them all.
    pub fn prepare(&mut self, from: Seq) -> bool {
        let held = self.windows.get_mut(&from);
        held.is_some_and(|held| held.keyframe(self.replayer, held.keyframes.len()).is_some())
    }

    /// Stays at or just over the limit: below it, what was dropped would be fetched again.
    fn shed(&mut self, seq: Seq) {
        while let Some(from) = self.farthest(seq)
            && self.bytes() - self.windows[&from].bytes >= self.most_bytes
        {
            self.windows.remove(&from);
        }
    }

    /// Never the window that the reader is in, nor the one that says where that must start.
    fn farthest(&self, seq: Seq) -> Option<Seq> {
        let own = seq.minus(1).get() / Window::ENTRIES;
        let needed = self.holder(seq);
        let is_spare = |from: &Seq| {
            let starts_cell = from.get().is_multiple_of(Window::ENTRIES) || *from == self.floor;
            Some(*from) != needed && !(starts_cell && from.get() / Window::ENTRIES == own)
        };
        self.windows.keys().copied().filter(is_spare).max_by_key(|from| distance(*from, seq))
    }

    fn bytes(&self) -> usize {
        self.windows.values().map(|held| held.bytes).sum()
    }
}

/// From the middle of a full window.
fn distance(from: Seq, seq: Seq) -> u64 {
    (from.get() + Window::ENTRIES / 2).abs_diff(seq.get())
}
