//! A map from stretches of ids.

use std::collections::BTreeMap;

use super::wire::{Id, Stretch};

/// Values for stretches that do not overlap.
pub struct Stretches<T>(BTreeMap<Id, (u32, T)>);

impl<T> Default for Stretches<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Stretches<T> {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Stretch, &T)> {
        self.0.iter().map(|(&start, (end, value))| (Stretch { start, end: *end }, value))
    }

    pub fn get(&self, id: Id) -> Option<&T> {
        let (_, (end, value)) = self.0.range(id.at(0)..=id).next_back()?;
        (id.clock < *end).then_some(value)
    }

    /// The parts of `stretch` that have no value, in order.
    pub fn gaps(&self, stretch: Stretch) -> Vec<Stretch> {
        let Stretch { start, end } = stretch;
        let before = self.0.range(start.at(0)..start).next_back();
        let (mut gaps, mut clock) = (Vec::new(), start.clock);
        for (taken, (taken_end, _)) in before.into_iter().chain(self.0.range(start..start.at(end)))
        {
            if clock < taken.clock {
                gaps.push(Stretch::new(start.client, clock..taken.clock));
            }
            clock = clock.max(*taken_end);
        }
        gaps.extend((clock < end).then(|| Stretch::new(start.client, clock..end)));
        gaps
    }

    /// `stretch` must be a gap.
    pub fn insert(&mut self, stretch: Stretch, value: T) {
        self.0.insert(stretch.start, (stretch.end, value));
    }

    /// As `insert`, but lengthens the stretch before it if that has the same value.
    pub fn append(&mut self, stretch: Stretch, value: T)
    where
        T: PartialEq,
    {
        match self.0.range_mut(stretch.start.at(0)..stretch.start).next_back() {
            Some((_, (end, last))) if *end == stretch.start.clock && *last == value => {
                *end = stretch.end;
            }
            _ => self.insert(stretch, value),
        }
    }

    /// Gives `value` to the parts of `stretch` that have none.
    pub fn fill(&mut self, stretch: Stretch, value: T)
    where
        T: PartialEq + Copy,
    {
        self.gaps(stretch).into_iter().for_each(|gap| self.append(gap, value));
    }

    /// Takes out the first stretch of `limit`'s client, if it starts before `limit`.
    pub fn pop_before(&mut self, limit: Id) -> Option<(Stretch, T)> {
        let start = *self.0.range(limit.at(0)..limit).next()?.0;
        self.0.remove(&start).map(|(end, value)| (Stretch { start, end }, value))
    }
}
