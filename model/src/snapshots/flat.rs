//! A content tree as one text that can be compared, with the formatting of each part beside it.

use std::{
    collections::HashMap,
    hash::{BuildHasher, Hash, RandomState},
    ops::Range,
    sync::Arc,
};

use crate::{
    Limit,
    content::{Attributes, Kind, Node, Object, ObjectKind},
};

/// From here on, Unicode has no letters. In a flat text, each such character is a symbol.
const FIRST_SYMBOL: char = '\u{40000}';
/// The bytes that an object takes in a flat text.
pub const SYMBOL_BYTES: usize = 4;
/// No flat text has it.
pub const SEPARATOR: char = char::MAX;

pub fn is_symbol(character: char) -> bool {
    character >= FIRST_SYMBOL
}

/// Gives each distinct object a character that stands for it in every version.
#[derive(Default)]
pub struct Symbols {
    hasher: RandomState,
    known: HashMap<u64, char>,
}

impl Symbols {
    fn of(&mut self, identity: impl Hash) -> Result<char, Limit> {
        let next = char::from_u32(u32::from(FIRST_SYMBOL) + self.known.len() as u32);
        let next = next.filter(|next| *next != SEPARATOR).ok_or(Limit::StateNodes)?;
        Ok(*self.known.entry(self.hasher.hash_one(identity)).or_insert(next))
    }

    /// An image that was only resized is the same object. A value under another key is not.
    fn of_object(&mut self, object: &Object, path: u64) -> Result<char, Limit> {
        match &object.kind {
            ObjectKind::Image { source, .. } => self.of((&object.name, source)),
            ObjectKind::Value(value) => self.of((path, value.to_string())),
            _ => self.of((&object.name, &object.text)),
        }
    }
}

/// The plain text, but with one symbol for each object.
#[derive(Clone, Default)]
pub struct Flat {
    pub text: String,
    /// In order. Breaks and empty runs have none.
    pub leaves: Vec<Leaf>,
    blocks: Vec<Parent>,
}

/// A run or an object.
#[derive(Clone)]
pub struct Leaf {
    pub range: Range<usize>,
    pub marks: Attributes,
    /// Of an object.
    pub attributes: Attributes,
    parent: Option<usize>,
}

#[derive(Clone)]
pub struct Parent {
    pub name: Arc<str>,
    pub attributes: Attributes,
    parent: Option<usize>,
}

impl Flat {
    pub fn of(nodes: &[Node], symbols: &mut Symbols) -> Result<Self, Limit> {
        let mut flat = Self::default();
        flat.add(nodes, None, 0, symbols).map(|()| flat)
    }

    /// `path` is a hash of the keys of the fields around `nodes`.
    fn add(
        &mut self,
        nodes: &[Node],
        parent: Option<usize>,
        path: u64,
        symbols: &mut Symbols,
    ) -> Result<(), Limit> {
        for node in nodes {
            let start = self.text.len();
            let (marks, attributes) = match node {
                Node::Break(_) => {
                    self.text.push('\n');
                    continue;
                }
                Node::Block(block) => {
                    let (name, attributes) = (block.name.clone(), block.attributes.clone());
                    self.blocks.push(Parent { name, attributes, parent });
                    let path = match &block.kind {
                        Kind::Field(key) => symbols.hasher.hash_one((path, key)),
                        _ => path,
                    };
                    self.add(&block.children, Some(self.blocks.len() - 1), path, symbols)?;
                    continue;
                }
                Node::Text(run) => {
                    self.add_text(&run.text, symbols)?;
                    (run.marks.clone(), Attributes::default())
                }
                Node::Object(object) => {
                    self.text.push(symbols.of_object(object, path)?);
                    (object.marks.clone(), object.attributes.clone())
                }
            };
            if start < self.text.len() {
                self.leaves.push(Leaf { range: start..self.text.len(), marks, attributes, parent });
            }
        }
        Ok(())
    }

    /// A character that could be taken for a symbol gets a symbol of its own, of the same length.
    fn add_text(&mut self, text: &str, symbols: &mut Symbols) -> Result<(), Limit> {
        if text.is_ascii() {
            self.text.push_str(text);
            return Ok(());
        }
        for character in text.chars() {
            self.text.push(if is_symbol(character) { symbols.of(character)? } else { character });
        }
        Ok(())
    }

    /// The leaves that overlap `range`.
    pub fn leaves_in(&self, range: Range<usize>) -> impl Iterator<Item = &Leaf> {
        let first = self.leaves.partition_point(|leaf| leaf.range.end <= range.start);
        self.leaves[first..].iter().take_while(move |leaf| leaf.range.start < range.end)
    }

    /// The blocks around a leaf, the innermost first.
    pub fn parents(&self, leaf: &Leaf) -> impl Iterator<Item = &Parent> + Clone {
        let block = |index: Option<usize>| Some(&self.blocks[index?]);
        std::iter::successors(block(leaf.parent), move |inner| block(inner.parent))
    }
}
