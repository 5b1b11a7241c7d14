//! Finding passages that were removed in one place and put in at another, in linear time.

use std::{
    collections::{BTreeMap, HashMap},
    ops::Range,
};

use super::{
    align::Match,
    flat::{SYMBOL_BYTES, is_symbol},
};
use crate::format::compare::is_word_boundary;

/// Two texts may share a shorter passage by chance.
const SHORTEST: usize = 20;
/// Of more removed text, only some words are indexed. A long passage still has one of them.
const INDEXED_BYTES: usize = 1 << 20;

/// Adds to `found` the passages of `new` that `old` has, among what is not matched yet.
pub fn find(old: &str, new: &str, found: &mut Vec<Match>) {
    let unmatched = |range: fn(&Match) -> Range<usize>, len: usize| {
        let mut taken = Vec::from_iter(found.iter().map(range));
        taken.sort_unstable_by_key(|range| range.start);
        gaps(&taken, 0..len)
    };
    let (removed, added) =
        (unmatched(Match::old_range, old.len()), unmatched(Match::new_range, new.len()));
    if added.is_empty() {
        return;
    }
    let stride = removed.iter().map(Range::len).sum::<usize>() / INDEXED_BYTES + 1;
    let mut index = HashMap::new();
    for (at, key) in removed.iter().flat_map(|range| keys(old, range.clone())).step_by(stride) {
        index.entry(key).or_insert(at);
    }
    // The start and the end of each range of `old` that is still unmatched.
    let mut free = BTreeMap::from_iter(removed.into_iter().map(|range| (range.start, range.end)));
    for mut rest in added {
        for (at, key) in keys(new, rest.clone()) {
            let Some(&from) = index.get(key).filter(|_| at >= rest.start) else { continue };
            let source = free.range(..=from).next_back().map(|(start, end)| *start..*end);
            let Some(source) = source.filter(|source| from < source.end) else { continue };
            if let Some(passage) = extend((old, from, &source), (new, at, &rest)) {
                free.extend([(source.start, passage.old), (passage.old + passage.len, source.end)]);
                rest.start = passage.new + passage.len;
                found.push(passage);
            }
        }
    }
}

/// Whether removed text is worth remembering, because [`find`] could know it again.
pub fn is_recognizable(text: &str) -> bool {
    text.len() >= SHORTEST || text.contains(is_symbol)
}

/// The parts of `range` outside `taken`, which is in order.
pub fn gaps(taken: &[Range<usize>], range: Range<usize>) -> Vec<Range<usize>> {
    let first = taken.partition_point(|it| it.end <= range.start);
    let (mut gaps, mut at) = (Vec::new(), range.start);
    for next in taken[first..].iter().take_while(|it| it.start < range.end) {
        gaps.push(at..next.start);
        at = next.end;
    }
    gaps.push(at..range.end);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}

/// Each place where a passage can start, and its first bytes. An object is a passage by itself.
fn keys(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &[u8])> {
    text[range.clone()].char_indices().filter_map(move |(offset, character)| {
        let at = range.start + offset;
        let end = at + if is_symbol(character) { SYMBOL_BYTES } else { SHORTEST };
        let is_start = !character.is_whitespace() && is_word_boundary(text, at);
        (is_start && end <= range.end).then(|| (at, &text.as_bytes()[at..end]))
    })
}

/// A text, a place in it, and the range that a passage through that place must stay in.
type Side<'a> = (&'a str, usize, &'a Range<usize>);

/// The longest passage of whole words that is the same around both places.
fn extend((old, from, source): Side, (new, at, target): Side) -> Option<Match> {
    let (was, is) = (old.as_bytes(), new.as_bytes());
    let before = was[source.start..from].iter().rev().zip(is[target.start..at].iter().rev());
    let before = before.take_while(|(a, b)| a == b).count();
    let after = was[from..source.end].iter().zip(&is[at..target.end]);
    let after = after.take_while(|(a, b)| a == b).count();
    let is_boundary = |from, at| is_word_boundary(old, from) && is_word_boundary(new, at);
    let before = (0..=before).rfind(|by| is_boundary(from - by, at - by))?;
    let after = (0..=after).rfind(|by| is_boundary(from + by, at + by))?;
    let passage = Match { old: from - before, new: at - before, len: before + after, is_moved: true };
    is_recognizable(&new[passage.new_range()]).then_some(passage)
}
