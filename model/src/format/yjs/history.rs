//! Every block and deletion since a snapshot, each with the first entry that carried it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{
    YjsPatch,
    causal_buffer::CausalBuffer,
    id_ranges::IdRangeMap,
    layout::{Layout, Piece},
    wire::{Anchor, Block, Content, Id, Update},
};
use crate::{InputError, Json, Purpose};

/// Stamp 0 is the snapshot, and stamp `n` the `n`th entry after it.
pub struct History {
    purpose: Purpose,
    buffer: CausalBuffer,
    /// Each block, with the stamp at which the buffer delivered it. A layout shares those that it
    /// does not split.
    blocks: Vec<(Arc<Block>, usize)>,
    deletes: IdRangeMap<usize>,
}

impl History {
    pub fn new(snapshot: Update, purpose: Purpose) -> Self {
        let (buffer, blocks, deletes) = Default::default();
        let mut history = Self { purpose, buffer, blocks, deletes };
        history.record(snapshot, 0);
        history
    }

    pub fn open(snapshot: &Json, purpose: Purpose) -> Result<Self, InputError> {
        let (update, _) = YjsPatch::of_snapshot(snapshot)?.decode()?;
        Ok(Self::new(update, purpose))
    }

    /// The update was accepted when it was stored. So a block that is invalid now was in a type
    /// that has since been garbage-collected, and is no error.
    pub fn record(&mut self, update: Update, stamp: usize) {
        let delivered = self.buffer.admit(update.blocks, stamp).blocks;
        self.blocks.extend(delivered.into_iter().map(|block| (Arc::new(block), stamp)));
        update.deletes.into_iter().for_each(|id_range| self.deletes.fill(id_range, stamp));
    }

    /// The first id of a client that the document has never met, of 32 bits as Yjs's own are.
    pub fn unused_client(&self, entropy: u64) -> Id {
        let blocks = self.blocks.iter().map(|(block, _)| &**block).chain(self.held());
        let deleted = self.deletes.iter().map(|(id_range, _)| id_range.start.client);
        let taken = BTreeSet::from_iter(blocks.map(|block| block.id.client).chain(deleted));
        let mut client = entropy as u32;
        while taken.contains(&client.into()) {
            client = client.wrapping_add(1);
        }
        Id { client: client.into(), clock: 0 }
    }

    /// The blocks that still wait for another.
    pub fn held(&self) -> impl Iterator<Item = &Block> {
        self.buffer.held()
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout::new(self.pieces(), self.buffer.lists())
    }

    /// The blocks, cut wherever something was inserted or deleted.
    fn pieces(&self) -> Vec<Piece> {
        let cuts = self.cuts();
        let mut pieces = Vec::with_capacity(self.blocks.len());
        for (block, born) in &self.blocks {
            let piece = |block: Arc<Block>| {
                let arrived_deleted =
                    matches!(block.content, Content::Deleted(_)).then_some(block.stamp);
                let died =
                    self.deletes.get(block.id).copied().into_iter().chain(arrived_deleted).min();
                Piece { block, born: *born, died, pair: None }
            };
            let mut inside: BTreeSet<_> = cuts.range(block.inside()).map(|(id, _)| *id).collect();
            if inside.is_empty() {
                pieces.push(piece(block.clone()));
                continue;
            }
            let split = if *born == 0 { self.split_pairs(block, &cuts) } else { BTreeMap::new() };
            inside.extend(split.keys().flat_map(|id| [*id, id.at(id.clock + 2)]));
            for mut part in Block::clone(block).cut(&inside) {
                let first_half = split.get(&part.id);
                let second_half = || split.get(&part.id.at(part.id.clock.checked_sub(1)?));
                let Some(&(_, stamp)) = first_half.or_else(second_half) else {
                    pieces.push(piece(Arc::new(part)));
                    continue;
                };
                let pair = first_half.map(|(units, _)| {
                    let whole = Block::new(part.id, Anchor::Nowhere, Content::Text(units.to_vec()));
                    let whole = piece(Arc::new(whole));
                    Box::new(Piece {
                        died: Some(whole.died.map_or(stamp, |died| died.min(stamp))),
                        ..whole
                    })
                });
                part.stamp = stamp;
                pieces.push(Piece { born: stamp, pair, ..piece(Arc::new(part)) });
            }
        }
        pieces
    }

    /// Each id before which something was inserted or deleted, with the first stamp that did so.
    fn cuts(&self) -> BTreeMap<Id, usize> {
        let mut cuts = BTreeMap::new();
        let mut cut = |id: Id, stamp: usize| {
            let first = cuts.entry(id).or_insert(stamp);
            *first = stamp.min(*first);
        };
        for (gone, stamp) in self.deletes.iter() {
            gone.edges().into_iter().for_each(|id| cut(id, *stamp));
        }
        for (block, born) in &self.blocks {
            if let Anchor::Between(left, right) = block.anchor {
                let after_left = left.map(|left| left.at(left.clock + 1));
                after_left.into_iter().chain(right).for_each(|id| cut(id, *born));
            }
        }
        cuts
    }

    /// For a diff: the surrogate pairs of a block that an entry split, each with that entry's stamp.
    fn split_pairs(
        &self,
        block: &Block,
        cuts: &BTreeMap<Id, usize>,
    ) -> BTreeMap<Id, ([u16; 2], usize)> {
        let (Purpose::Diff, Content::Text(text)) = (self.purpose, &block.content) else {
            return BTreeMap::new();
        };
        let split = cuts.range(block.inside()).filter_map(|(id, stamp)| {
            let at = (id.clock - block.id.clock) as usize;
            let is_pair = *stamp > 0 && (0xd800..0xdc00).contains(&text[at - 1]);
            is_pair.then(|| (id.at(id.clock - 1), ([text[at - 1], text[at]], *stamp)))
        });
        split.collect()
    }
}
