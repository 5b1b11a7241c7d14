//! Following text through one entry.

use std::ops::Range;

use super::{
    Attribution, Cause, UNKNOWN,
    matching::{Match, Precision, Rules, Texts, slide},
    ranges::{RangeMap, bytes_in, ids, union},
    removals::{CharCounts, Excerpt, Wanted},
    stamp_of, written_by,
};
use crate::content::flat::{Flat, SKIPPED};

/// If an entry deletes more bytes than this, those that it also inserts again are not remembered
/// for an undo.
const MOST_UNDONE: usize = 64 << 10;

/// The parts of a document that an entry touched.
pub struct Step<'a> {
    pub before: &'a Flat,
    pub after: &'a Flat,
    pub rules: Rules,
    /// What it adds was typed key by key, and so is new whatever it says.
    pub is_typing: bool,
    /// `None` unless the format's undo can bring back a second copy of text that is still there.
    pub undo: Option<Undo>,
}

/// Whether an entry looks like an undo.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Undo {
    No,
    /// The entry counts as an undo only if it brings back the whole of a removal by the same user.
    Possible,
    Likely,
}

impl<'a> Step<'a> {
    pub fn new(before: &'a Flat, after: &'a Flat) -> Self {
        Self { before, after, rules: Rules::EXACT, is_typing: false, undo: None }
    }
}

/// Where the text after an entry comes from.
pub(super) struct Explanation {
    /// The text before the entry and then the excerpts, numbered with their sources.
    pub old: Flat,
    /// The parts of earlier removals that were searched, each with its offset in `old`.
    excerpts: Vec<(usize, Excerpt)>,
    pub matches: Vec<Match>,
}

impl Attribution {
    /// Attributes the changes of the entry that was begun last.
    pub fn step(&mut self, step: Step) {
        let (before, after) = (step.before, step.after);
        if before.text.is_empty() && (step.is_typing || after.text.is_empty()) {
            return;
        }
        let texts = Texts { old: before, new: after };
        let same = texts.same_ids();
        let is_pruned = self.restores_pruned_version();
        let rules = if is_pruned && self.changes.is_none() { Rules::COMPARED } else { step.rules };
        let kept = match rules.precision {
            Precision::Trimmed if !step.is_typing => slide(texts, same.clone()),
            _ => same.clone(),
        };
        let mut explanation =
            Explanation { old: self.sourced(before), excerpts: Vec::new(), matches: kept.clone() };
        if !step.is_typing && !after.text.is_empty() {
            explanation.matches = texts.explain(&kept, rules);
            if !is_pruned || self.changes.is_some() {
                explanation = self.with_removals(&step, &kept, explanation);
            }
        }

        let removed = texts.unmatched(&same).old;
        let stamp = self.stamp();
        if let Some(changes) = &mut self.changes {
            changes.record(stamp, &step, &explanation);
        }
        self.renumber(&step, &explanation, &removed);
        self.remember(&step, &explanation, &texts.unmatched(&kept).old);
    }

    /// Looks in earlier removals for the text that `plain` leaves unexplained. Returns `plain` if
    /// none explains more.
    fn with_removals(&self, step: &Step, kept: &[Match], plain: Explanation) -> Explanation {
        let (texts, new) = (Texts { old: step.before, new: step.after }, &*step.after.text);
        let unexplained = texts.unmatched(&plain.matches).new;
        let mut left = CharCounts::of(new, &unexplained);
        if left.count() == 0 {
            return plain;
        }
        let changed = texts.unmatched(kept);
        let added = CharCounts::of(new, &changed.new);
        let (is_undo, is_restore) = (step.undo > Some(Undo::No), self.cause != Cause::Edit);
        let characters = changed.new.iter().flat_map(|range| new[range.clone()].chars());
        if added.count() < 2 && characters.take(2).count() < 2 && !is_undo && !is_restore {
            return plain;
        }
        let mut letters =
            vec![left, added.minus(CharCounts::of(&step.before.text, &changed.old)), added];
        letters.dedup();
        letters.retain(|it| it.count() > 0 && step.rules.precision != Precision::Compared);
        let user = self.edits.last().and_then(|edit| edit.user_id.as_ref());
        let mut candidates =
            self.removals.candidates(&Wanted { user, letters, is_undo, is_restore });

        let mut several = self.removals.sharing(new, &unexplained);
        // A restore puts back what many entries removed, each in its own place.
        for range in unexplained.iter().take(if is_restore { 256 } else { 0 }) {
            let letters = vec![CharCounts::of(new, std::slice::from_ref(range))];
            let found = self.removals.candidates(&Wanted { user, letters, is_undo, is_restore });
            several.extend(found.into_iter().next().into_iter().flatten());
        }
        candidates.push(several);
        if step.undo == Some(Undo::Likely) {
            candidates.push(self.removals.undone(user, step.after, &unexplained));
        }

        let (sourced, mut best) = (plain.old.clone(), plain);
        for excerpts in candidates.into_iter().filter(|it| !it.is_empty()) {
            let mut old = sourced.clone();
            old.push(SKIPPED, written_by(UNKNOWN));
            let append = |excerpt| {
                let start = old.text.len();
                self.removals.copy(&excerpt, &mut old);
                (start, excerpt)
            };
            let excerpts = excerpts.into_iter().map(append).collect();
            let texts = Texts { old: &old, new: step.after };
            let matches = texts.explain(kept, step.rules);
            let now_left = CharCounts::of(new, &texts.unmatched(&matches).new);
            if now_left.count() < left.count() {
                (left, best) = (now_left, Explanation { old, excerpts, matches });
            }
            if left.count() == 0 {
                break;
            }
        }
        best
    }

