//! A map from ranges of Yjs ids to values.

use std::collections::BTreeMap;

use super::wire::{Id, IdRange};

/// Values for ranges that do not overlap.
pub struct IdRangeMap<T>(BTreeMap<Id, (u32, T)>);

impl<T> Default for IdRangeMap<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> IdRangeMap<T> {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (IdRange, &T)> {
        self.0.iter().map(|(&start, (end, value))| (IdRange { start, end: *end }, value))
    }

    pub fn get(&self, id: Id) -> Option<&T> {
        let (_, (end, value)) = self.0.range(id.at(0)..=id).next_back()?;
        (id.clock < *end).then_some(value)
    }

    /// The parts of `id_range` that have no value, in order.
    pub fn gaps(&self, id_range: IdRange) -> Vec<IdRange> {
        let IdRange { start, end } = id_range;
        let before = self.0.range(start.at(0)..start).next_back();
        let (mut gaps, mut clock) = (Vec::new(), start.clock);
        for (taken, (taken_end, _)) in before.into_iter().chain(self.0.range(start..start.at(end)))
        {
            if clock < taken.clock {
                gaps.push(IdRange::new(start.client, clock..taken.clock));
            }
            clock = clock.max(*taken_end);
        }
        gaps.extend((clock < end).then(|| IdRange::new(start.client, clock..end)));
        gaps
    }

    /// `id_range` must be a gap.
    pub fn insert(&mut self, id_range: IdRange, value: T) {
        self.0.insert(id_range.start, (id_range.end, value));
    }

    /// As `insert`, but extends the range before it if that has the same value.
    pub fn append(&mut self, id_range: IdRange, value: T)
    where
        T: PartialEq,
    {
        match self.0.range_mut(id_range.start.at(0)..id_range.start).next_back() {
            Some((_, (end, last))) if *end == id_range.start.clock && *last == value => {
                *end = id_range.end;
            }
            _ => self.insert(id_range, value),
        }
    }

    /// Gives `value` to the parts of `id_range` that have none.
    pub fn fill(&mut self, id_range: IdRange, value: T)
    where
        T: PartialEq + Copy,
    {
        self.gaps(id_range).into_iter().for_each(|gap| self.append(gap, value));
    }

    /// Removes the first range of `limit`'s client, if it starts before `limit`.
    pub fn pop_before(&mut self, limit: Id) -> Option<(IdRange, T)> {
        let start = *self.0.range(limit.at(0)..limit).next()?.0;
        self.0.remove(&start).map(|(end, value)| (IdRange { start, end }, value))
    }
}
