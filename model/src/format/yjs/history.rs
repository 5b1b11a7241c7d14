//! Every block and deletion since a snapshot, each with the first entry that carried it.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    YjsPatch, draw,
    gate::Gate,
    layout::{Layout, Piece},
    stretches::Stretches,
    undo,
    wire::{Anchor, Block, Content, Update},
};
use crate::{
    Entry, InputError, Json, Patches, Purpose, Tracker, input,
    outline::{Edit, Outline},
};

/// Stamp 0 is the snapshot, and stamp `n` the `n`th entry after it.
pub struct History {
    purpose: Purpose,
    gate: Gate,
    /// Each with the stamp at which it passed the gate. A layout shares those that it leaves whole.
    blocks: Vec<(Arc<Block>, usize)>,
    deletes: Stretches<usize>,
    edits: Vec<Edit>,
}

impl History {
    pub fn new(snapshot: Update, purpose: Purpose) -> Self {
        let (gate, blocks, deletes, edits) = Default::default();
        let mut history = Self { purpose, gate, blocks, deletes, edits };
        history.record(snapshot);
        history
    }

    pub fn open(snapshot: &Json, purpose: Purpose) -> Result<Self, InputError> {
        let (update, _) = YjsPatch::of_snapshot(snapshot)?.decode()?;
        Ok(Self::new(update, purpose))
    }

    /// The update was accepted once, so what the gate finds unsound now was in a collected type.
    fn record(&mut self, update: Update) {
        let stamp = self.edits.len();
        let passed = self.gate.admit(update.blocks, stamp).blocks;
        self.blocks.extend(passed.into_iter().map(|block| (Arc::new(block), stamp)));
        update.deletes.into_iter().for_each(|stretch| self.deletes.fill(stretch, stamp));
    }

    pub fn layout(&self) -> Layout<'_> {
        Layout::new(self.pieces(), self.gate.lists())
    }

    /// The blocks, cut wherever something was inserted or deleted.
    fn pieces(&self) -> Vec<Piece> {
        let mut cuts: BTreeSet<_> =
            self.deletes.iter().flat_map(|(gone, _)| gone.edges()).collect();
        for (block, _) in &self.blocks {
            if let Anchor::Between(left, right) = block.anchor {
                cuts.extend(left.map(|left| left.at(left.clock + 1)).into_iter().chain(right));
            }
        }
        let mut pieces = Vec::with_capacity(self.blocks.len());
        for (block, born) in &self.blocks {
            let piece = |block: Arc<Block>| {
                let came_gone = matches!(block.content, Content::Gone(_)).then_some(block.stamp);
                let died = self.deletes.get(block.id).copied().into_iter().chain(came_gone).min();
                Piece { block, born: *born, died }
            };
            if cuts.range(block.inside()).next().is_none() {
                pieces.push(piece(block.clone()));
            } else {
                pieces.extend(Block::clone(block).cut(&cuts).into_iter().map(Arc::new).map(piece));
            }
        }
        pieces
    }

    /// A client id that the document has never met, of 32 bits as Yjs's own are.
    fn new_client(&self, entropy: u64) -> u64 {
        let blocks = self.blocks.iter().map(|(block, _)| &**block).chain(self.gate.held());
        let deleted = self.deletes.iter().map(|(stretch, _)| stretch.start.client);
        let taken: BTreeSet<u64> = blocks.map(|block| block.id.client).chain(deleted).collect();
        let mut client = entropy as u32;
        while taken.contains(&client.into()) {
            client = client.wrapping_add(1);
        }
        client.into()
    }
}

impl Tracker for History {
    fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        self.edits.push(entry.into());
        for patch in entry.patches.each() {
            self.record(input::parse::<YjsPatch>(patch.as_bytes())?.decode()?.0);
        }
        Ok(())
    }

    fn outline(&self) -> Outline {
        draw::outline(&self.layout(), &self.edits, self.purpose)
    }

    fn undo(&self, entropy: u64) -> Result<Patches, InputError> {
        Patches::of(&[YjsPatch::of(&undo::update(&self.layout(), self.new_client(entropy)))])
    }
}
