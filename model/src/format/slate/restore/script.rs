//! Writing operations that a real Slate editor can apply.

use std::ops::Range;

use super::fits_an_entry;
use crate::{
    InputError, Limit, Patches,
    format::{
        restore::record::Record,
        slate::operation::{Action, Operation},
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

    /// `is_empty` says that the document has no nodes by now.
    pub fn finish(mut self, record: Option<Record>, is_empty: bool) -> Result<Patches, InputError> {
        Limit::EntryBytes.check(self.path_bytes)?;
        // The record needs an operation to go in.
        if self.operations.is_empty() && is_empty {
            let nothing = || Some(Value::Null);
            let (properties, new_properties) = (nothing(), nothing());
            self.operations.push(Operation { properties, new_properties, ..Operation::default() });
        } else if self.operations.is_empty() {
            self.set_node(&[0], Object::default(), Object::default());
        }
        Record::as_member_of_last(record, &self.operations)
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

    pub fn remove_node(&mut self, path: &[usize], node: &Value) {
        let copy = if self.terse || !fits_an_entry(node) { blank() } else { node.clone() };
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
            self.set_node(path, old, new);
        }
    }

    fn set_node(&mut self, path: &[usize], old: Object, new: Object) {
        let set = self.push(Action::SetNode, path);
        (set.properties, set.new_properties) = (Some(old.into()), Some(new.into()));
    }

    pub fn insert_text(&mut self, path: &[usize], offset: usize, text: &str) {
        if !text.is_empty() {
            let insert = self.push(Action::InsertText, path);
            (insert.offset, insert.text) = (Some(offset), Some(text.to_owned()));
        }
    }

    /// `more` says that the leaf goes on after `span`.
    pub fn remove_text(&mut self, path: &[usize], span: Range<usize>, text: &str, more: bool) {
        if !self.terse || text.len() <= LONGEST_QUOTE {
            let remove = self.push(Action::RemoveText, path);
            (remove.offset, remove.text) = (Some(span.start), Some(text.to_owned()));
            return;
        }
        if more {
            self.seam(Action::SplitNode, path, span.end);
        }
        self.seam(Action::SplitNode, path, span.start);
        self.push(Action::RemoveNode, &next(path)).node = Some(blank());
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
