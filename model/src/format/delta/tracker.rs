//! Following a Quill document through its log.

use super::{Change, Delta, change::Op, read::lines};
use crate::{
    Entry, Format, InputError, Json, Plan, Purpose, Seq, Tracker, Written,
    attribution::{Attribution, Cause, Step, Undo},
    content::{Content, flat::Flat},
    format::replacements::{Deletions, Replacement, is_move},
    input,
};

pub struct DeltaTracker {
    pub document: Delta,
    pub attribution: Attribution,
    deletions: Deletions,
}

impl DeltaTracker {
    pub fn new(snapshot: &Json, purpose: Purpose) -> Result<Self, InputError> {
        let document = Delta::open(snapshot)?;
        let attribution = Attribution::new(purpose, || lines(&document, 0, 0));
        Ok(Self { document, attribution, deletions: Deletions::default() })
    }
}

impl Tracker for DeltaTracker {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.attribution.plan(plan, base, || lines(&self.document, 0, 0));
    }

    fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        let (Self { document, attribution, deletions }, cause) = (self, Cause::of(entry));
        document.next_id = attribution.begin(entry.into(), cause);
        let changes: Vec<Change> = input::parse(entry.patches.as_str().as_bytes())?;
        let replaced = replacements(&changes);
        let is_typing = cause == Cause::Edit && changes.iter().all(is_key) && !is_move(&replaced);
        let only_adds = |op: &Op| match op {
            Op::Text(units, _) => !units.contains(&b'\n'.into()),
            op => is_plain_retain(op),
        };
        let is_read = !is_typing || !changes.iter().flat_map(|change| &change.ops).all(only_adds);
        let (head, tail) = untouched(document.width, &changes);
        let undo = deletions.follow(&entry.user_id, &replaced);
        let undo = Some(if is_typing { Undo::No } else { undo });
        let touched = |document: &Delta| {
            if is_read { lines(document, head, tail).flat } else { Flat::default() }
        };
        let before = touched(document);
        changes.into_iter().try_for_each(|change| document.apply(change))?;
        attribution.step(Step { is_typing, undo, ..Step::new(&before, &touched(document)) });
        attribution.end(|| lines(document, 0, 0));
        Ok(())
    }

    fn has_missed_a_version(&self) -> bool {
        self.attribution.has_missed_a_version()
    }

    fn content(&self) -> Result<Content, InputError> {
        Ok(self.attribution.content(lines(&self.document, 0, 0))?)
    }

    fn written(&self) -> Vec<Written> {
        self.attribution.written()
    }
}

pub fn is_plain_retain(op: &Op) -> bool {
    matches!(op, Op::Retain(_, attributes) if attributes.members().next().is_none())
}

/// Whether it inserts one character at most, and no embed.
fn is_key(change: &Change) -> bool {
    let inserted = |op: &Op| match op {
        Op::Text(units, _) if char::decode_utf16(units.iter().copied()).any(|it| it.is_err()) => 2,
        Op::Text(units, _) => char::decode_utf16(units.iter().copied()).take(2).count(),
        Op::Embed(..) => 2,
        _ => 0,
    };
    change.ops.iter().map(inserted).sum::<usize>() < 2
}

fn replacements(changes: &[Change]) -> Vec<Replacement> {
    let mut all = Vec::new();
    for change in changes {
        let mut from = 0_usize;
        for (kept, deleted, inserted) in change.ops.iter().map(widths) {
            all.extend((kept == 0).then(|| Replacement {
                from,
                to: from.saturating_add(deleted),
                inserted,
            }));
            from = from.saturating_add(kept + inserted);
        }
    }
    all
}

/// How many positions it keeps, deletes and inserts.
fn widths(op: &Op) -> (usize, usize, usize) {
    match op {
        Op::Text(units, _) => (0, 0, units.len()),
        Op::Embed(..) => (0, 0, 1),
        Op::Retain(count, _) => (*count, 0, 0),
        Op::Delete(count) => (0, *count, 0),
    }
}

/// How many positions at the start and at the end of the document the changes leave alone.
fn untouched(mut width: usize, changes: &[Change]) -> (usize, usize) {
    let (mut head, mut tail) = (width, width);
    for change in changes {
        let mut at = 0_usize;
        for op in &change.ops {
            let (start, (kept, deleted, inserted)) = (at, widths(op));
            (at, width) =
                (at.saturating_add(kept + inserted), (width + inserted).saturating_sub(deleted));
            if !is_plain_retain(op) {
                (head, tail) = (head.min(start), tail.min(width.saturating_sub(at)));
            }
        }
    }
    (head, tail)
}
