//! Following each word through a sequence of snapshots.

use std::{mem, ops::Range};

use super::{
    Step,
    align::{Match, align},
    flat::{Flat, SEPARATOR, Symbols},
    moves,
    paint::paint,
    properties::{FormatComparer, Restyles, overlaps},
};
use crate::{
    Limit, Purpose, Seq,
    content::{Content, Credit, Edit, Node, Origin},
    format::compare::Comparer,
};

/// Removed text that comes back within so many snapshots keeps its writer.
const REMEMBERED_STEPS: usize = 8;
/// What the last snapshot removed is always remembered, and older removals up to this size.
const REMEMBERED_BYTES: usize = 1 << 20;

/// Bytes of a flat text that have one history. Its steps are indexes into [`Sequence::edits`].
#[derive(Clone, PartialEq)]
pub(super) struct Segment {
    pub range: Range<usize>,
    pub source: Source,
    /// The step that last moved it, or put it back.
    pub placed: Option<usize>,
    pub removed: Option<usize>,
    pub restyles: Restyles,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// It starts at this byte of the first snapshot's flat text.
    Base(usize),
    Step(usize),
}

/// Snapshots of one document, from a first one up to the latest that was added.
pub struct Sequence {
    symbols: Symbols,
    comparer: Comparer,
    /// For a diff: the first snapshot.
    pub(super) base: Option<(Vec<Node>, Flat)>,
    pub(super) nodes: Vec<Node>,
    pub(super) flat: Flat,
    /// Passages that were removed lately, each after a separator. The segments cover the flat text
    /// and then these, as if this followed it.
    removed: String,
    pub(super) segments: Vec<Segment>,
    /// For a diff: the parts of the first snapshot that were removed and are not remembered.
    pub(super) forgotten: Vec<Segment>,
    pub(super) edits: Vec<Edit>,
    pub(super) formats: FormatComparer,
}

impl Sequence {
    /// `size` is the length of the stored state. It says how much work the content may cause.
    pub fn new(first: Content, size: usize, purpose: Purpose) -> Result<Self, Limit> {
        let mut symbols = Symbols::default();
        let flat = Flat::of(&first.nodes, &mut symbols)?;
        let mut segments = Vec::new();
        push(&mut segments, Segment::new(0..flat.text.len(), Source::Base(0)));
        Ok(Self {
            symbols,
            comparer: Comparer::for_size(size),
            base: (purpose == Purpose::Diff).then(|| (first.nodes.clone(), flat.clone())),
            formats: FormatComparer::for_size(size),
            nodes: first.nodes,
            flat,
            removed: String::new(),
            segments,
            forgotten: Vec::new(),
            edits: Vec::new(),
        })
    }

    /// Adds the snapshot at `seq`, which `step` led to.
    pub fn add(&mut self, seq: Seq, next: Content, size: usize, step: Step) -> Result<(), Limit> {
        let flat = Flat::of(&next.nodes, &mut self.symbols)?;
        self.nodes = next.nodes;
        self.comparer.allow(size);
        self.formats.allow(size);
        let shown = self.flat.text.len();
        let old = mem::take(&mut self.flat.text) + &self.removed;
        let matches = align(&mut self.comparer, &old, shown, &flat.text)?;

        let mut edit = step.into_edit(seq);
        // Out of time, the comparison may have taken old words for new ones.
        if self.comparer.is_spent() {
            (edit.user_id, edit.candidates) = (None, None);
        }
        self.edits.push(edit);
        let mut segments = self.carry_over(&matches, &flat)?;
        self.remember_removed(&old, &matches, flat.text.len(), &mut segments);
        (self.flat, self.segments) = (flat, segments);
        Limit::StateNodes.check(self.segments.len() + self.forgotten.len())
    }

    /// The segments of `next`, which the last step led to.
    fn carry_over(&mut self, matches: &[Match], next: &Flat) -> Result<Vec<Segment>, Limit> {
        let (step, mut segments, mut done) = (self.edits.len() - 1, Vec::new(), 0);
        for found in matches {
            push(&mut segments, Segment::new(done..found.new, Source::Step(step)));
            for part in parts(&self.segments, found.old_range()) {
                let (was_at, is_at) = (part.range.start, found.new + part.range.start - found.old);
                let placed = if found.is_moved { Some(step) } else { part.placed };
                let part = Segment { placed, removed: None, ..part }.at(is_at);
                let mut rest = part.range.clone();
                if self.base.is_some() && matches!(part.source, Source::Base(_)) {
                    for (range, was, is) in overlaps(&self.flat, was_at, next, rest.clone()) {
                        let differences = self.formats.differences((&self.flat, was), (next, is))?;
                        push(&mut segments, part.part(rest.start..range.start));
                        rest.start = range.end;
                        let restyles = part.restyles.with(&differences, step);
                        push(&mut segments, Segment { restyles, ..part.part(range) });
                    }
                }
                push(&mut segments, part.part(rest));
            }
            done = found.new + found.len;
        }
        push(&mut segments, Segment::new(done..next.text.len(), Source::Step(step)));
        Ok(segments)
    }

