//! What a diff records during the replay: who last removed, moved or formatted each part of the
//! snapshot.

use super::{
    Stamp, Step,
    matching::{Match, Texts},
    order::in_place,
    properties::{FormatComparer, FormatEdits, overlaps},
    ranges::{RangeMap, ids},
    stamp_of,
    step::Explanation,
};
use crate::content::{Reading, flat::SKIPPED};

/// The maps are keyed by the snapshot's ids.
pub(super) struct Changes {
    pub snapshot: Reading,
    pub removed: RangeMap<Stamp>,
    pub moved: RangeMap<Stamp>,
    pub reformatted: RangeMap<FormatEdits>,
    formats: FormatComparer,
}

impl Changes {
    pub fn since(snapshot: Reading) -> Self {
        let (removed, moved, reformatted) = Default::default();
        Self { formats: FormatComparer::for_size(0), snapshot, removed, moved, reformatted }
    }

    pub fn record(
        &mut self,
        stamp: Stamp,
        step: &Step,
        Explanation { old, matches, .. }: &Explanation,
    ) {
        let (before, after) = (step.before, step.after);
        let of_snapshot = |range| old.ids_in(range).filter(|(_, source)| stamp_of(*source) == 0);
        for range in (Texts { old: before, new: after }).unmatched(matches).old {
            of_snapshot(range)
                .for_each(|(range, source)| self.removed.set(ids(&range, source), stamp));
        }

        let (here, put_back): (Vec<Match>, Vec<Match>) =
            matches.iter().partition(|it| it.old < before.text.len());
        // What the entry did not touch stays in its place, however little of it was read.
        let weight = |index: usize| {
            let text = &after.text[here[index].new_range()];
            text.len() as u128 + (u128::from(text.contains(SKIPPED)) << 32)
        };
        let moved =
            here.iter().zip(in_place(&here, weight)).filter(|(_, stays)| !stays).map(|(it, _)| it);
        for (range, source) in moved.chain(&put_back).flat_map(|it| of_snapshot(it.old_range())) {
            self.moved.set(ids(&range, source), stamp);
        }

        self.formats.allow(before.text.len() + after.text.len());
        for found in &here {
            for (range, was, is) in overlaps(before, found.old, after, found.new_range()) {
                // Past the allowance, the diff still has the change, but not who made it.
                let Ok(differences) = self.formats.differences((before, was), (after, is)) else {
                    return;
                };
                let range = found.at_new(range).old_range();
                for (whole, source) in of_snapshot(range).filter(|_| !differences.is_empty()) {
                    let earlier = self.reformatted.parts(whole.clone(), source);
                    let later = earlier.map(|(range, it)| {
                        (range, it.cloned().unwrap_or_default().with(&differences, stamp))
                    });
                    for (range, format_edits) in Vec::from_iter(later) {
                        self.reformatted.set(
                            ids(&range, source + (range.start - whole.start) as u64),
                            format_edits,
                        );
                    }
                }
            }
        }
    }

    /// Records that `bytes` bytes starting at the second source replaced those starting at the
    /// first.
    pub fn replace(&mut self, stamp: Stamp, bytes: usize, sources: [u64; 2]) {
        for (map, source) in [&mut self.removed, &mut self.moved].into_iter().zip(sources) {
            if stamp_of(source) == 0 {
                map.set(ids(&(0..bytes), source), stamp);
            }
        }
    }
}
