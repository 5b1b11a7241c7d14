//! Writing operations that a real Slate editor can apply.

use std::ops::Range;

use crate::{
    InputError, Limit, Patches,
    format::slate::{
        node::Node,
        operation::{Action, Operation},
    },
    value::{Object, Value},
};

/// A terse script cuts out text of more bytes than this instead of quoting it.
const LONGEST_QUOTE: usize = 256;

#[derive(Default)]
pub struct Script {
    operations: Vec<Operation>,
    /// The operations' paths take at least this many bytes.
    path_bytes: usize,
    /// Leaves out the copy of what is removed, which Slate needs only to invert an operation.
    terse: bool,
}

pub fn at(parent: &[usize], index: usize) -> Vec<usize> {
    [parent, &[index]].concat()
}

fn next(path: &[usize]) -> Vec<usize> {
    at(&path[..path.len() - 1], path[path.len() - 1] + 1)
}

impl Script {
    pub fn new(terse: bool) -> Self {
        Self { terse, ..Self::default() }
    }

    pub fn finish(self) -> Result<Patches, InputError> {
        Limit::EntryBytes.check(self.path_bytes)?;
        Patches::of(&self.operations)
    }

    fn push(&mut self, action: Action, path: &[usize]) -> &mut Operation {
        self.path_bytes = self.path_bytes.saturating_add(r#""path":["#.len() + 2 * path.len());
        if Limit::EntryBytes.check(self.path_bytes).is_err() {
            // `finish` will refuse, so there is no need to hold on to them.
            self.operations.clear();
        }
        let path = Some(path.to_vec());
        self.operations.push_mut(Operation { action, path, ..Operation::default() })
    }

    pub fn insert_node(&mut self, path: &[usize], node: Value) {
        self.push(Action::InsertNode, path).node = Some(node);
    }

    /// Puts `node` first in the document, before all the operations so far.
    pub fn insert_first(&mut self, node: &Node) {
        self.insert_node(&[0], node.value());
        self.operations.rotate_right(1);
    }

    pub fn remove_node(&mut self, path: &[usize], node: &Node) {
        let copy = if self.terse { blank() } else { node.value() };
        self.push(Action::RemoveNode, path).node = Some(copy);
    }

    /// Removes a node that has been emptied.
    pub fn remove_shell(&mut self, path: &[usize], node: &Node) {
        let copy = if self.terse { blank() } else { node.shell.clone().into() };
        self.push(Action::RemoveNode, path).node = Some(copy);
    }

    pub fn set(&mut self, path: &[usize], now: &Object, then: &Object) {
        let only_in = |one: &Object, other: &Object| {
            let mut differing = Object::default();
            for (key, value) in one.iter().filter(|(key, value)| other.get(key) != Some(value)) {
                differing.insert(key.clone(), value.clone());
            }
            differing
        };
        let (mut old, new) = (only_in(now, then), only_in(then, now));
        if self.terse {
            for (key, _) in old.clone().iter() {
                old.insert(key.clone(), Value::Null);
            }
        }
        if !old.is_empty() || !new.is_empty() {
            let set = self.push(Action::SetNode, path);
            (set.properties, set.new_properties) = (Some(old.into()), Some(new.into()));
        }
    }

    /// Gives the width of `text`.
    pub fn insert_text(&mut self, path: &[usize], offset: usize, text: &str) -> usize {
        if !text.is_empty() {
            let insert = self.push(Action::InsertText, path);
            (insert.offset, insert.text) = (Some(offset), Some(text.to_owned()));
        }
        text.encode_utf16().count()
    }

    /// Here and below, `more` says that the leaf goes on after `span`.
    pub fn remove_text(&mut self, path: &[usize], span: Range<usize>, text: String, more: bool) {
        if self.terse && text.len() > LONGEST_QUOTE {
            self.cut(path, span, more, Action::RemoveNode, |remove| remove.node = Some(blank()));
        } else {
            let remove = self.push(Action::RemoveText, path);
            (remove.offset, remove.text) = (Some(span.start), Some(text));
        }
    }

    /// Makes `span` a leaf of its own at `to`.
    pub fn move_text_out(&mut self, path: &[usize], span: Range<usize>, more: bool, to: &[usize]) {
        self.cut(path, span, more, Action::MoveNode, |it| it.new_path = Some(to.to_vec()));
    }

    /// Makes the leaf at `from` the `span` of the one at `path`.
    pub fn move_text_in(&mut self, path: &[usize], span: Range<usize>, more: bool, from: &[usize]) {
        if more {
            self.seam(Action::SplitNode, path, span.start);
        }
        self.push(Action::MoveNode, from).new_path = Some(next(path));
        self.seam(Action::MergeNode, &next(path), span.start);
        if more {
            self.seam(Action::MergeNode, &next(path), span.end);
        }
    }

    /// Splits `span` off, takes it away with `action`, and joins what was around it.
    fn cut(
        &mut self,
        path: &[usize],
        span: Range<usize>,
        more: bool,
        action: Action,
        complete: impl FnOnce(&mut Operation),
    ) {
        if more {
            self.seam(Action::SplitNode, path, span.end);
        }
        self.seam(Action::SplitNode, path, span.start);
        complete(self.push(action, &next(path)));
        if more {
            self.seam(Action::MergeNode, &next(path), span.start);
        }
    }

    fn seam(&mut self, action: Action, path: &[usize], position: usize) {
        let seam = self.push(action, path);
        (seam.position, seam.properties) = (Some(position), Some(Object::default().into()));
    }
}

fn blank() -> Value {
    let mut leaf = Object::default();
    leaf.insert("text".into(), "".into());
    leaf.into()
}
