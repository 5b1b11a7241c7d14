//! JSON as a tree that can be edited: keys keep their order and numbers their digits.

mod build;
mod containers;
mod fields;
mod number;
mod syntax;

use std::sync::Arc;

pub use self::{
    containers::{Array, Object},
    number::Number,
};
use crate::{Limit, format::text::escaped_len};

/// A JSON value that knows its size. A clone shares its memory until one of the two is edited.
///
/// Equality is that of RFC 6902: the order of keys and the spelling of numbers do not count.
#[derive(Clone, PartialEq, Eq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    String(Arc<str>),
    Array(Arc<Array>),
    Object(Arc<Object>),
}

/// The way from a container to one of its values.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Index(usize),
    Key(Arc<str>),
}

impl Value {
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&Array> {
        if let Self::Array(array) = self { Some(array) } else { None }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// The exact length of its JSON text. Constant time, but for a string.
    pub fn size(&self) -> usize {
        match self {
            Self::Null | Self::Bool(true) => 4,
            Self::Bool(false) => 5,
            Self::Number(number) => number.as_str().len(),
            Self::String(text) => escaped_len(text) + 2,
            Self::Array(array) => array.size(),
            Self::Object(object) => object.size(),
        }
    }

    /// How many values it is made of, itself included.
    pub fn nodes(&self) -> usize {
        1 + self.tally().map_or(0, |tally| tally.nodes)
    }

    /// Whether its containers nest at most `levels` deep.
    pub fn nests_within(&self, levels: usize) -> bool {
        self.depth_bound() <= levels
            || levels > 0 && self.children().all(|(_, child)| child.nests_within(levels - 1))
    }

    /// Checks that it may be put inside `containers` others.
    pub fn check_depth(&self, containers: usize) -> Result<(), Limit> {
        let room = (Limit::Depth.max() as usize).checked_sub(containers);
        if room.is_some_and(|room| self.nests_within(room)) { Ok(()) } else { Err(Limit::Depth) }
    }

    pub fn get(&self, step: &Step) -> Option<&Self> {
        match step {
            Step::Index(index) => self.as_array()?.get(*index),
            Step::Key(key) => self.as_object()?.get(key),
        }
    }

    /// The values directly inside it, in order.
    pub fn children(&self) -> impl Iterator<Item = (Step, &Self)> {
        let items = self.as_array().into_iter().flat_map(|array| array.iter().enumerate());
        let members = self.as_object().into_iter().flat_map(Object::iter);
        let items = items.map(|(index, item)| (Step::Index(index), item));
        items.chain(members.map(|(key, value)| (Step::Key(key.clone()), value)))
    }

    /// An empty container of its kind. `None` for a scalar.
    pub fn emptied(&self) -> Option<Self> {
        match self {
            Self::Array(_) => Some(Array::default().into()),
            Self::Object(_) => Some(Object::default().into()),
            _ => None,
        }
    }

    /// Changes the value at `path`, and the sizes of those around it. `None` if there is none.
    pub fn edit<R>(&mut self, path: &[Step], change: impl FnOnce(&mut Self) -> R) -> Option<R> {
        match (self, path) {
            (value, []) => Some(change(value)),
            (Self::Array(array), [Step::Index(index), rest @ ..]) => {
                Arc::make_mut(array).edit(*index, |item| item.edit(rest, change))?
            }
            (Self::Object(object), [Step::Key(key), rest @ ..]) => {
                Arc::make_mut(object).edit(key, |value| value.edit(rest, change))?
            }
            _ => None,
        }
    }

    fn depth_bound(&self) -> usize {
        self.tally().map_or(0, |tally| tally.depth_bound.saturating_add(1))
    }

    fn tally(&self) -> Option<containers::Tally> {
        self.as_array().map(|array| array.tally).or(self.as_object().map(|object| object.tally))
    }
}

impl From<Array> for Value {
    fn from(array: Array) -> Self {
        Self::Array(Arc::new(array))
    }
}

impl From<Object> for Value {
    fn from(object: Object) -> Self {
        Self::Object(Arc::new(object))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}
