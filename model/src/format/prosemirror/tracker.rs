//! Following a ProseMirror document through its log.

use super::{
    Counts, Outcome, ProseMirror, Step as Patch, node::Node, read::read, schema::Schema,
    step::StepType,
};
use crate::{
    Entry, Format, Json, Plan, Purpose, Seq, Tracker, Written,
    attribution::{Attribution, Cause, Step, Undo},
    content::{Content, flat::Flat},
    format::{
        replacements::{Deletions, Replacement, is_move},
        restore::width,
        revert::writers::{is_revert, with_seams},
    },
    input,
    value::Value,
};

pub struct StepTracker {
    pub document: ProseMirror,
    pub attribution: Attribution,
    deletions: Deletions,
}

impl StepTracker {
    pub fn new(snapshot: &Json, purpose: Purpose) -> Outcome<Self> {
        let document = ProseMirror::open(snapshot)?;
        let attribution = Attribution::new(purpose, || read(&document, 0, 0));
        Ok(Self { document, attribution, deletions: Deletions::default() })
    }
}

impl Tracker for StepTracker {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.attribution.plan(plan, base, || read(&self.document, 0, 0));
    }

    fn apply(&mut self, entry: &Entry) -> Outcome {
        let (Self { document, attribution, deletions }, cause) = (self, Cause::of(entry));
        document.counts.next_id = attribution.begin(entry.into(), cause);
        let steps = entry.patches.each().map(|step| input::parse(step.as_bytes()));
        let steps = steps.collect::<Outcome<Vec<Patch>>>()?;
        let replaced = steps.iter().filter_map(|step| replacements(&document.schema, step));
        let replaced = Vec::from_iter(replaced.flatten());
        let is_typing = cause == Cause::Edit && steps.iter().all(is_key) && !is_move(&replaced);
        let is_read = !is_typing || steps.iter().any(|step| step.from != step.to);
        let (head, tail) = untouched(document, &steps).unwrap_or_default();
        let undo = deletions.follow(&entry.user_id, &replaced);
        let undo = Some(if is_typing { Undo::No } else { undo });
        let touched = |document: &ProseMirror| {
            if is_read { read(document, head, tail).flat } else { Flat::default() }
        };
        let before = touched(document);
        let before = if is_revert(entry) { with_seams(before, attribution) } else { before };
        steps.into_iter().try_for_each(|step| document.apply(step))?;
        attribution.step(Step { is_typing, undo, ..Step::new(&before, &touched(document)) });
        attribution.end(|| read(document, 0, 0));
        Ok(())
    }

    fn has_missed_a_version(&self) -> bool {
        self.attribution.has_missed_a_version()
    }

    fn content(&self) -> Outcome<Content> {
        Ok(self.attribution.content(read(&self.document, 0, 0))?)
    }

    fn written(&self) -> Vec<Written> {
        self.attribution.written()
    }
}

/// Whether it replaces a range with one character at most.
fn is_key(step: &Patch) -> bool {
    let mut nodes = step.slice.iter().flat_map(|slice| slice.items_of("content"));
    let is_letter =
        |node: &Value| node.string("text").is_some_and(|text| text.chars().nth(1).is_none());
    step.step_type == StepType::Replace
        && step.schema.is_none()
        && nodes.next().is_none_or(is_letter)
        && nodes.next().is_none()
}

/// How many positions at the start and at the end of the document the steps leave alone.
fn untouched(document: &ProseMirror, steps: &[Patch]) -> Option<(usize, usize)> {
    let mut size = document.root.content_size();
    let (mut head, mut tail, mut has_replaced) = (size, size, false);
    for step in steps.iter().flat_map(|step| {
        [step].into_iter().chain(step.steps.iter().filter(|_| step.step_type == StepType::MarkSet))
    }) {
        if step.schema.is_some() {
            return None;
        }
        let (from, to) = match step.step_type {
            StepType::MarkSet | StepType::DocAttr => continue,
            // The node's end is not known before the earlier steps are applied.
            StepType::AddNodeMark | StepType::RemoveNodeMark | StepType::Attr => match step.pos? {
                position if has_replaced => (position, size),
                position => (position, size_at(&document.root, position)? + position),
            },
            _ => step.from.zip(step.to)?,
        };
        (head, tail) = (head.min(from), tail.min(size.checked_sub(to)?));
        for Replacement { from, to, inserted } in replacements(&document.schema, step)? {
            size = size.checked_add(inserted)?.checked_sub(to.checked_sub(from)?)?;
            has_replaced = true;
        }
    }
    Some((head, tail))
}

/// The last comes first, so that each has the positions from before the step. `None` if it is invalid.
fn replacements(schema: &Schema, step: &Patch) -> Option<Vec<Replacement>> {
    let slice = step.slice.as_ref().unwrap_or(&Value::Null);
    let open = |key| slice.member(key).and_then(Value::as_whole).unwrap_or(0);
    let size = || {
        content_size(schema, slice)?.checked_sub(open("openStart"))?.checked_sub(open("openEnd"))
    };
    Some(match step.step_type {
        StepType::Replace => {
            vec![Replacement { from: step.from?, to: step.to?, inserted: size()? }]
        }
        StepType::ReplaceAround => vec![
            Replacement {
                from: step.gap_to?,
                to: step.to?,
                inserted: size()?.checked_sub(step.insert?)?,
            },
            Replacement { from: step.from?, to: step.gap_from?, inserted: step.insert? },
        ],
        _ => Vec::new(),
    })
}

/// Of the node that starts at a position of the parent's content.
fn size_at(parent: &Node, position: usize) -> Option<usize> {
    let (index, start) = parent.child_at(position, &mut Counts::default());
    let child = parent.children.get(index)?;
    if start == position { Some(child.size) } else { size_at(child, position - start - 1) }
}

fn content_size(schema: &Schema, parent: &Value) -> Option<usize> {
    let size = |node: &Value| match &schema.nodes[schema.node_kind(node).ok()?] {
        kind if kind.is_text => node.string("text").map(width),
        kind if kind.is_leaf => Some(1),
        _ => Some(2 + content_size(schema, node)?),
    };
    parent.items_of("content").map(size).sum()
}