    /// Gives the text after the entry its sources, and forgets those of the ids that are gone.
    fn renumber(&mut self, step: &Step, explanation: &Explanation, removed: &[Range<usize>]) {
        let (stamp, before, after) = (self.stamp(), step.before, step.after);
        let mut was_there = RangeMap::default();
        if !after.text.is_empty() {
            before.ids_in(before.all()).for_each(|(range, id)| was_there.set(ids(&range, id), ()));
        }
        let mut assignments = Vec::new();
        for found in &explanation.matches {
            for (range, source) in explanation.old.ids_in(found.old_range()) {
                let new = found.at_old(range).new_range();
                for part in self.parts(after, new.clone()) {
                    let source = source + (part.range.start - new.start) as u64;
                    let is_new = was_there.parts(0..1, part.id).all(|(_, there)| there.is_none());
                    // A Yjs update that waited for another counts as placed by the entry that
                    // carried it.
                    let placed =
                        Some(stamp_of(part.id)).filter(|it| is_new && self.edit(*it).is_some());
                    if source != part.source || is_new {
                        assignments.push((
                            part.id,
                            part.range.len(),
                            source,
                            placed.unwrap_or(stamp),
                        ));
                    }
                }
            }
        }
        // A restore writes nothing, so what no removal explains has no known writer.
        let writer = if self.cause == Cause::Edit { stamp } else { UNKNOWN };
        let unexplained =
            Texts { old: &explanation.old, new: after }.unmatched(&explanation.matches).new;
        for (whole, first) in unexplained.into_iter().flat_map(|range| after.ids_in(range)) {
            for (range, there) in was_there.parts(whole.clone(), first) {
                let id = first + (range.start - whole.start) as u64;
                if there.is_some() || writer == UNKNOWN {
                    assignments.push((id, range.len(), written_by(writer), stamp));
                } else if self.edit(stamp_of(id)).is_none() && self.changes.is_some() {
                    assignments.push((id, range.len(), id, stamp));
                }
            }
        }
        for (range, id) in removed.iter().flat_map(|range| before.ids_in(range.clone())) {
            self.sources.clear(ids(&range, id));
        }
        for (id, bytes, source, placed) in assignments {
            self.assign(id, bytes, source, placed);
        }
    }

    fn remember(&mut self, step: &Step, explanation: &Explanation, removed: &[Range<usize>]) {
        let Explanation { old, excerpts, matches } = explanation;
        let mut returned = Vec::new();
        for found in matches.iter().filter(|it| it.old >= step.before.text.len()) {
            let first = excerpts.partition_point(|(start, it)| start + it.range.len() <= found.old);
            for (start, excerpt) in
                excerpts[first..].iter().take_while(|(start, _)| *start < found.old + found.len)
            {
                let end = (found.old + found.len - start).min(excerpt.range.len());
                returned.push(excerpt.part(found.old.saturating_sub(*start)..end));
            }
        }
        self.removals.returned(returned);

        let texts = Texts { old: step.before, new: step.after };
        let gone = texts.unmatched(matches).old;
        let is_undoable = step.undo.is_some() && bytes_in(removed) <= MOST_UNDONE;
        let kept = if is_undoable { union([removed, &gone].concat()) } else { gone.clone() };
        let (mut flat, mut parts, mut gone) = (Flat::default(), Vec::new(), gone.iter().peekable());
        for range in kept {
            let moved = |at: usize| flat.text.len() + at - range.start;
            while let Some(part) = gone.next_if(|part| part.end <= range.end) {
                parts.push(moved(part.start)..moved(part.end));
            }
            flat.extend(old, range);
        }
        if !flat.text.is_empty() {
            self.removals.add(
                self.edits.last().and_then(|edit| edit.user_id.as_ref()),
                flat,
                parts,
            );
        }
    }
}
