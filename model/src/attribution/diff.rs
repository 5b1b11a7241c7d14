//! What changed between the snapshot and the latest version.

use std::{collections::BTreeSet, ops::Range};

use super::{
    Attribution, Stamp, UNKNOWN,
    changes::Changes,
    matching::{Match, Texts},
    order::in_place,
    paint::paint,
    ranges::{RangeMap, without},
    report::{Report, Segment},
    stamp_of,
    weave::{Earlier, weave},
};
use crate::{
    Limit,
    content::{Content, Credit, Edit, Origin, Reading, drop_first_break, flat::Flat},
};

/// What became of a part of the snapshot, or where a part of the latest version comes from.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Moved(Stamp),
    /// Deleted or inserted.
    Changed(Stamp),
    /// It waited in the snapshot, which names no authors, until this entry let it in.
    Arrived(Stamp),
}

type Fates = Vec<(Range<usize>, Fate)>;

impl Attribution {
    /// The latest version, with what is new in it and what the snapshot lost.
    pub(super) fn diff(&self, changes: &Changes, latest: Reading) -> Result<Content, Limit> {
        let (old, new, last) = (&changes.snapshot.flat, &latest.flat, self.stamp());
        let shared = Texts { old, new: &self.sourced(new) }.same_ids();
        let shared =
            Vec::from_iter(shared.into_iter().flat_map(|it| with_same_breaks(old, new, it)));
        let (text, movers): (Vec<Match>, Vec<_>) = shared
            .iter()
            .flat_map(|it| between_breaks(new, it.new_range()).map(|range| it.at_new(range)))
            .flat_map(|it| {
                values(&changes.moved, old, it.old_range())
                    .map(move |(range, by)| (it.at_old(range), by.copied()))
            })
            .unzip();
        // Text that was moved and then moved back is in its place too.
        let stays = in_place(&text, |index| {
            (text[index].len as u128) << if movers[index].is_none() { 32 } else { 0 }
        });
        let mut kept =
            Vec::from_iter(text.iter().zip(&stays).filter(|(_, stays)| **stays).map(|(it, _)| *it));
        kept.extend(paired_breaks(old, new, &kept));
        kept.sort_unstable();

        let (mut then, mut now) = (Fates::new(), Fates::new());
        for ((found, by), stays) in text.iter().zip(movers).zip(stays) {
            let fate = if stays { Fate::Kept } else { Fate::Moved(by.unwrap_or(last)) };
            then.push((found.old_range(), fate));
            now.push((found.new_range(), fate));
        }
        for range in without(&[old.all()], shared.iter().map(Match::old_range)) {
            let removers = values(&changes.removed, old, range);
            then.extend(
                removers.map(|(range, by)| (range, Fate::Changed(by.copied().unwrap_or(last)))),
            );
        }
        for part in without(&[new.all()], shared.iter().map(Match::new_range))
            .into_iter()
            .flat_map(|it| self.parts(new, it))
        {
            let by = [stamp_of(part.source), part.placed]
                .into_iter()
                .find(|it| self.edit(*it).is_some());
            let fate = if stamp_of(part.id) == UNKNOWN { Fate::Arrived } else { Fate::Changed };
            now.push((part.range, fate(by.unwrap_or(last))));
        }
        let then = self
            .credits(settle_breaks(old, then, kept.iter().map(|it| it.old), last), Origin::Deleted);
        let now = self
            .credits(settle_breaks(new, now, kept.iter().map(|it| it.new), last), Origin::Inserted);

        let mut kept_ends =
            Vec::from_iter(kept.iter().map(|it| (it.old + it.len, it.new + it.len)));
        if [old, new].iter().all(|flat| flat.breaks.first() == Some(&0)) {
            kept_ends.insert(0, (1, 1));
        }
        let later = paint(latest.nodes, now);
        let mut report = Report::new(&self.edits, old.text.len() + new.text.len());
        report.formatting((old, new), &segments(changes, &shared), &later)?;
        let earlier = Earlier { text: &old.text, credits: &then, kept_ends: &kept_ends };
        let mut nodes =
            weave(earlier, paint(changes.snapshot.nodes.clone(), then.iter().cloned()), later);
        report.objects(&nodes, &mut Vec::new())?;
        drop_first_break(&mut nodes, &|credit| !matches!(credit.origin, Origin::Deleted(_)));
        Ok(Content { nodes, properties: report.finish() })
    }

    fn credits(&self, fates: Fates, origin: fn(Edit) -> Origin) -> Vec<(usize, Credit)> {
        let by = |stamp| self.edit(stamp).cloned();
        let credit = |(range, fate): (Range<usize>, Fate)| {
            let edit = match fate {
                Fate::Kept => None,
                Fate::Moved(stamp) | Fate::Changed(stamp) => by(stamp),
                Fate::Arrived(stamp) => by(stamp).map(|edit| Edit { user_id: None, ..edit }),
            };
            (
                range.end,
                Credit {
                    moved: matches!(fate, Fate::Moved(_)),
                    ..edit.map_or(Origin::Base, origin).into()
                },
            )
        };
        fates.into_iter().map(credit).collect()
    }
}

