//! Following a Slate document through its log.

use super::{
    Format, Operation, Slate,
    node::Node,
    operation::Action,
    read::{Window, read},
};
use crate::{
    Entry, InputError, Json, Plan, Purpose, Seq, Tracker, Written,
    attribution::{Attribution, Cause, Step},
    content::{Content, Reading, flat::Flat},
    format::revert::writers::{is_revert, with_seams},
    input,
};

pub struct SlateTracker {
    pub document: Slate,
    pub attribution: Attribution,
}

impl SlateTracker {
    pub fn new(snapshot: &Json, purpose: Purpose) -> Result<Self, InputError> {
        let document = Slate::open(snapshot)?;
        Ok(Self { attribution: Attribution::new(purpose, || whole(&document)), document })
    }
}

fn whole(document: &Slate) -> Reading {
    read(&document.root, &Window::default())
}

impl Tracker for SlateTracker {
    fn plan(&mut self, plan: Plan, base: Seq) {
        self.attribution.plan(plan, base, || whole(&self.document));
    }

    fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        let (Self { document, attribution }, cause) = (self, Cause::of(entry));
        document.next_id = attribution.begin(entry.into(), cause);
        let operations = entry.patches.each().map(|operation| input::parse(operation.as_bytes()));
        let operations = operations.collect::<Result<Vec<Operation>, _>>()?;
        let is_typing = cause == Cause::Edit && operations.iter().all(is_key);
        let window = (!is_typing).then(|| touched(&document.root, &operations));
        let touched = |document: &Slate| {
            window.as_ref().map_or_else(Flat::default, |it| read(&document.root, it).flat)
        };

        let mut before = touched(document);
        for operation in operations {
            let removed = document.edit(operation)?;
            removed.pieces().filter(|_| is_typing).for_each(|(text, id)| before.push(text, id));
        }
        let before = if is_revert(entry) { with_seams(before, attribution) } else { before };
        attribution.step(Step { is_typing, ..Step::new(&before, &touched(document)) });
        attribution.end(|| whole(document));
        Ok(())
    }

    fn has_missed_a_version(&self) -> bool {
        self.attribution.has_missed_a_version()
    }

    fn content(&self) -> Result<Content, InputError> {
        Ok(self.attribution.content(whole(&self.document))?)
    }

    fn written(&self) -> Vec<Written> {
        self.attribution.written()
    }
}

fn is_key(operation: &Operation) -> bool {
    match operation.action {
        Action::InsertText => operation.text.iter().all(|text| text.chars().nth(1).is_none()),
        action => matches!(action, Action::RemoveText | Action::SetSelection),
    }
}

/// The fewest whole blocks with one parent that `operations` change nothing outside of.
fn touched(root: &Node, operations: &[Operation]) -> Window {
    let edits = || operations.iter().filter(|it| !matches!(it.action, Action::SetSelection));
    let paths = || edits().flat_map(|it| it.path.iter().chain(&it.new_path));
    let (mut parent, mut path) = (root, Vec::new());
    while let Some(&index) = paths().next().and_then(|first| first.get(path.len()))
        && paths().all(|other| other.len() > path.len() + 1 && other[path.len()] == index)
        && let Some(child) =
            parent.children.get(index).filter(|it| it.is_element() && !it.holds_text())
    {
        parent = child;
        path.push(index);
    }

    let (mut count, depth) = (parent.children.len(), path.len());
    let mut skipped = [count; 2];
    for operation in edits() {
        let is_child =
            |path: &Option<Vec<usize>>| path.as_ref().is_some_and(|it| it.len() == depth + 1);
        let (comes, goes) = match operation.action {
            Action::InsertNode | Action::SplitNode => (is_child(&operation.path), false),
            Action::RemoveNode | Action::MergeNode => (false, is_child(&operation.path)),
            Action::MoveNode => (is_child(&operation.new_path), is_child(&operation.path)),
            _ => (false, false),
        };
        for &index in
            operation.path.iter().chain(&operation.new_path).filter_map(|it| it.get(depth))
        {
            // A merge changes the block before too, and a move shifts its own target.
            skipped = [
                skipped[0].min(index.saturating_sub(1)),
                skipped[1].min(count.saturating_sub(index.saturating_add(1))),
            ];
        }
        count = (count + usize::from(comes)).saturating_sub(usize::from(goes));
    }
    Window { path, skipped }
}
