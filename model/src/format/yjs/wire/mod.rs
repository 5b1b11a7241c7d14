//! Yjs's v1 update encoding. yrs keeps its decoded form private, and trusts its input.

mod block;
mod bytes;
mod decode;
mod encode;
pub mod strings;
pub mod value;

use std::ops::Range;

pub use self::{block::Block, bytes::Reader};

/// One unit of content: a UTF-16 code unit, a value, a mark's edge or a shared type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    pub client: u64,
    pub clock: u32,
}

impl Id {
    pub fn at(self, clock: u32) -> Self {
        Self { clock, ..self }
    }
}

/// One client's ids from `start` up to the clock `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct IdRange {
    pub start: Id,
    pub end: u32,
}

impl IdRange {
    pub fn new(client: u64, clocks: Range<u32>) -> Self {
        Self { start: Id { client, clock: clocks.start }, end: clocks.end }
    }

    pub fn edges(self) -> [Id; 2] {
        [self.start, self.start.at(self.end)]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Update {
    pub blocks: Vec<Block>,
    pub deletes: Vec<IdRange>,
}

/// Where a block goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Anchor {
    /// Its neighbours when it was written: at least one.
    Between(Option<Id>, Option<Id>),
    /// The first of its list.
    Into(Address),
    /// Its parent was deleted and collected.
    Nowhere,
}

/// A list: a shared type's children, or the values that one of its keys has had.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    pub parent: Parent,
    pub key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Parent {
    Root(String),
    Type(Id),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Content {
    /// So many deleted units.
    Deleted(u32),
    Text(Vec<u16>),
    /// Each as it was encoded.
    Values(Vec<Vec<u8>>),
    /// With its name, if it is an XML element or a hook.
    Type(Shape, String),
    /// One unit of another kind, as it was encoded.
    Atom(u8, Vec<u8>),
}

/// The shared types, in the order of their numbers on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Array,
    Map,
    Text,
    XmlElement,
    XmlFragment,
    XmlHook,
    XmlText,
}

/// The low bits of a block's first byte, and its flags.
pub mod tag {
    pub const COLLECTED: u8 = 0;
    pub const DELETED: u8 = 1;
    pub const BINARY: u8 = 3;
    pub const TEXT: u8 = 4;
    pub const EMBED: u8 = 5;
    pub const MARK: u8 = 6;
    pub const TYPE: u8 = 7;
    pub const VALUES: u8 = 8;
    pub const SUBDOCUMENT: u8 = 9;
    pub const SKIP: u8 = 10;
    pub const KIND: u8 = 0x1f;
    pub const KEYED: u8 = 0x20;
    pub const RIGHT: u8 = 0x40;
    pub const LEFT: u8 = 0x80;
}

/// Who an update's bytes are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Yjs,
    /// Values, marks, embeds and subdocuments are wrapped as binary, and each type as an XML
    /// element. yrs so never recurses into them, reorders their keys or rounds their numbers.
    Wrapped,
}

impl Update {
    /// Sorts and joins, so that equal updates have equal bytes however they were split.
    pub fn normalize(&mut self) {
        self.blocks.sort_by_key(|block| block.id);
        self.blocks.dedup_by(|next, block| block.absorb(next));
        self.deletes.sort();
        self.deletes.dedup_by(|next, id_range| {
            let joins = next.start <= id_range.start.at(id_range.end);
            if joins {
                id_range.end = id_range.end.max(next.end);
            }
            joins
        });
    }
}