/// Cuts `range` of the snapshot where its value in `map` changes.
fn values<'a, T: Clone>(
    map: &'a RangeMap<T>,
    snapshot: &'a Flat,
    range: Range<usize>,
) -> impl Iterator<Item = (Range<usize>, Option<&'a T>)> {
    snapshot.ids_in(range).flat_map(|(range, id)| map.parts(range, id))
}

fn segments(changes: &Changes, shared: &[Match]) -> Vec<Segment> {
    let (old, mut segments) = (&changes.snapshot.flat, Vec::new());
    for found in shared {
        for (range, restyles) in values(&changes.restyled, old, found.old_range()) {
            segments.extend(values(&changes.moved, old, range).map(|(range, moved)| Segment {
                shared: found.at_old(range),
                restyles: restyles.cloned().unwrap_or_default(),
                moved: moved.copied(),
            }));
        }
    }
    segments
}

fn breaks_in(flat: &Flat, range: Range<usize>) -> &[usize] {
    let [from, to] = [range.start, range.end].map(|at| flat.breaks.partition_point(|it| *it < at));
    &flat.breaks[from..to]
}

/// `found`, less each line feed that is between blocks in one text and within a line in the other.
fn with_same_breaks(old: &Flat, new: &Flat, found: Match) -> Vec<Match> {
    let was = BTreeSet::from_iter(
        breaks_in(old, found.old_range()).iter().map(|at| at - found.old + found.new),
    );
    let is = BTreeSet::from_iter(breaks_in(new, found.new_range()).iter().copied());
    let same = without(&[found.new_range()], was.symmetric_difference(&is).map(|at| *at..at + 1));
    same.into_iter().map(|range| found.at_new(range)).collect()
}

fn between_breaks(flat: &Flat, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let ends = breaks_in(flat, range.clone()).iter().copied().chain([range.end]);
    let parts = ends.scan(range.start, |start, end| Some(std::mem::replace(start, end + 1)..end));
    parts.filter(|part| !part.is_empty())
}

/// One line feed between blocks is like another, whichever block the editor kept. So those between
/// two stretches of kept text are paired in order. The first of a text is no part of it.
fn paired_breaks(old: &Flat, new: &Flat, kept: &[Match]) -> Vec<Match> {
    let after_first = |flat: &Flat| flat.breaks.first().map_or(0, |first| first + 1);
    let end = Match { old: old.text.len(), new: new.text.len(), len: 0 };
    let (mut from, mut pairs) = ((after_first(old), after_first(new)), Vec::new());
    for next in kept.iter().chain([&end]) {
        let was = breaks_in(old, from.0.min(next.old)..next.old);
        let is = breaks_in(new, from.1.min(next.new)..next.new);
        pairs.extend(was.iter().zip(is).map(|(&old, &new)| Match { old, new, len: 1 }));
        from = (from.0.max(next.old + next.len), from.1.max(next.new + next.len));
    }
    pairs
}

/// Puts `fates` in order and gives each break one, so that they cover the text. A break that was
/// paired although it is new or gone passes its author on to one that was not.
fn settle_breaks(
    flat: &Flat,
    mut fates: Fates,
    kept: impl Iterator<Item = usize>,
    last: Stamp,
) -> Fates {
    fates.sort_unstable_by_key(|(range, _)| range.start);
    let kept = Vec::from_iter(kept);
    let fate_at = |at: usize| {
        let (range, fate) = fates.get(fates.partition_point(|(range, _)| range.end <= at))?;
        range.contains(&at).then_some(*fate)
    };
    let (mut settled, mut spare) = (Fates::new(), Vec::new());
    for (index, &at) in flat.breaks.iter().enumerate() {
        let beside = [at.checked_sub(1), Some(at + 1)].map(|at| fate_at(at?));
        let moved = beside.into_iter().flatten().find(|it| matches!(it, Fate::Moved(_)));
        let fate = match (fate_at(at), moved) {
            (own, _) if index == 0 || kept.binary_search(&at).is_ok() => {
                spare.extend(own);
                Fate::Kept
            }
            (Some(Fate::Changed(by)), Some(Fate::Moved(mover))) if by == mover => {
                Fate::Moved(mover)
            }
            (Some(own), _) | (None, Some(own)) => own,
            (None, None) => {
                let changed = beside.into_iter().flatten().find(|it| *it != Fate::Kept);
                spare.pop().or(changed).unwrap_or(Fate::Changed(last))
            }
        };
        settled.push((at..at + 1, fate));
    }
    for (range, fate) in fates {
        settled.extend(between_breaks(flat, range).map(|part| (part, fate)));
    }
    settled.sort_unstable_by_key(|(range, _)| range.start);
    settled
}
