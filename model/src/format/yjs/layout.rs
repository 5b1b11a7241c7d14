//! A document's pieces in reading order, each with its lifetime.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    engine,
    wire::{Address, Block, Content, Parent, Reader, Shape, tag},
};

/// A block, or a part of one, whose units were all inserted and deleted by the same entries.
pub struct Piece {
    pub block: Arc<Block>,
    /// The stamp at which it entered the document. That is after `block.stamp` if it had to wait.
    pub born: usize,
    pub died: Option<usize>,
    /// The surrogate pair that an edit turned into this piece and one more. It is laid out first.
    pub pair: Option<Box<Piece>>,
}

impl Piece {
    pub fn is_present(&self) -> bool {
        self.died.is_none()
    }

    pub fn shape(&self) -> Option<Shape> {
        match self.block.content {
            Content::Type(shape, _) => Some(shape),
            _ => None,
        }
    }

    /// The name and the JSON of the mark that starts here, or ends here if that is `null`.
    pub fn mark(&self) -> Option<(&str, &str)> {
        let Content::Atom(tag::MARK, body) = &self.block.content else { return None };
        let mut reader = Reader::new(body);
        Some((reader.string().ok()?, reader.string().ok()?))
    }

    /// Whether only a text can hold it.
    pub fn is_textual(&self) -> bool {
        matches!(self.block.content, Content::Text(_) | Content::Atom(tag::MARK | tag::EMBED, _))
    }

    fn die_by(&mut self, stamp: Option<usize>) {
        self.died = self.died.into_iter().chain(stamp).min();
    }
}

/// What one shared type holds, or has held.
#[derive(Default)]
pub struct Members<'a> {
    pub children: Vec<Piece>,
    /// Each key's values. Only the last can be present.
    pub keys: BTreeMap<&'a str, Vec<Piece>>,
}

impl Members<'_> {
    pub fn present(&self) -> impl Iterator<Item = &Piece> {
        self.children.iter().filter(|piece| piece.is_present())
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Piece)> {
        let last = self.keys.iter().filter_map(|(key, values)| Some((*key, values.last()?)));
        last.filter(|(_, piece)| piece.is_present())
    }

    /// Updates do not say what type a root is, so its content has to.
    pub fn root_shape(&self) -> Option<Shape> {
        if self.present().any(Piece::is_textual) {
            return Some(Shape::Text);
        }
        match self.present().next().map(Piece::shape) {
            Some(Some(Shape::XmlElement | Shape::XmlText)) => Some(Shape::XmlFragment),
            Some(_) => Some(Shape::Array),
            None => self.fields().next().map(|_| Shape::Map),
        }
    }
}

pub struct Layout<'a> {
    types: BTreeMap<&'a Parent, Members<'a>>,
    empty: Members<'a>,
}

impl<'a> Layout<'a> {
    pub fn new(mut pieces: Vec<Piece>, lists: &'a BTreeMap<Address, usize>) -> Self {
        pieces.sort_by_key(|piece| piece.block.id);
        let order = engine::order(&Vec::from_iter(pieces.iter().map(|piece| &*piece.block)), lists);
        let mut pieces: Vec<_> = pieces.into_iter().map(Some).collect();
        // A list is numbered after the one that its type is in, whose deaths are then known.
        let mut lists: Vec<_> = lists.iter().collect();
        lists.sort_by_key(|(_, number)| **number);
        let (mut types, mut deaths) = (BTreeMap::<_, Members>::new(), BTreeMap::new());
        for ((address, _), order) in lists.into_iter().zip(order) {
            let mut list = Vec::with_capacity(order.len());
            for mut piece in order.into_iter().filter_map(|at| pieces[at].take()) {
                list.extend(piece.pair.take().map(|pair| *pair));
                list.push(piece);
            }
            let parent_died = deaths.get(&address.parent).copied();
            let mut replaced: Option<usize> = None;
            for piece in list.iter_mut().rev() {
                piece.die_by(parent_died);
                if address.key.is_some() {
                    piece.die_by(replaced);
                    replaced = Some(replaced.map_or(piece.born, |later| later.min(piece.born)));
                }
                if let (Some(_), Some(died)) = (piece.shape(), piece.died) {
                    deaths.insert(Parent::Type(piece.block.id), died);
                }
            }
            let members = types.entry(&address.parent).or_default();
            match &address.key {
                Some(key) => drop(members.keys.insert(key, list)),
                None => members.children = list,
            }
        }
        Self { types, empty: Members::default() }
    }

    /// One that no updates gave.
    pub fn of(types: impl IntoIterator<Item = (&'a Parent, Members<'a>)>) -> Self {
        Self { types: types.into_iter().collect(), empty: Members::default() }
    }

    /// By name.
    pub fn roots(&self) -> impl Iterator<Item = (&str, &Members<'a>)> {
        self.types.iter().map_while(|(parent, members)| match parent {
            Parent::Root(name) => Some((name.as_str(), members)),
            Parent::Type(_) => None,
        })
    }

    /// Of a piece that is a shared type.
    pub fn members(&self, piece: &Piece) -> &Members<'a> {
        self.types.get(&Parent::Type(piece.block.id)).unwrap_or(&self.empty)
    }
}
