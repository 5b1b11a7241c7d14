//! Which bytes after an entry are which bytes before it.
//!
//! Ids tell what the entry left alone. Among the rest, `search` finds text that was removed and
//! written again, `filter` drops what two texts share by chance, and `reuse` corrects the ids of an
//! editor that writes one passage over another.

mod filter;
mod reuse;
mod search;

use std::ops::Range;

pub use self::reuse::slide;
use super::ranges::{RangeMap, ids, without};
use crate::content::flat::{Flat, SKIPPED};

/// Bytes that both texts have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Match {
    pub new: usize,
    pub old: usize,
    pub len: usize,
}

impl Match {
    pub fn old_range(&self) -> Range<usize> {
        self.old..self.old + self.len
    }

    pub fn new_range(&self) -> Range<usize> {
        self.new..self.new + self.len
    }

    /// The part that lies at `range` of the new text.
    pub fn at_new(&self, range: Range<usize>) -> Self {
        Self { old: self.old + (range.start - self.new), new: range.start, len: range.len() }
    }

    /// The part that lies at `range` of the old text.
    pub fn at_old(&self, range: Range<usize>) -> Self {
        Self { new: self.new + (range.start - self.old), old: range.start, len: range.len() }
    }
}

/// How well the ids tell what was left alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// They are right, though the editor may have written more again than it had to.
    Exact,
    /// The editor compared two texts, and kept the ids of their common prefix and suffix.
    Trimmed,
    /// They come from comparing states that many edits lie between. Only long matches count.
    Compared,
}

/// What is known of how an entry was made.
#[derive(Clone, Copy)]
pub struct Rules {
    pub precision: Precision,
    /// The entry adds or removes nodes. The editor then inserts their text again, and that text may
    /// start or end inside a word.
    pub has_nodes: bool,
}

impl Rules {
    pub const EXACT: Self = Self { precision: Precision::Exact, has_nodes: false };
    pub const COMPARED: Self = Self { precision: Precision::Compared, has_nodes: false };
}

/// A text before an entry, and after it.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub old: &'a Flat,
    pub new: &'a Flat,
}

/// The parts of both texts that have no match, in order.
pub struct Unmatched {
    pub old: Vec<Range<usize>>,
    pub new: Vec<Range<usize>>,
}

impl Unmatched {
    fn less(&self, matches: &[Match]) -> Self {
        Self {
            old: without(&self.old, matches.iter().map(Match::old_range)),
            new: without(&self.new, matches.iter().map(Match::new_range)),
        }
    }
}

impl Texts<'_> {
    /// The bytes that have the same id and the same value in both, in the order of the new text.
    pub fn same_ids(self) -> Vec<Match> {
        let (mut positions, mut found) = (RangeMap::default(), Vec::<Match>::new());
        if self.new.text.is_empty() {
            return found;
        }
        for (range, id) in self.old.ids_in(self.old.all()) {
            positions.set(ids(&range, id), (range.start as u64).wrapping_sub(id));
        }
        for (range, id) in self.new.ids_in(self.new.all()) {
            for (part, shift) in positions.parts(range.clone(), id) {
                let Some(shift) = shift else { continue };
                let old = (id + (part.start - range.start) as u64).wrapping_add(*shift) as usize;
                let same = Match { old, new: part.start, len: part.len() };
                let text = self.new.text.get(part);
                if text.is_some() && self.old.text.get(same.old_range()) == text {
                    push(&mut found, same);
                }
            }
            // An undo can bring back a copy of what is still there. The first of them counts.
            positions.clear(ids(&range, id));
        }
        found
    }

    pub fn unmatched(self, matches: &[Match]) -> Unmatched {
        let read = |flat: &Flat| {
            let skipped = flat.text.match_indices(SKIPPED).map(|(at, text)| at..at + text.len());
            without(&[flat.all()], skipped)
        };
        Unmatched { old: read(self.old), new: read(self.new) }.less(matches)
    }

    /// `kept`, and the matches for text that was deleted and inserted again, in the order of the
    /// new text. They do not overlap.
    pub fn explain(self, kept: &[Match], rules: Rules) -> Vec<Match> {
        let changed = self.unmatched(kept);
        let mut rewritten = self.rewritten(&changed, Vec::new(), rules);
        if rewritten.is_empty() && rules.precision == Precision::Trimmed {
            rewritten.extend(reuse::rotated(self, kept, &changed).into_iter().flatten());
        }
        let is_doubtful =
            rules.precision == Precision::Trimmed && (rules.has_nodes || !rewritten.is_empty());
        let all = joined(kept.iter().copied().chain(rewritten));
        if is_doubtful { reuse::correct(self, kept, all, rules) } else { all }
    }

    /// The matches within `changed`, which include those that are `known`.
    fn rewritten(self, changed: &Unmatched, known: Vec<Match>, rules: Rules) -> Vec<Match> {
        if changed.old.is_empty() || changed.new.is_empty() {
            return Vec::new();
        }
        let mut search = search::Search::new(self, changed, known);
        search.long();
        search.at_edges();
        search.short();
        let found = filter::meaningful(self, changed, search.finish(), rules);
        // A match by chance may have taken letters from a true one.
        let mut search = search::Search::new(self, changed, found);
        search.at_edges();
        filter::meaningful(self, changed, search.finish(), rules)
    }
}

/// In the order of the new text, with those that continue one another as one.
fn joined(matches: impl IntoIterator<Item = Match>) -> Vec<Match> {
    let (mut matches, mut joined) = (Vec::from_iter(matches), Vec::new());
    matches.sort_unstable();
    matches.into_iter().for_each(|next| push(&mut joined, next));
    joined
}

fn push(matches: &mut Vec<Match>, next: Match) {
    match matches.last_mut() {
        _ if next.len == 0 => {}
        Some(last) if (last.old + last.len, last.new + last.len) == (next.old, next.new) => {
            last.len += next.len;
        }
        _ => matches.push(next),
    }
}

/// The length of their common prefix.
fn common_after(old: &[u8], new: &[u8]) -> usize {
    let quick =
        64 * old.chunks_exact(64).zip(new.chunks_exact(64)).take_while(|(a, b)| a == b).count();
    quick + old[quick..].iter().zip(&new[quick..]).take_while(|(a, b)| a == b).count()
}

fn common_before(old: &[u8], new: &[u8]) -> usize {
    let quick =
        64 * old.rchunks_exact(64).zip(new.rchunks_exact(64)).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - quick], &new[..new.len() - quick]);
    quick + old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count()
}

/// A text, an offset in it, and the range that a match through that offset must stay in.
pub type Seed<'a> = (&'a str, usize, &'a Range<usize>);

/// Extends two seeds in both directions, to the longest match of whole characters.
pub fn extend((old, from, source): Seed, (new, at, target): Seed) -> Match {
    let (was, is) = (old.as_bytes(), new.as_bytes());
    let after = common_after(&was[from..source.end], &is[at..target.end]);
    // Going back without limit would take quadratic time on a text that repeats itself.
    let most = if at == target.end { at } else { after.max(1024) };
    let before =
        common_before(&was[source.start..from], &is[target.start.max(at.saturating_sub(most))..at]);
    let (start, end) = (new.ceil_char_boundary(at - before), new.floor_char_boundary(at + after));
    Match { old: from + start - at, new: start, len: end.saturating_sub(start) }
}

/// A hash of up to 16 bytes.
pub fn key(bytes: &[u8]) -> u64 {
    let mut padded = [0; 16];
    padded[..bytes.len()].copy_from_slice(bytes);
    let both = u128::from_le_bytes(padded);
    (both as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ (both >> 64) as u64
}
