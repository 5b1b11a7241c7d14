//! Ranges of bytes and of ids.

use std::{collections::BTreeMap, ops::Range};

/// Values for ranges of ids that do not overlap.
#[derive(Clone)]
pub struct RangeMap<T>(BTreeMap<u64, (u64, T)>);

impl<T> Default for RangeMap<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: Clone> RangeMap<T> {
    pub fn set(&mut self, ids: Range<u64>, value: T) {
        if !ids.is_empty() {
            self.clear(ids.clone());
            self.0.insert(ids.start, (ids.end, value));
        }
    }

    pub fn clear(&mut self, ids: Range<u64>) {
        while let Some((&start, &(end, _))) = self.0.range(..ids.end).next_back()
            && end > ids.start
        {
            let (_, value) = self.0.remove(&start).expect("it was just found");
            if end > ids.end {
                self.0.insert(ids.end, (end, value.clone()));
            }
            if start < ids.start {
                self.0.insert(start, (ids.start, value));
            }
        }
    }

    /// Cuts `bytes`, which are numbered from `id`, where the value changes.
    pub fn parts(
        &self,
        bytes: Range<usize>,
        id: u64,
    ) -> impl Iterator<Item = (Range<usize>, Option<&T>)> {
        let Range { start, end } = bytes;
        let mut at = start;
        std::iter::from_fn(move || {
            let (here, left) = (id + (at - start) as u64, Some(end - at).filter(|left| *left > 0)?);
            let (until, value) = match self.0.range(..=here).next_back() {
                Some((_, (until, value))) if here < *until => (*until, Some(value)),
                _ if left == 1 => (here + 1, None),
                _ => (self.0.range(here..).next().map_or(u64::MAX, |(next, _)| *next), None),
            };
            let length = (until - here).min(left as u64) as usize;
            at += length;
            Some((at - length..at, value))
        })
    }
}

/// The ids of `bytes`, which are numbered from `id`.
pub fn ids(bytes: &Range<usize>, id: u64) -> Range<u64> {
    id..id + bytes.len() as u64
}

/// The parts of `ranges`, which are in order, that lie outside all of `taken`.
pub fn without(
    ranges: &[Range<usize>],
    taken: impl IntoIterator<Item = Range<usize>>,
) -> Vec<Range<usize>> {
    let mut taken = Vec::from_iter(taken);
    taken.sort_unstable_by_key(|range| range.start);
    ranges.iter().flat_map(|range| gaps(&taken, range.clone())).collect()
}

/// The parts of `range` outside `taken`, which is in order and has no overlaps.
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

pub fn bytes_in(ranges: &[Range<usize>]) -> usize {
    ranges.iter().map(Range::len).sum()
}

/// In order, with those that touch as one.
pub fn union(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, range| {
        let touches = next.start <= range.end;
        if touches {
            range.end = range.end.max(next.end);
        }
        touches
    });
    ranges
}
