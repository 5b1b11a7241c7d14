//! Recognizing an undo, which no update declares.

use std::collections::BTreeSet;

use super::{
    layout::Piece,
    tree::{Index, Item, Tree},
    wire::{Anchor, Content},
};
use crate::{Origins, attribution::Undo};

/// For how many of an entry's insertions the deleted original is looked for.
const MOST_SEARCHED: usize = 8;
/// How far that search goes on each side: in items, most of them Quill's marks, and in units of text.
const MOST_ITEMS: usize = 512;
/// With the items that were deleted too long ago to count.
const MOST_PASSED: usize = 16 * MOST_ITEMS;
const MOST_UNITS: usize = 4096;

pub struct Undos<'a> {
    tree: &'a Tree<'a>,
    /// The entries that made a copy and removed it again. An editor does that when it normalizes
    /// the result of an undo at once.
    transient_copies: BTreeSet<usize>,
    /// The shared types that an undo created. A later undo may add the original's children to them.
    copies: BTreeSet<u32>,
    /// The entries so far that were judged [`Undo::Possible`].
    possible: BTreeSet<usize>,
}

impl<'a> Undos<'a> {
    pub fn new(tree: &'a Tree<'a>) -> Self {
        let transient_copies =
            tree.transient.iter().filter(|piece| is_copy(tree, piece)).map(|piece| piece.born);
        Self {
            tree,
            transient_copies: transient_copies.collect(),
            copies: BTreeSet::new(),
            possible: BTreeSet::new(),
        }
    }

    /// Whether the entry `stamp`, which adds these items, looks like an undo.
    pub fn of(
        &mut self,
        stamp: usize,
        added: impl Iterator<Item = Index> + Clone,
        is_key: bool,
    ) -> Undo {
        let tree = self.tree;
        let items = || added.clone().map(|index| tree.item(index));
        let texts = added.clone().filter(|index| tree.item(*index).text().is_some());
        if items().any(|item| is_copy(tree, item.piece)) || self.transient_copies.contains(&stamp) {
            self.copies.extend(items().filter_map(|item| item.own));
            Undo::Likely
        } else if is_key {
            Undo::No
        } else if items().any(|item| self.is_recent_copy(item.parent, stamp))
            || texts.take(MOST_SEARCHED).any(|index| self.is_where_it_was_deleted(index, stamp))
        {
            self.possible.insert(stamp);
            Undo::Possible
        } else {
            Undo::No
        }
    }

    fn is_recent_copy(&self, shared_type: u32, stamp: usize) -> bool {
        let made =
            self.tree.types[shared_type as usize].item.map(|it| self.tree.item(it).piece.born);
        self.copies.contains(&shared_type) && made.is_some_and(|made| is_recent(made, stamp))
    }

    /// Quill has an undo of its own, which inserts text again where it was deleted.
    fn is_where_it_was_deleted(&self, index: Index, stamp: usize) -> bool {
        let item = self.tree.item(index);
        let Some(text) = item.text() else { return false };
        let (list, start) = (&self.tree.parent(item).children, &text[..text.len().min(16)]);
        let mut deleted = self.deleted_beside(item, (list.start..index).rev(), stamp);
        deleted.reverse();
        deleted.extend(self.deleted_beside(item, index + 1..list.end, stamp));
        deleted.concat().windows(start.len()).any(|window| window == start)
    }

    /// The texts on one side of `inserted` that were deleted at its position, the nearest first.
    /// What other clients have inserted since may lie between, and so may other text that its own
    /// client brought back by an undo. That client would have undone any other insertion first.
    fn deleted_beside(
        &self,
        inserted: &Item,
        side: impl Iterator<Item = Index>,
        stamp: usize,
    ) -> Vec<&'a [u16]> {
        let (mut deleted, mut units, mut oldest_between) = (Vec::new(), 0, stamp - 1);
        let is_known =
            |item: &&Item| item.piece.died.is_none_or(|it| it >= stamp || is_recent(it, stamp));
        for item in
            side.take(MOST_PASSED).map(|it| self.tree.item(it)).filter(is_known).take(MOST_ITEMS)
        {
            let Piece { block, born, died, .. } = item.piece;
            let Some(text) = item.text().filter(|_| *born < stamp) else { continue };
            if died.is_some_and(|died| died <= oldest_between) {
                deleted.push(text);
                units += text.len();
                if units >= MOST_UNITS {
                    break;
                }
            } else if item.is_at(stamp) {
                let is_other_undo = self.possible.contains(born) && Some(text) != inserted.text();
                if block.id.client == inserted.piece.block.id.client && !is_other_undo {
                    break;
                }
                oldest_between = oldest_between.min(*born);
            }
        }
        deleted
    }
}

/// Whether the entry `stamp` may undo, or go on undoing, what the entry `earlier` did. A blame that goes
/// on from cached origins sees nothing older, and must give the same answer.
fn is_recent(earlier: usize, stamp: usize) -> bool {
    earlier < stamp && stamp - earlier <= Origins::OVERLAP as usize
}

/// Yjs's own undo puts a copy of a deleted item just before it. Typing goes after what is deleted.
fn is_copy(tree: &Tree, piece: &Piece) -> bool {
    let Anchor::Between(_, Some(right)) = piece.block.anchor else { return false };
    let original =
        tree.deleted(right).filter(|it| it.died.is_some_and(|died| is_recent(died, piece.born)));
    original.is_some_and(|original| match (&piece.block.content, &original.block.content) {
        (Content::Text(copy), Content::Text(text)) => {
            copy.iter().zip(text).all(|(one, other)| one == other)
        }
        (copy @ Content::Type(..), original) => copy == original,
        _ => false,
    })
}
