//! A content tree as one text that can be compared, with ids and formatting beside it.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    ops::Range,
    sync::Arc,
};

use super::{Attributes, Kind, Node, Object, ObjectKind};

/// From here on, Unicode has no letters. In a flat text, such a character stands for an object.
const FIRST_SYMBOL: char = '\u{40000}';
/// The bytes that an object takes in a flat text.
pub const SYMBOL_BYTES: usize = 4;
/// It stands for a part of the document that was not read.
pub const SKIPPED: &str = "\u{10ffff}";

pub fn is_symbol(character: char) -> bool {
    character >= FIRST_SYMBOL
}

/// The plain text, but with one symbol for each object, and a line feed before the first line too.
#[derive(Clone, Default)]
pub struct Flat {
    pub text: String,
    /// Where each stretch of consecutive ids starts, and its first id. Every byte has an id.
    pub ids: Vec<(usize, u64)>,
    /// In order: where a block, an object or a run of marks starts or ends.
    pub seams: Vec<usize>,
    /// In order: the line feeds that stand between blocks.
    pub breaks: Vec<usize>,
    leaves: Vec<Leaf>,
    blocks: Vec<Parent>,
}

/// A run, an object, or the line feed before an empty block.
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
    /// It has no ids yet.
    pub fn of(nodes: &[Node]) -> Self {
        let mut flat = Self::default();
        flat.add(nodes, None, 0);
        flat
    }

    /// `path` is a hash of the keys of the fields around `nodes`.
    fn add(&mut self, nodes: &[Node], parent: Option<usize>, path: u64) {
        for node in nodes {
            let start = self.text.len();
            let (marks, attributes) = match node {
                Node::Block(block) => {
                    let (name, attributes) = (block.name.clone(), block.attributes.clone());
                    self.blocks.push(Parent { name, attributes, parent });
                    let parent = Some(self.blocks.len() - 1);
                    let path = if let Kind::Field(key) = &block.kind {
                        hash_of((path, key))
                    } else {
                        path
                    };
                    self.add(&block.children, parent, path);
                    self.add_empty_line(start, parent);
                    continue;
                }
                Node::Break(_) => {
                    self.breaks.push(start);
                    self.add_apart("\n");
                    continue;
                }
                Node::Text(run) => {
                    self.add_apart(&run.text);
                    (run.marks.clone(), Attributes::default())
                }
                Node::Object(object) => {
                    self.add_apart(symbol(object, path).encode_utf8(&mut [0; SYMBOL_BYTES]));
                    (object.marks.clone(), object.attributes.clone())
                }
            };
            if start < self.text.len() {
                self.leaves.push(Leaf { range: start..self.text.len(), marks, attributes, parent });
            }
        }
    }

    fn add_apart(&mut self, text: &str) {
        self.seam();
        self.text.push_str(text);
    }

    /// A block with no text has formatting too, which the line feed before it carries.
    fn add_empty_line(&mut self, start: usize, parent: Option<usize>) {
        let is_free = self.leaves.last().is_none_or(|last| last.range.end < start);
        if start == self.text.len()
            && is_free
            && self.breaks.last().is_some_and(|at| at + 1 == start)
        {
            let (marks, attributes) = Default::default();
            self.leaves.push(Leaf { range: start - 1..start, marks, attributes, parent });
        }
    }

    /// Puts a seam at the end.
    pub fn seam(&mut self) {
        if self.seams.last() != Some(&self.text.len()) {
            self.seams.push(self.text.len());
        }
    }

    /// Adds text whose bytes are numbered from `id`.
    pub fn push(&mut self, text: &str, id: u64) {
        if !text.is_empty() {
            number(&mut self.ids, self.text.len(), id);
            self.text.push_str(text);
        }
    }

    /// Adds a part of `other`, with its ids and seams.
    pub fn extend(&mut self, other: &Self, range: Range<usize>) {
        self.seam();
        let shift = |at: usize| self.text.len() + at - range.start;
        let first = other.seams.partition_point(|at| *at <= range.start);
        let inside = other.seams[first..].iter().take_while(|at| **at < range.end);
        let seams = Vec::from_iter(inside.map(|at| shift(*at)));
        self.seams.extend(seams);
        other.ids_in(range).for_each(|(part, id)| self.push(&other.text[part], id));
    }

    /// The parts of `range` that have consecutive ids, each with its first.
    pub fn ids_in(&self, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, u64)> {
        let first = self.ids.partition_point(|(start, _)| *start <= range.start).saturating_sub(1);
        (first..self.ids.len()).map_while(move |index| {
            let (start, id) = self.ids[index];
            let end = self.ids.get(index + 1).map_or(self.text.len(), |(next, _)| *next);
            let part = start.max(range.start)..end.min(range.end);
            (!part.is_empty()).then(|| (part.clone(), id + (part.start - start) as u64))
        })
    }

    /// `range`, cut at its seams.
    pub fn between_seams(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let later = &self.seams[self.seams.partition_point(|at| *at <= range.start)..];
        let ends = later.iter().copied().take_while(move |at| *at < range.end).chain([range.end]);
        ends.scan(range.start, |start, end| Some(std::mem::replace(start, end)..end))
    }

    pub fn all(&self) -> Range<usize> {
        0..self.text.len()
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

/// Notes that the bytes from `at` on are numbered from `id`.
pub fn number(ids: &mut Vec<(usize, u64)>, at: usize, id: u64) {
    if ids.last().is_none_or(|(start, first)| first + (at - start) as u64 != id) {
        ids.push((at, id));
    }
}

/// An image that was only resized is the same object. A value under another key is not.
///
/// Two objects may share a symbol by chance. A diff then shows one whose attributes changed.
fn symbol(object: &Object, path: u64) -> char {
    let ends = |text: &str| {
        let (bytes, most) = (text.as_bytes(), text.len().min(4096));
        hash_of((&bytes[..most], &bytes[bytes.len() - most..], bytes.len()))
    };
    let identity = match &object.kind {
        ObjectKind::Image { source, .. } => ends(source),
        ObjectKind::Value(value) => hash_of((path, value.to_string())),
        _ => ends(&object.text),
    };
    let symbols = u64::from(char::MAX) - u64::from(FIRST_SYMBOL);
    let number = hash_of((&object.name, identity)) % symbols;
    char::from_u32(u32::from(FIRST_SYMBOL) + number as u32).expect("a code point")
}

pub fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
