//! What changed between the snapshot and the latest version.

use std::{collections::BTreeSet, ops::Range};

use super::{
    Attribution, Stamp, UNKNOWN,
    changes::Changes,
    credits::assign_credits,
    interleave::{Earlier, interleave},
    matching::{Match, Texts},
    order::in_place,
    ranges::{RangeMap, without},
    report::{Report, Segment},
    stamp_of,
};
use crate::{
    Limit,
    content::{Content, Credit, Edit, Origin, Reading, drop_first_break, flat::Flat},
};

/// What became of a part of the snapshot, or where a part of the latest version comes from.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Kept,
    Moved(Stamp),
    /// Deleted or inserted.
    Changed(Stamp),
    /// It was in an update that waited in the snapshot until this entry, so its writer is unknown.
    Arrived(Stamp),
}

type Statuses = Vec<(Range<usize>, Status)>;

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

        let (mut then, mut now) = (Statuses::new(), Statuses::new());
        for ((found, by), stays) in text.iter().zip(movers).zip(stays) {
            let status = if stays { Status::Kept } else { Status::Moved(by.unwrap_or(last)) };
            then.push((found.old_range(), status));
            now.push((found.new_range(), status));
        }
        for range in without(&[old.all()], shared.iter().map(Match::old_range)) {
            let removers = values(&changes.removed, old, range);
            then.extend(
                removers.map(|(range, by)| (range, Status::Changed(by.copied().unwrap_or(last)))),
            );
        }
        for part in without(&[new.all()], shared.iter().map(Match::new_range))
            .into_iter()
            .flat_map(|it| self.parts(new, it))
        {
            let by = [stamp_of(part.source), part.placed]
                .into_iter()
                .find(|it| self.edit(*it).is_some());
            let status =
                if stamp_of(part.id) == UNKNOWN { Status::Arrived } else { Status::Changed };
            now.push((part.range, status(by.unwrap_or(last))));
        }
        let then = self.credits(
            with_break_statuses(old, then, kept.iter().map(|it| it.old), last),
            Origin::Deleted,
        );
        let now = self.credits(
            with_break_statuses(new, now, kept.iter().map(|it| it.new), last),
            Origin::Inserted,
        );

        let mut kept_ends =
            Vec::from_iter(kept.iter().map(|it| (it.old + it.len, it.new + it.len)));
        if [old, new].iter().all(|flat| flat.breaks.first() == Some(&0)) {
            kept_ends.insert(0, (1, 1));
        }
        let later = assign_credits(latest.nodes, now);
        let mut report = Report::new(&self.edits, old.text.len() + new.text.len());
        report.formatting((old, new), &segments(changes, &shared), &later)?;
        let earlier = Earlier { text: &old.text, credits: &then, kept_ends: &kept_ends };
        let mut nodes = interleave(earlier, &changes.snapshot.nodes, later);
        report.note_deleted_values(&changes.snapshot.nodes, &then, (&mut 0, &mut Vec::new()));
        report.objects(&nodes, &mut Vec::new())?;
        drop_first_break(&mut nodes, &|credit| !matches!(credit.origin, Origin::Deleted(_)));
        Ok(Content { nodes, properties: report.finish() })
    }

    fn credits(&self, statuses: Statuses, origin: fn(Edit) -> Origin) -> Vec<(usize, Credit)> {
        let by = |stamp| self.edit(stamp).cloned();
        let credit = |(range, status): (Range<usize>, Status)| {
            let edit = match status {
                Status::Kept => None,
                Status::Moved(stamp) | Status::Changed(stamp) => by(stamp),
                Status::Arrived(stamp) => {
                    by(stamp).map(|edit| Edit { user_id: None, agent: None, ..edit })
                }
            };
            (
                range.end,
                Credit {
                    moved: matches!(status, Status::Moved(_)),
                    ..edit.map_or(Origin::Base, origin).into()
                },
            )
        };
        statuses.into_iter().map(credit).collect()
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
        for (range, format_edits) in values(&changes.reformatted, old, found.old_range()) {
            segments.extend(values(&changes.moved, old, range).map(|(range, moved)| Segment {
                shared: found.at_old(range),
                format_edits: format_edits.cloned().unwrap_or_default(),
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

/// `found`, without the line feeds that separate blocks in one text and are within a line in the
/// other.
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

/// Pairs the line feeds between blocks in order, within each gap between kept text, since it does
/// not matter which block the editor kept. The first line feed of a flat text is left out: the
/// plain text does not have it.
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

/// Sorts `statuses` and adds one for each break, so that they cover the text. A break that was
/// inserted or deleted but then paired gives its author to an unpaired break that has none.
fn with_break_statuses(
    flat: &Flat,
    mut statuses: Statuses,
    kept: impl Iterator<Item = usize>,
    last: Stamp,
) -> Statuses {
    statuses.sort_unstable_by_key(|(range, _)| range.start);
    let kept = Vec::from_iter(kept);
    let status_at = |at: usize| {
        let (range, status) =
            statuses.get(statuses.partition_point(|(range, _)| range.end <= at))?;
        range.contains(&at).then_some(*status)
    };
    let (mut settled, mut spare) = (Statuses::new(), Vec::new());
    for (index, &at) in flat.breaks.iter().enumerate() {
        let beside = [at.checked_sub(1), Some(at + 1)].map(|at| status_at(at?));
        let moved = beside.into_iter().flatten().find(|it| matches!(it, Status::Moved(_)));
        let status = match (status_at(at), moved) {
            (own, _) if index == 0 || kept.binary_search(&at).is_ok() => {
                spare.extend(own);
                Status::Kept
            }
            (Some(Status::Changed(by)), Some(Status::Moved(mover))) if by == mover => {
                Status::Moved(mover)
            }
            (Some(own), _) | (None, Some(own)) => own,
            (None, None) => {
                let changed = beside.into_iter().flatten().find(|it| *it != Status::Kept);
                spare.pop().or(changed).unwrap_or(Status::Changed(last))
            }
        };
        settled.push((at..at + 1, status));
    }
    for (range, status) in statuses {
        settled.extend(between_breaks(flat, range).map(|part| (part, status)));
    }
    settled.sort_unstable_by_key(|(range, _)| range.start);
    // Most of a long document is kept, and a credit for each of its lines would take much memory.
    // Within a line the ranges stay apart, since deleted text may go between them.
    settled.dedup_by(|(range, status), (before, its_status)| {
        let is_one = *status == Status::Kept
            && *its_status == Status::Kept
            && !breaks_in(flat, range.start - 1..range.start + 1).is_empty();
        before.end = if is_one { range.end } else { before.end };
        is_one
    });
    settled.shrink_to_fit();
    settled
}
