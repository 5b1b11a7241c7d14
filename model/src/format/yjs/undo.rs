//! The update that brings a snapshot's content back. Yjs cannot undelete, so it writes copies.

use super::{
    layout::{Layout, Members, Piece},
    wire::{Address, Anchor, Block, Id, Parent, Update},
};

/// `client` must be new to the document.
pub fn update(layout: &Layout, client: u64) -> Update {
    let mut undo = Undo { layout, next: Id { client, clock: 0 }, update: Update::default() };
    layout.roots().for_each(|(_, members)| undo.revert(members));
    undo.update.tidy();
    undo.update
}

struct Undo<'a> {
    layout: &'a Layout<'a>,
    next: Id,
    update: Update,
}

impl Undo<'_> {
    /// For a type that both versions have. Marks are pieces too, so they come back with the rest.
    fn revert(&mut self, members: &Members) {
        // Copies go right after the first of their originals, where nothing can come between.
        let mut gap = None;
        for (index, piece) in members.children.iter().enumerate() {
            if piece.was() && !piece.is() {
                let next = members.children.get(index + 1).map(|next| next.block.id);
                let (left, right) = gap.unwrap_or((piece.block.last(), next));
                gap = Some((self.copy(piece, Anchor::Between(Some(left), right)), right));
            } else if self.keep_or_delete(piece) {
                gap = None;
            }
        }
        for values in members.keys.values() {
            let Some(last) = values.last() else { continue };
            if !self.keep_or_delete(last)
                && let Some(old) = values.iter().rfind(|piece| piece.was())
            {
                self.copy(old, Anchor::Between(Some(last.block.last()), None));
            }
        }
    }

    /// Returns whether the piece stays.
    fn keep_or_delete(&mut self, piece: &Piece) -> bool {
        match (piece.was(), piece.is()) {
            (true, true) => self.revert(self.layout.members(piece)),
            (false, true) => self.update.deletes.push(piece.block.stretch()),
            (_, false) => {}
        }
        piece.was() && piece.is()
    }

    /// Writes the piece again, with all that was in it. Returns the copy's last id.
    fn copy(&mut self, piece: &Piece, anchor: Anchor) -> Id {
        let block = Block::new(self.next, anchor, piece.block.content.clone());
        let (id, last) = (block.id, block.last());
        self.next.clock = block.end();
        self.update.blocks.push(block);

        let members = self.layout.members(piece);
        let first = |key: Option<&str>| {
            Anchor::Into(Address { parent: Parent::Type(id), key: key.map(str::to_owned) })
        };
        let mut anchor = first(None);
        for child in members.children.iter().filter(|child| child.was()) {
            anchor = Anchor::Between(Some(self.copy(child, anchor)), None);
        }
        for (key, values) in &members.keys {
            if let Some(old) = values.iter().rfind(|value| value.was()) {
                self.copy(old, first(Some(key)));
            }
        }
        last
    }
}
