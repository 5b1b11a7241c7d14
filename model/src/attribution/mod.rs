//! Who wrote each part of a document, by the same rules in every format.
//!
//! A format numbers every byte of content with an id that names the entry which inserted it. For
//! each entry that does more than type, it shows the touched part before and after, as a [`Step`].
//! Where the entry only wrote text again, moved it or put it back, the new ids are mapped to the
//! ids that the text had when it was first written: its *source*.

mod blame;
mod changes;
mod credits;
mod diff;
mod interleave;
mod matching;
mod order;
mod origins;
mod properties;
mod ranges;
mod removals;
mod reply;
mod report;
mod step;
#[cfg(test)]
mod tests;
mod versions;

use std::ops::Range;

use self::{changes::Changes, ranges::RangeMap, removals::Removals, versions::Versions};
pub(crate) use self::{
    matching::{Match, Precision, Rules},
    order::in_place,
    ranges::gaps,
    step::{Step, Undo},
};
pub use self::{
    origins::Origins,
    reply::{Change, Op, Placed, Property, Span},
    versions::{Plan, Written},
};
use crate::{
    Entry, Limit, Purpose, Seq,
    content::{Content, Edit, Reading, flat::Flat},
    format::restore,
    format::revert,
};

/// Stamp 0 is the snapshot, and stamp `n` the `n`th entry after it.
pub(crate) type Stamp = u32;

/// The stamp of content whose writer the log does not tell.
pub(crate) const UNKNOWN: Stamp = Stamp::MAX;
/// The stamp of the ids that stand in for content that was not read.
pub(crate) const UNREAD: Stamp = Stamp::MAX - 1;

/// The first id for the content that an entry inserts. An entry may use fewer than 2^31 ids.
pub(crate) fn first_id(stamp: Stamp) -> u64 {
    u64::from(stamp) << 32
}

pub(crate) fn stamp_of(id: u64) -> Stamp {
    (id >> 32) as Stamp
}

/// A source id that names the writing entry, but none of the bytes that it inserted.
fn written_by(stamp: Stamp) -> u64 {
    first_id(stamp) | 1 << 31
}

/// What kind of entry it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Edit,
    /// Has the version that it brought back. A revert has none, and release 0.1.0 recorded none.
    Restore(Option<Seq>),
}

impl Cause {
    pub fn of(entry: &Entry) -> Self {
        match entry.restored_from() {
            None if ![restore::CLIENT, revert::CLIENT].contains(&entry.client_id.as_str()) => {
                Self::Edit
            }
            version => Self::Restore(version),
        }
    }
}

/// The source of ids whose text was first written under other ids.
#[derive(Clone, Copy)]
struct Source {
    /// What to add to an id, wrapping, to get its source.
    shift: u64,
    /// The entry that put the text in its present position.
    placed: Stamp,
}

/// Bytes of a flat text with consecutive ids and consecutive sources.
struct Part {
    range: Range<usize>,
    id: u64,
    source: u64,
    placed: Stamp,
}

/// Follows a document from a snapshot through the entries after it.
pub(crate) struct Attribution {
    edits: Vec<Edit>,
    /// Those of the [`Origins`] that it went on from.
    earlier: Vec<Edit>,
    cause: Cause,
    sources: RangeMap<Source>,
    removals: Removals,
    versions: Versions,
    /// Only for a diff.
    changes: Option<Changes>,
}

impl Attribution {
    /// `snapshot` reads the whole of it, and is called only for a diff.
    pub fn new(purpose: Purpose, snapshot: impl FnOnce() -> Reading) -> Self {
        let (edits, earlier, sources, removals, versions) = Default::default();
        let changes = (purpose == Purpose::Diff).then(|| Changes::since(snapshot()));
        Self { edits, earlier, cause: Cause::Edit, sources, removals, versions, changes }
    }

    /// Starts the next entry, and returns the first id for what it inserts.
    pub fn begin(&mut self, edit: Edit, cause: Cause) -> u64 {
        self.edits.push(edit);
        self.cause = cause;
        first_id(self.stamp())
    }

    /// The latest version. For blame it has each part's writer, and for a diff what changed.
    pub fn content(&self, latest: Reading) -> Result<Content, Limit> {
        match &self.changes {
            Some(changes) => self.diff(changes, latest),
            None => Ok(self.blame(latest)),
        }
    }

    /// Cuts `bytes` ids from `id` on where their sources are not consecutive. Each part comes with
    /// what it is known by wherever it goes, and with the stamp of its writer.
    pub fn identify(
        &self,
        id: u64,
        bytes: usize,
    ) -> impl Iterator<Item = (Range<usize>, u64, Stamp)> {
        self.sources.parts(0..bytes, id).map(move |(range, source)| {
            let own = id + range.start as u64;
            let source = own.wrapping_add(source.map_or(0, |it| it.shift));
            let names_bytes = source & written_by(0) == 0;
            (range, if names_bytes { source } else { own }, stamp_of(source))
        })
    }

    fn stamp(&self) -> Stamp {
        self.edits.len() as Stamp
    }

    /// `None` for the snapshot, and where the log does not tell.
    fn edit(&self, stamp: Stamp) -> Option<&Edit> {
        match stamp.checked_sub(origins::EARLIER) {
            Some(index) => self.earlier.get(index as usize),
            None => self.edits.get((stamp as usize).checked_sub(1)?),
        }
    }

    fn parts<'a>(&'a self, flat: &'a Flat, range: Range<usize>) -> impl Iterator<Item = Part> {
        flat.ids_in(range).flat_map(|(whole, first)| {
            self.sources.parts(whole.clone(), first).map(move |(range, source)| {
                let id = first + (range.start - whole.start) as u64;
                let Source { shift, placed } =
                    source.copied().unwrap_or(Source { shift: 0, placed: stamp_of(id) });
                Part { range, id, source: id.wrapping_add(shift), placed }
            })
        })
    }

    /// A copy of the text and seams of `flat`, in which each byte's id is its source.
    fn sourced(&self, flat: &Flat) -> Flat {
        let mut sourced = Flat::default();
        sourced.seams.clone_from(&flat.seams);
        self.parts(flat, flat.all())
            .for_each(|part| sourced.push(&flat.text[part.range], part.source));
        sourced
    }

    /// Maps the `bytes` ids that start at `id` to the sources that start at `source`.
    fn assign(&mut self, id: u64, bytes: usize, source: u64, placed: Stamp) {
        self.sources.set(id..id + bytes as u64, Source { shift: source.wrapping_sub(id), placed });
    }
}
