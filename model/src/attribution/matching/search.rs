//! Finding what removed and added text have in common: the longest matches first, in linear time.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    ops::Range,
};

use super::{Match, Texts, Unmatched, extend, joined, key};
use crate::attribution::ranges::bytes_in;

/// The most offsets of removed text that are indexed. Beyond that they are sampled, which still
/// finds every long match.
const MOST_INDEXED: usize = 1 << 16;
/// How many offsets on each side are tried, where the removed text has the same bytes many times.
const NEAREST: usize = 4;

pub struct Search<'a> {
    texts: Texts<'a>,
    free: Unmatched,
    found: Vec<Match>,
}

impl<'a> Search<'a> {
    pub fn new(texts: Texts<'a>, changed: &Unmatched, known: Vec<Match>) -> Self {
        Self { texts, free: changed.less(&known), found: known }
    }

    pub fn finish(self) -> Vec<Match> {
        joined(self.found)
    }

    /// Finds the long matches. Each round has less text left to index, and so finds shorter ones.
    pub fn long(&mut self) {
        for _ in 0..3 {
            let stride = bytes_in(&self.free.old).div_ceil(MOST_INDEXED);
            let stride = if stride > 1 { stride.max(16) } else { 1 };
            let candidates = [self.sharing(16, stride), self.edges()].concat();
            if !self.accept(candidates, 16) {
                break;
            }
        }
        self.all_of(6);
    }

    pub fn short(&mut self) {
        for length in [3, 2, 1] {
            self.all_of(length);
            self.at_edges();
        }
    }

    fn all_of(&mut self, length: usize) {
        if bytes_in(&self.free.old).max(bytes_in(&self.free.new)) <= MOST_INDEXED / 8 * length {
            self.accept(self.sharing(length, 1), length);
        }
    }

    /// Finds the common prefixes and suffixes of removed and added ranges.
    pub fn at_edges(&mut self) {
        for _ in 0..4 {
            if !self.accept(self.edges(), 1) {
                break;
            }
        }
    }

    fn edges(&self) -> Vec<Match> {
        let (old, new) = (&*self.texts.old.text, &*self.texts.new.text);
        let reach =
            if self.free.old.len() * self.free.new.len() > 4096 { 1 } else { self.free.old.len() };
        let mut candidates = Vec::new();
        for target in &self.free.new {
            let expected = self.expected(target.start);
            let near = self.free.old.partition_point(|source| source.end <= expected);
            for source in self.free.old.iter().take(near + reach).skip(near.saturating_sub(reach)) {
                candidates.push(extend((old, source.start, source), (new, target.start, target)));
                candidates.push(extend((old, source.end, source), (new, target.end, target)));
            }
        }
        candidates
    }

    /// The matches that contain `length` equal bytes. Only every `stride`th removed offset is
    /// tried.
    fn sharing(&self, length: usize, stride: usize) -> Vec<Match> {
        let (old, new) = (&*self.texts.old.text, &*self.texts.new.text);
        let starts = |range: &Range<usize>| range.start..(range.end + 1).saturating_sub(length);
        let key_at = |text: &str, at: usize| key(&text.as_bytes()[at..at + length]);
        let positions = self.free.old.iter().flat_map(|source| starts(source).step_by(stride));
        let mut index = Vec::from_iter(positions.map(|at| (key_at(old, at), at)));
        index.sort_unstable();

        let mut candidates = Vec::new();
        for target in self.free.new.iter().filter(|_| !index.is_empty()) {
            let Range { start: mut at, end } = starts(target);
            let mut shift = self.expected(at).wrapping_sub(at);
            while at < end {
                let wanted = key_at(new, at);
                let near = index.partition_point(|it| *it < (wanted, at.wrapping_add(shift)));
                let nearest = &index[near.saturating_sub(NEAREST)..index.len().min(near + NEAREST)];
                let first = candidates.len();
                candidates.extend(nearest.iter().filter(|(key, _)| *key == wanted).map(
                    |(_, from)| {
                        let source =
                            &self.free.old[self.free.old.partition_point(|it| it.end <= *from)];
                        extend((old, *from, source), (new, at, target))
                    },
                ));
                at += 1;
                if let Some(best) = candidates[first..].iter().max_by_key(|it| it.len) {
                    at = at.max((best.new + best.len + 1).saturating_sub(length));
                    shift = best.old.wrapping_sub(best.new);
                }
            }
        }
        candidates
    }

    /// Where the byte `at` of the new text would lie in the old one, had nothing moved.
    fn expected(&self, at: usize) -> usize {
        let before = &self.found[..self.found.partition_point(|it| it.new <= at)];
        before.last().map_or(at, |last| last.old + (at - last.new))
    }

    /// Accepts candidates, the longest first. Of one that overlaps an accepted match, the rest
    /// counts if it has `least` bytes. Returns whether it accepted any.
    fn accept(&mut self, candidates: Vec<Match>, least: usize) -> bool {
        let by_start =
            |free: &[Range<usize>]| BTreeMap::from_iter(free.iter().map(|it| (it.start, it.end)));
        let (mut old, mut new) = (by_start(&self.free.old), by_start(&self.free.new));
        let rank = |it: Match, old: &Free, new: &Free| {
            let edges = edges_met(old, it.old_range()) + edges_met(new, it.new_range());
            (it.len, edges, Reverse(it.old.abs_diff(self.expected(it.new))), Reverse(it))
        };
        let candidates = candidates.into_iter().filter(|it| it.len >= least);
        let mut queue = BinaryHeap::from_iter(candidates.map(|it| rank(it, &old, &new)));
        let mut accepted = Vec::new();
        while let Some((.., Reverse(next))) = queue.pop() {
            let in_new = free_in(&new, next.new_range()).map(|range| next.at_new(range));
            let in_both = in_new
                .flat_map(|it| free_in(&old, it.old_range()).map(move |range| it.at_old(range)));
            let left = Vec::from_iter(in_both.filter(|it| it.len >= least));
            if left == [next] {
                take(&mut old, next.old_range());
                take(&mut new, next.new_range());
                accepted.push(next);
            } else {
                queue.extend(left.into_iter().map(|it| rank(it, &old, &new)));
            }
        }
        if accepted.is_empty() {
            return false;
        }
        self.free = self.free.less(&accepted);
        self.found.extend(accepted);
        self.found.sort_unstable();
        true
    }
}

/// The start and the end of each range that has no match.
type Free = BTreeMap<usize, usize>;

fn free_in(free: &Free, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let first = free.range(..=range.start).next_back().map_or(range.start, |(start, _)| *start);
    let parts = free
        .range(first..range.end)
        .map(move |(start, end)| range.start.max(*start)..range.end.min(*end));
    parts.filter(|part| !part.is_empty())
}

/// How many ends `range` shares with the free range around it.
fn edges_met(free: &Free, range: Range<usize>) -> usize {
    let around = free.range(..=range.start).next_back();
    around.map_or(0, |(start, end)| {
        usize::from(*start == range.start) + usize::from(*end == range.end)
    })
}

fn take(free: &mut Free, range: Range<usize>) {
    let (&start, &end) = free.range(..=range.start).next_back().expect("the range is free");
    free.remove(&start);
    free.extend(
        [(start, range.start), (range.end, end)].into_iter().filter(|(start, end)| start < end),
    );
}
