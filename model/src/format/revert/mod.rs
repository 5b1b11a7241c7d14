//! Undoing some entries while keeping all others.
//!
//! A format lists its document as [`Item`]s whenever the log passes from entries that are undone to
//! entries that are kept, or back. The `weave` merges those lists, and knows text by its source, so
//! it follows text that an editor wrote again. The `outcome` is then a tree of [`Part`]s, which the
//! format turns into patches.

mod interleave;
mod nesting;
mod outcome;
mod pairing;
mod piece;
mod places;
pub(crate) mod quill;
mod repair;
mod request;
#[cfg(test)]
mod tests;
mod weave;
pub(crate) mod writers;

use std::sync::Arc;

pub use self::request::{EntryFilter, Revert, Reverted};
pub(crate) use self::weave::{Treatment, Weave};
use crate::{
    Entry, InputError, Patches, Plan, Seq,
    content::{Attributes, Kind},
    value::Value,
};

/// The `clientId` of every revert's entry.
pub const CLIENT: &str = "annals-revert";

/// The parent of the outermost items.
pub(crate) const ROOT: u64 = u64::MAX;

/// The property that names a node's type, as [`boxed`] gives it.
pub(crate) const TYPE: &str = "type";
/// The property of inline content that lists the elements around it in its line, such as a link, the
/// outermost first.
pub(crate) const AROUND: &str = "\0around";

/// A replay that remembers what the entries to undo have done.
pub trait Reverter: Send {
    /// As [`Tracker::plan`](crate::Tracker::plan).
    fn plan(&mut self, _plan: Plan, _base: Seq) {}

    /// Applies the next stored entry. After an error it must be dropped.
    fn apply(&mut self, entry: &Entry, is_undone: bool) -> Result<(), InputError>;

    /// The entry that undoes them, or `None` if nothing is left to undo. `entropy` is as
    /// [`Restoring`](super::Restoring) has it.
    fn finish(self: Box<Self>, entropy: u64) -> Result<Option<Patches>, InputError>;
}

/// A node or a run of text. A list of them is in reading order, with a node before its children.
pub(crate) struct Item {
    /// What attribution knows it by. The bytes of a text are numbered from there.
    pub id: u64,
    pub parent: u64,
    pub role: Role,
    /// Empty for a node.
    pub text: Arc<str>,
    /// Its marks or attributes, in any form that the format can write back.
    pub properties: Attributes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Text,
    /// A node that holds nothing, such as an image.
    Atom,
    /// Holds text and atoms, or nothing.
    Line,
    /// Holds anything in any order, as a map or a plain text does.
    Data,
    /// Holds an editor's blocks, and stays when they go.
    Document,
    /// Holds one block or more.
    Block,
    /// Holds blocks, of which only some types may come first.
    Item,
    /// Holds blocks of one kind.
    List,
    /// Holds as many cells as its neighbours do.
    Row,
    /// BlockNote's container. It holds one block, and then perhaps a group.
    Wrapper,
    /// Holds wrappers. A node has at most one.
    Group,
}

impl Role {
    /// Of a node that holds no text, by the name of its type.
    pub fn of_block(name: &str) -> Self {
        match (name, Kind::named(name, &Attributes::default())) {
            ("blockContainer", _) => Self::Wrapper,
            ("blockGroup", _) => Self::Group,
            (_, Kind::Paragraph | Kind::Heading(_) | Kind::Code) => Self::Line,
            ("list", _) | (_, Kind::BulletList | Kind::NumberedList { .. }) => Self::List,
            (_, Kind::Item { .. }) => Self::Item,
            (_, Kind::Row) => Self::Row,
            _ => Self::Block,
        }
    }
}

impl Item {
    pub fn text(id: u64, parent: u64, text: &str, properties: Attributes) -> Self {
        Self { id, parent, role: Role::Text, text: text.into(), properties }
    }

    pub fn node(id: u64, parent: u64, role: Role, properties: Attributes) -> Self {
        Self { id, parent, role, text: Arc::default(), properties }
    }
}

/// An item of the document as it is now, as it should become, or both.
pub(crate) struct Part {
    pub id: u64,
    pub role: Role,
    pub text: Arc<str>,
    pub properties: Attributes,
    pub fate: Fate,
    pub children: Vec<Self>,
}

#[derive(PartialEq)]
pub(crate) enum Fate {
    /// It stays where it is, and has these properties now.
    Kept(Attributes),
    Removed,
    Added,
}

impl Part {
    /// Whether nothing changes in it, at any depth.
    pub fn is_untouched(&self) -> bool {
        matches!(&self.fate, Fate::Kept(now) if *now == self.properties)
            && self.children.iter().all(Self::is_untouched)
    }

    fn without_children(&self, fate: Fate) -> Self {
        let (text, properties) = (self.text.clone(), self.properties.clone());
        Self { text, properties, fate, children: Vec::new(), ..*self }
    }

    /// One of those that [`AROUND`] lists.
    pub fn wrapper(&self, level: usize) -> Option<&Value> {
        self.properties.get(AROUND)?.as_array()?.get(level)
    }

    /// The children that it should have.
    pub fn wanted(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(|child| child.fate != Fate::Removed)
    }
}

pub(crate) fn type_of(properties: &Attributes) -> &str {
    properties.get(TYPE).and_then(|it| it.items().next()?.as_str()).unwrap_or_default()
}

/// Members as properties. Each value is put in an array, since a property cannot be null.
pub(crate) fn boxed(members: impl IntoIterator<Item = (Arc<str>, Value)>) -> Attributes {
    members.into_iter().map(|(name, value)| (name, Value::from_iter([value]))).collect()
}

pub(crate) fn unboxed(properties: &Attributes) -> impl Iterator<Item = (Arc<str>, Value)> {
    properties.iter().filter_map(|(name, it)| Some((name.clone(), it.items().next()?.clone())))
}
