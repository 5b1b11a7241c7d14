//! Recognizing an undo, which no update declares.

use std::collections::BTreeSet;

use super::{
    layout::Piece,
    tree::{Index, Tree},
    wire::{Anchor, Content},
};
use crate::attribution::Undo;

/// How many deleted items before an insertion are read.
const MOST_DELETED: usize = 64;

pub struct Undos<'a> {
    tree: &'a Tree<'a>,
    /// The entries that made a copy and removed it again, as an editor does that tidies at once.
    tidied: BTreeSet<usize>,
    /// The types that an undo has made. A later undo fills them from the original's items.
    copies: BTreeSet<u32>,
}

impl<'a> Undos<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let tidied =
            tree.transient.iter().filter(|piece| is_copy(tree, piece)).map(|piece| piece.born);
        Self { tree, tidied: tidied.collect(), copies: BTreeSet::new() }
    }

    /// For the entry `stamp`, which adds these items.
    pub fn of(
        &mut self,
        stamp: usize,
        added: impl Iterator<Item = Index> + Clone,
        is_key: bool,
    ) -> Undo {
        let tree = self.tree;
        let items = || added.clone().map(|index| tree.item(index));
        if items().any(|item| is_copy(tree, item.piece)) || self.tidied.contains(&stamp) {
            self.copies.extend(items().filter_map(|item| item.own));
            Undo::Likely
        } else if is_key {
            Undo::No
        } else if items().any(|item| self.copies.contains(&item.parent))
            || added.clone().any(|index| self.follows_its_text(index, stamp))
        {
            Undo::Possible
        } else {
            Undo::No
        }
    }

    /// Quill has an undo of its own, which inserts text again just after where it was deleted.
    fn follows_its_text(&self, index: Index, stamp: usize) -> bool {
        let item = self.tree.item(index);
        let Some(text) = item.text() else { return false };
        let earlier = (self.tree.parent(item).children.start..index).rev().take(MOST_DELETED);
        let earlier = earlier.map(|index| self.tree.item(index)).filter(|it| it.piece.born < stamp);
        let deleted = earlier.take_while(|it| !it.is_at(stamp - 1) || it.text().is_none());
        let mut deleted = Vec::from_iter(deleted.filter_map(|it| it.text()));
        deleted.reverse();
        let start = &text[..text.len().min(16)];
        deleted.concat().windows(start.len()).any(|window| window == start)
    }
}

/// Yjs's own undo puts a copy of a deleted item just before it. Typing goes after what is deleted.
fn is_copy(tree: &Tree, piece: &Piece) -> bool {
    let Anchor::Between(_, Some(right)) = piece.block.anchor else { return false };
    let original = tree.deleted(right).filter(|it| it.died.is_some_and(|died| died < piece.born));
    original.is_some_and(|original| match (&piece.block.content, &original.block.content) {
        (Content::Text(copy), Content::Text(text)) => {
            copy.iter().zip(text).all(|(one, other)| one == other)
        }
        (copy @ Content::Type(..), original) => copy == original,
        _ => false,
    })
}