    /// Keeps what `matches` leave of `old`, and adds its segments after those of `shown` bytes.
    fn remember_removed(
        &mut self,
        old: &str,
        matches: &[Match],
        shown: usize,
        segments: &mut Vec<Segment>,
    ) {
        let mut taken = Vec::from_iter(matches.iter().map(Match::old_range));
        taken.sort_unstable_by_key(|range| range.start);
        let step = self.edits.len() - 1;
        let mut last_end = None;
        self.removed.clear();
        for gap in moves::gaps(&taken, 0..old.len()) {
            let is_recognizable = moves::is_recognizable(&old[gap.clone()]);
            for mut part in parts(&self.segments, gap) {
                let age = step - *part.removed.get_or_insert(step);
                let fits = self.removed.len() + part.range.len() <= REMEMBERED_BYTES;
                if is_recognizable && (age == 0 || age < REMEMBERED_STEPS && fits) {
                    if last_end.replace(part.range.end) != Some(part.range.start) {
                        self.removed.push(SEPARATOR);
                    }
                    let at = shown + self.removed.len();
                    self.removed.push_str(&old[part.range.clone()]);
                    push(segments, part.at(at));
                } else if self.base.is_some() && matches!(part.source, Source::Base(_)) {
                    self.forgotten.push(part);
                }
            }
        }
    }

    /// The latest snapshot, with who wrote each part of it.
    pub fn blame(self) -> Result<Content, Limit> {
        self.check_candidates()?;
        let Self { nodes, segments, edits, .. } = self;
        let credit = |segment: &Segment| {
            let writer = match segment.source {
                Source::Base(_) => None,
                Source::Step(step) => Some(&edits[step]),
            };
            let is_by_writer = |placed: &Edit| {
                writer.is_some_and(|writer| {
                    writer.user_id == placed.user_id && writer.candidates == placed.candidates
                })
            };
            let placed = segment.placed.map(|step| &edits[step]).filter(|it| !is_by_writer(it));
            let origin = writer.cloned().map_or(Origin::Base, Origin::Inserted);
            (segment.range.end, Credit { placed: placed.cloned().map(Box::new), ..origin.into() })
        };
        Ok(paint(nodes, &Vec::from_iter(segments.iter().map(credit))).into())
    }

    /// A reply repeats a step's candidates for each of its segments.
    pub(super) fn check_candidates(&self) -> Result<(), Limit> {
        let mut bytes = 0;
        for segment in self.segments.iter().chain(&self.forgotten) {
            let written = if let Source::Step(step) = segment.source { Some(step) } else { None };
            for step in [written, segment.placed, segment.removed].into_iter().flatten() {
                let candidates = self.edits[step].candidates.as_deref().unwrap_or_default();
                bytes += candidates.iter().map(|user| user.as_str().len() + 3).sum::<usize>();
            }
            Limit::StateBytes.check(bytes)?;
        }
        Ok(())
    }
}

impl Segment {
    fn new(range: Range<usize>, source: Source) -> Self {
        Self { range, source, placed: None, removed: None, restyles: Restyles::default() }
    }

    /// The same, for a `range` within its own.
    fn part(&self, range: Range<usize>) -> Self {
        let source = match self.source {
            Source::Base(start) => Source::Base(start + range.start - self.range.start),
            step => step,
        };
        Self { range, source, ..self.clone() }
    }

    fn at(self, start: usize) -> Self {
        Self { range: start..start + self.range.len(), ..self }
    }
}

/// The segments that cover `range`, cut to fit it.
fn parts(segments: &[Segment], range: Range<usize>) -> impl Iterator<Item = Segment> {
    let first = segments.partition_point(|it| it.range.end <= range.start);
    let covering = segments[first..].iter().take_while(move |it| it.range.start < range.end);
    covering.map(move |it| it.part(it.range.start.max(range.start)..it.range.end.min(range.end)))
}

/// Adds `next`, or lengthens the last segment if `next` continues it.
fn push(segments: &mut Vec<Segment>, next: Segment) {
    match segments.last_mut() {
        _ if next.range.is_empty() => {}
        Some(last) if last.range.end == next.range.start && last.part(next.range.clone()) == next => {
            last.range.end = next.range.end;
        }
        _ => segments.push(next),
    }
}
