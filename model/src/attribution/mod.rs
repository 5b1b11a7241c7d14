//! Who wrote each part of a document, by the same rules in every format.
//!
//! A format numbers every byte of content with an id that names the entry which inserted it. For
//! each entry that does more than type, it shows the touched part before and after, as a [`Step`].
//! Where the entry only wrote text again, moved it or put it back, the new ids are mapped to the
//! ids that the text had when it was first written: its *source*.

mod blame;
mod changes;
mod diff;
mod matching;
mod order;
mod paint;
mod properties;
mod ranges;
mod removals;
mod reply;
mod report;
mod step;
#[cfg(test)]
mod tests;
mod versions;
mod weave;

use std::ops::Range;

use self::{changes::Changes, ranges::RangeMap, removals::Removals, versions::Versions};
pub(crate) use self::{
    matching::{Match, Precision, Rules},
    ranges::gaps,
    step::{Step, Undo},
};
pub use self::{
    reply::{Change, Op, Placed, Property, Span},
    versions::{Plan, Written},
};
use crate::{
    Entry, Limit, Purpose, Seq,
    content::{Content, Edit, Reading, flat::Flat},
    format::restore,
};

/// Stamp 0 is the snapshot, and stamp `n` the `n`th entry after it.
pub(crate) type Stamp = u32;

/// The stamp of content whose writer the log does not tell.
pub(crate) const UNKNOWN: Stamp = Stamp::MAX;
/// The stamp of the ids that stand in for content that was not read.
pub(crate) const UNREAD: Stamp = Stamp::MAX - 1;

/// A format numbers what one entry inserts from here, with fewer than 2^31 ids.
pub(crate) fn first_id(stamp: Stamp) -> u64 {
    u64::from(stamp) << 32
}

pub(crate) fn stamp_of(id: u64) -> Stamp {
    (id >> 32) as Stamp
}

/// A source that says only who wrote the text.
fn written_by(stamp: Stamp) -> u64 {
    first_id(stamp) | 1 << 31
}

/// What kind of entry it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cause {
    Edit,
    /// With its version, which release 0.1.0 did not record.
    Restore(Option<Seq>),
}

impl Cause {
    pub fn of(entry: &Entry) -> Self {
        match entry.restored_from() {
            None if entry.client_id.as_str() != restore::CLIENT => Self::Edit,
            version => Self::Restore(version),
        }
    }
}

/// Where ids come from that are not their own source.
#[derive(Clone, Copy)]
struct Source {
    /// From an id to its source.
    shift: u64,
    /// The entry that put it where it is.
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
        let (edits, sources, removals, versions) = Default::default();
        let changes = (purpose == Purpose::Diff).then(|| Changes::since(snapshot()));
        Self { edits, cause: Cause::Edit, sources, removals, versions, changes }
    }

    /// Starts the next entry, and returns the first id for what it inserts.
    pub fn begin(&mut self, edit: Edit, cause: Cause) -> u64 {
        self.edits.push(edit);
        self.cause = cause;
        first_id(self.stamp())
    }

    /// The latest version, with who wrote it or with what changed, as the purpose was.
    pub fn content(&self, latest: Reading) -> Result<Content, Limit> {
        match &self.changes {
            Some(changes) => self.diff(changes, latest),
            None => Ok(self.blame(latest)),
        }
    }

    fn stamp(&self) -> Stamp {
        self.edits.len() as Stamp
    }

    /// `None` for the snapshot, and where the log does not tell.
    fn edit(&self, stamp: Stamp) -> Option<&Edit> {
        self.edits.get((stamp as usize).checked_sub(1)?)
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

    /// The text and seams of `flat`, numbered with their sources.
    fn sourced(&self, flat: &Flat) -> Flat {
        let mut sourced = Flat::default();
        sourced.seams.clone_from(&flat.seams);
        self.parts(flat, flat.all())
            .for_each(|part| sourced.push(&flat.text[part.range], part.source));
        sourced
    }

    /// Gives `bytes` bytes from `id` on the sources from `source` on.
    fn assign(&mut self, id: u64, bytes: usize, source: u64, placed: Stamp) {
        self.sources.set(id..id + bytes as u64, Source { shift: source.wrapping_sub(id), placed });
    }
}
