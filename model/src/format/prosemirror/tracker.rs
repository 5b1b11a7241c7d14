//! Following a ProseMirror document through its log.

use super::{Outcome, ProseMirror, Step as Patch, read::read, schema::Schema, step::StepType};
use crate::{
    Entry, Format, Json, Plan, Purpose, Seq, Tracker, Written,
    attribution::{Attribution, Cause, Step},
    content::{Content, flat::Flat},
    format::restore::width,
    input,
    value::Value,
};

pub struct StepTracker {
    pub document: ProseMirror,
    pub attribution: Attribution,
}

impl StepTracker {
    pub fn new(snapshot: &Json, purpose: Purpose) -> Outcome<Self> {
        let document = ProseMirror::open(snapshot)?;
        Ok(Self { attribution: Attribution::new(purpose, || read(&document, 0, 0)), document })
    }
}

impl Tracker for StepTracker {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.attribution.plan(plan, base, || read(&self.document, 0, 0));
    }

    fn apply(&mut self, entry: &Entry) -> Outcome {
        let (Self { document, attribution }, cause) = (self, Cause::of(entry));
        document.counts.next_id = attribution.begin(entry.into(), cause);
        let steps = entry.patches.each().map(|step| input::parse(step.as_bytes()));
        let steps = steps.collect::<Outcome<Vec<Patch>>>()?;
        let is_typing = cause == Cause::Edit && steps.iter().all(is_key);
        let is_read = !is_typing || steps.iter().any(|step| step.from != step.to);
        let (head, tail) = untouched(document, &steps).unwrap_or_default();
        let touched = |document: &ProseMirror| {
            if is_read { read(document, head, tail).flat } else { Flat::default() }
        };
        let before = touched(document);
        steps.into_iter().try_for_each(|step| document.apply(step))?;
        attribution.step(Step { is_typing, ..Step::new(&before, &touched(document)) });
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
    let (mut head, mut tail) = (size, size);
    for step in steps.iter().flat_map(|step| [step].into_iter().chain(&step.steps)) {
        if step.schema.is_some() {
            return None;
        }
        let (from, to) = match (step.from.zip(step.to), step.pos) {
            (Some(range), _) => range,
            // The node's end is not known before the earlier steps are applied.
            (None, Some(position)) => (position, size),
            (None, None) => continue,
        };
        (head, tail) = (head.min(from), tail.min(size.checked_sub(to)?));
        if matches!(step.step_type, StepType::Replace | StepType::ReplaceAround) {
            let slice = step.slice.as_ref().unwrap_or(&Value::Null);
            let open = ["openStart", "openEnd"]
                .map(|key| slice.member(key).and_then(Value::as_whole).unwrap_or(0));
            let gap = step.gap_to.unwrap_or(0).checked_sub(step.gap_from.unwrap_or(0))?;
            let inserted = content_size(&document.schema, slice)?
                .checked_sub(open[0].checked_add(open[1])?)?;
            size = (size + inserted).checked_add(gap)?.checked_sub(to.checked_sub(from)?)?;
        }
    }
    Some((head, tail))
}

fn content_size(schema: &Schema, parent: &Value) -> Option<usize> {
    let size = |node: &Value| match node.string("text") {
        Some(text) => Some(width(text)),
        None if schema.nodes[schema.node_kind(node).ok()?].is_leaf => Some(1),
        None => Some(2 + content_size(schema, node)?),
    };
    parent.items_of("content").map(size).sum()
}
