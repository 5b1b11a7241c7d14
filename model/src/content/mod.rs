//! The content tree: a document as its editor shows it, whatever its format.

mod attributes;
mod builder;
pub(crate) mod flat;
mod kind;

use std::sync::Arc;

pub use self::{
    attributes::{Attributes, Style},
    kind::{Kind, ObjectKind},
};
pub(crate) use self::{
    builder::{Builder, NODE_IDS, Reading, drop_first_break},
    kind::plain_name,
};
use crate::{AgentId, Entry, Seq, Timestamp, UserId, value::Value};

/// A version, or a diff of two. Its pieces, less the deleted ones, join up to the plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Content {
    pub nodes: Vec<Node>,
    /// In a diff: what changed besides text, in reading order.
    pub properties: Vec<PropertyChange>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Node {
    Block(Box<Block>),
    Text(Run),
    Object(Box<Object>),
    /// The line feed that the plain text has between two blocks. It is not drawn.
    Break(Credit),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub kind: Kind,
    /// The editor's name for its type. Empty where Annals adds the block, as around Quill's items.
    pub name: Arc<str>,
    /// All that the editor gave it, including those that `kind` was read from.
    pub attributes: Attributes,
    pub children: Vec<Node>,
}

/// Text with one set of marks and one credit. A hard break is a line feed in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub text: String,
    pub marks: Attributes,
    pub credit: Credit,
}

/// Something that is not typed, such as an image or a mention.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    pub kind: ObjectKind,
    /// The editor's name for its type.
    pub name: Arc<str>,
    /// What it adds to the plain text: a mention's label, and nothing for an image.
    pub text: String,
    pub attributes: Attributes,
    pub marks: Attributes,
    /// Whether it stands within a line, rather than between blocks.
    pub is_inline: bool,
    pub credit: Credit,
}

/// Who a piece of content is due to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credit {
    pub origin: Origin,
    /// In a blame: the entry that put it in its present place, if another user wrote it.
    pub placed: Option<Box<Edit>>,
    /// In a diff: it is deleted in one place and inserted in another, and `origin` names the mover.
    pub moved: bool,
    /// Where it starts in its own version's flat text.
    pub offset: usize,
}

/// Where content stands in relation to the snapshot that a [`Tracker`](crate::Tracker) started from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// It was written before the snapshot, or nothing is tracked.
    #[default]
    Base,
    /// The entry that wrote it.
    Inserted(Edit),
    /// It was in the snapshot and is gone. Only a diff has these.
    Deleted(Edit),
}

/// Who made an entry, and when.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub seq: Seq,
    pub user_id: Option<UserId>,
    pub agent: Option<AgentId>,
    pub at: Timestamp,
    /// Where it stands for several users' entries between two snapshots: those users.
    pub candidates: Option<Arc<[UserId]>>,
}

/// A change of a mark, a block's type, an attribute, an object or a map's value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PropertyChange {
    /// `None` where the log does not tell.
    pub edit: Option<Edit>,
    /// The passage that it applies to, or the path of a map.
    pub text: String,
    /// `type` for a block's type, and else the name of the mark, attribute, object or key.
    pub name: Arc<str>,
    /// Null where there was none.
    pub before: Value,
    pub after: Value,
}

impl From<&Entry> for Edit {
    fn from(entry: &Entry) -> Self {
        let (user_id, agent) = (entry.user_id.clone(), entry.client_id.agent().cloned());
        Self { seq: entry.seq, user_id, agent, at: entry.created_at, candidates: None }
    }
}

impl Origin {
    /// The entry that inserted or deleted the content.
    pub fn edit(&self) -> Option<&Edit> {
        match self {
            Self::Base => None,
            Self::Inserted(edit) | Self::Deleted(edit) => Some(edit),
        }
    }
}

impl From<Origin> for Credit {
    fn from(origin: Origin) -> Self {
        Self { origin, ..Self::default() }
    }
}

impl From<Vec<Node>> for Content {
    fn from(nodes: Vec<Node>) -> Self {
        Self { nodes, properties: Vec::new() }
    }
}

impl Node {
    pub fn is_inline(&self) -> bool {
        matches!(self, Self::Text(_)) || matches!(self, Self::Object(object) if object.is_inline)
    }

    /// A block that the editor has no name for.
    pub fn block(kind: Kind, children: Vec<Self>) -> Self {
        let (name, attributes) = Default::default();
        Self::Block(Box::new(Block { kind, name, attributes, children }))
    }

    /// What it adds to the plain text, and its credit. `None` for a block.
    pub fn piece(&self) -> Option<(&str, &Credit)> {
        match self {
            Self::Block(_) => None,
            Self::Text(run) => Some((&run.text, &run.credit)),
            Self::Object(object) => Some((&object.text, &object.credit)),
            Self::Break(credit) => Some(("\n", credit)),
        }
    }
}

/// Every node but the blocks, in reading order.
pub fn leaves(nodes: &[Node]) -> impl Iterator<Item = &Node> {
    let mut path = vec![nodes.iter()];
    std::iter::from_fn(move || {
        loop {
            match path.last_mut()?.next() {
                Some(Node::Block(block)) => path.push(block.children.iter()),
                Some(leaf) => return Some(leaf),
                None => drop(path.pop()),
            }
        }
    })
}

impl Content {
    /// All text in reading order, deleted text included.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, &Credit)> {
        leaves(&self.nodes).filter_map(Node::piece).filter(|(text, _)| !text.is_empty())
    }

    pub fn plain_text(&self) -> String {
        let present = self.pieces().filter(|(_, it)| !matches!(it.origin, Origin::Deleted(_)));
        present.map(|(text, _)| text).collect()
    }
}
