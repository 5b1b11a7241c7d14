//! Arrays and objects that keep count of what they hold.

use std::{collections::VecDeque, sync::Arc};

use super::{Value, fields::Fields};
use crate::format::text::escaped_len;

/// Sums over a container's values.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    /// With a comma after each value, and an object's keys.
    bytes: usize,
    pub nodes: usize,
    /// No value nests deeper. A removal leaves it as it is, so that it need not visit the others.
    pub depth_bound: usize,
}

impl Tally {
    fn add(&mut self, value: &Value) {
        self.bytes += value.size() + 1;
        self.nodes += value.nodes();
        self.depth_bound = self.depth_bound.max(value.depth_bound());
    }

    fn subtract(&mut self, value: &Value) {
        self.bytes -= value.size() + 1;
        self.nodes -= value.nodes();
    }

    fn edit<R>(&mut self, value: &mut Value, change: impl FnOnce(&mut Value) -> R) -> R {
        self.subtract(value);
        let result = change(value);
        self.add(value);
        result
    }

    /// The closing bracket takes the place of the last comma.
    fn size(self) -> usize {
        1 + self.bytes.max(1)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Array {
    items: VecDeque<Value>,
    pub(super) tally: Tally,
}

impl Array {
    pub fn len(&self) -> usize {
        self.items.len()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The exact length of its JSON text.
    pub fn size(&self) -> usize {
        self.tally.size()
    }

    pub fn get(&self, index: usize) -> Option<&Value> {
        self.items.get(index)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.items.iter()
    }

    /// Panics if `index` is greater than the length.
    pub fn insert(&mut self, index: usize, value: Value) {
        self.tally.add(&value);
        // Many arrays never get a second item.
        if self.items.capacity() == 0 {
            self.items.reserve_exact(1);
        }
        self.items.insert(index, value);
    }

    pub fn remove(&mut self, index: usize) -> Option<Value> {
        self.items.remove(index).inspect(|value| self.tally.subtract(value))
    }

    pub fn edit<R>(&mut self, index: usize, change: impl FnOnce(&mut Value) -> R) -> Option<R> {
        Some(self.tally.edit(self.items.get_mut(index)?, change))
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items
    }
}

impl Eq for Array {}

/// Members in the order in which their keys were added.
#[derive(Clone, Debug, Default)]
pub struct Object {
    members: Fields,
    pub(super) tally: Tally,
}

impl Object {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The exact length of its JSON text.
    pub fn size(&self) -> usize {
        self.tally.size()
    }

    /// How many values are inside it, at any depth.
    pub fn descendants(&self) -> usize {
        self.tally.nodes
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.members.get(key)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Arc<str>, &Value)> {
        self.members.iter()
    }

    /// Gives back the value that `key` had. A key that is already there keeps its place.
    pub fn insert(&mut self, key: Arc<str>, value: Value) -> Option<Value> {
        if let Some(old) = self.members.get_mut(&key) {
            return Some(self.tally.edit(old, |old| std::mem::replace(old, value)));
        }
        self.tally.bytes += key_size(&key);
        self.tally.add(&value);
        self.members.push(key, value);
        None
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let value = self.members.remove(key)?;
        self.tally.bytes -= key_size(key);
        self.tally.subtract(&value);
        Some(value)
    }

    pub fn edit<R>(&mut self, key: &str, change: impl FnOnce(&mut Value) -> R) -> Option<R> {
        Some(self.tally.edit(self.members.get_mut(key)?, change))
    }
}

/// With its quotes and its colon.
fn key_size(key: &str) -> usize {
    escaped_len(key) + 3
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.members.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl Eq for Object {}
