//! A layout as flat lists, in which every unit of content has the id that attribution knows it by.

use std::ops::Range;

use super::{
    bindings::Binding,
    layout::{Layout, Members, Piece},
    threads,
    wire::{Content, Id, Shape},
};
use crate::{
    attribution::{Stamp, UNKNOWN, first_id},
    content::NODE_IDS,
};

/// A longer text is split into several items, so that reading beside an edit is cheap.
const LONGEST_TEXT: u32 = 256;

/// An index into [`Tree::items`].
pub type Index = u32;

/// A piece that some version shows, or a part of one.
pub struct Item<'a> {
    pub piece: &'a Piece,
    pub units: Range<u32>,
    /// The key, if the item is a value of a map or an attribute.
    pub key: Option<&'a str>,
    /// The type that holds it.
    pub parent: u32,
    /// The index of its own type, if the item is a shared type.
    pub own: Option<u32>,
    pub id: u64,
}

/// A shared type.
pub struct Type<'a> {
    /// The name of a root or of an XML element.
    pub name: &'a str,
    /// `None` for a root, as is `item`.
    pub shape: Option<Shape>,
    pub item: Option<Index>,
    pub id: u64,
    pub children: Range<Index>,
    pub keys: Range<Index>,
    pub binding: Binding,
}

/// Each list's items lie together, in reading order.
pub struct Tree<'a> {
    pub items: Vec<Item<'a>>,
    /// The roots come first.
    pub types: Vec<Type<'a>>,
    pub roots: usize,
    /// The pieces that the entry which added them removed again. They are no items.
    pub transient: Vec<&'a Piece>,
    /// For each stamp, and then for the unknown one: how many ids it has given out.
    ids: Vec<u64>,
    /// The first item of each piece that is deleted, in the order of their Yjs ids.
    deleted: Vec<Index>,
}

impl<'a> Tree<'a> {
    /// Comment threads are no part of the content.
    pub fn new(layout: &'a Layout<'a>, entries: usize) -> Self {
        let mut tree = Self {
            items: Vec::new(),
            types: Vec::new(),
            roots: 0,
            transient: Vec::new(),
            ids: vec![0; entries + 2],
            deleted: Vec::new(),
        };
        let mut members = Vec::new();
        for (name, root) in layout.roots().filter(|(_, root)| !threads::any_in(layout, root)) {
            let (id, binding) = (tree.number(0, NODE_IDS), Binding::of(layout, None, root, None));
            tree.types.push(Type {
                name,
                shape: None,
                item: None,
                id,
                children: 0..0,
                keys: 0..0,
                binding,
            });
            members.push(root);
        }
        tree.roots = members.len();
        let mut parent = 0;
        while let Some(&Members { children, keys }) = members.get(parent).as_ref() {
            let first = tree.items.len() as Index;
            let mut add = |tree: &mut Self, piece, key| {
                members.extend(tree.add(layout, piece, key, parent as u32))
            };
            children.iter().for_each(|piece| add(&mut tree, piece, None));
            let middle = tree.items.len() as Index;
            for (key, values) in keys {
                values.iter().for_each(|piece| add(&mut tree, piece, Some(*key)));
            }
            (tree.types[parent].children, tree.types[parent].keys) =
                (first..middle, middle..tree.items.len() as Index);
            parent += 1;
        }
        let deleted = (0..)
            .zip(&tree.items)
            .filter(|(_, item)| !item.piece.is_present() && item.units.start == 0);
        let mut deleted = Vec::from_iter(deleted.map(|(index, _)| index));
        deleted.sort_unstable_by_key(|index| tree.item(*index).piece.block.id);
        Self { deleted, ..tree }
    }

    /// Returns the members of a piece that is a type.
    fn add(
        &mut self,
        layout: &'a Layout<'a>,
        piece: &'a Piece,
        key: Option<&'a str>,
        parent: u32,
    ) -> Option<&'a Members<'a>> {
        if piece.died.is_some_and(|died| died <= piece.born) {
            self.transient.extend(Some(piece).filter(|it| it.born > 0));
            return None;
        }
        // Its update waited in the snapshot, so its writer is unknown.
        let stamp = if piece.block.stamp == 0 && piece.born > 0 {
            UNKNOWN
        } else {
            piece.block.stamp as Stamp
        };
        let (count, mut start) = (piece.block.units(), 0);
        if key.is_some() {
            start = count - 1;
        }
        while start < count {
            let (end, ids) = match &piece.block.content {
                Content::Text(text) => {
                    let end = count.min(start + LONGEST_TEXT);
                    let end = end
                        + u32::from(end < count && (0xdc00..0xe000).contains(&text[end as usize]));
                    (end, 3 * u64::from(end - start))
                }
                _ => (start + 1, NODE_IDS),
            };
            let id = self.number(stamp, ids);
            self.items.push(Item { piece, units: start..end, key, parent, own: None, id });
            start = end;
        }
        let Content::Type(shape, name) = &piece.block.content else { return None };
        let (members, item) = (layout.members(piece), self.items.len() - 1);
        let around = Some(self.types[parent as usize].binding).filter(|_| key.is_none());
        let (id, shape) = (self.items[item].id, Some(*shape));
        let binding = Binding::of(layout, shape, members, around);
        self.items[item].own = Some(self.types.len() as u32);
        self.types.push(Type {
            name,
            shape,
            item: Some(item as Index),
            id,
            children: 0..0,
            keys: 0..0,
            binding,
        });
        Some(members)
    }

    fn number(&mut self, stamp: Stamp, count: u64) -> u64 {
        let slot = (stamp as usize).min(self.ids.len() - 1);
        self.ids[slot] += count;
        first_id(stamp) + self.ids[slot] - count
    }

    pub fn item(&self, index: Index) -> &Item<'a> {
        &self.items[index as usize]
    }

    /// The piece that starts at `id`, if some entry deletes it.
    pub fn deleted(&self, id: Id) -> Option<&'a Piece> {
        let found =
            self.deleted.binary_search_by_key(&id, |index| self.item(*index).piece.block.id);
        Some(self.item(self.deleted[found.ok()?]).piece)
    }

    pub fn parent(&self, item: &Item) -> &Type<'a> {
        &self.types[item.parent as usize]
    }

    pub fn own(&self, item: &Item) -> Option<&Type<'a>> {
        Some(&self.types[item.own? as usize])
    }
}

impl Item<'_> {
    pub fn is_at(&self, stamp: usize) -> bool {
        self.piece.born <= stamp && self.piece.died.is_none_or(|died| stamp < died)
    }

    pub fn text(&self) -> Option<&[u16]> {
        let Content::Text(text) = &self.piece.block.content else { return None };
        Some(&text[self.units.start as usize..self.units.end as usize])
    }
}
