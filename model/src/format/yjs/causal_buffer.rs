//! Holds each block back until all that it depends on has been delivered, then checks its position
//! and delivers it once.
//!
//! yrs integrates across a gap in a client's clock, where Yjs 13 waits. It also recurses as deep as
//! types nest, and links whatever neighbours a block names. The buffer prevents all three.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    id_ranges::IdRangeMap,
    wire::{Address, Anchor, Block, Content, Id, IdRange, Parent},
};
use crate::{InputError, Limit};

/// As in the readable JSON, where a root lies within the object of all roots.
const ROOT_DEPTH: usize = 2;

#[derive(Default)]
pub struct CausalBuffer {
    /// For each client, the first clock that has not been delivered.
    clocks: BTreeMap<u64, u32>,
    delivered: IdRangeMap<Delivered>,
    held: IdRangeMap<Block>,
    /// An undelivered id, and a client whose next block needs it.
    waiting: BTreeSet<(Id, u64)>,
    /// The number of each list.
    lists: BTreeMap<Address, usize>,
    /// By the number of the list.
    depths: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
struct Delivered {
    list: Option<usize>,
    kind: ContentKind,
}

#[derive(Clone, Copy, PartialEq)]
enum ContentKind {
    Type,
    Deleted,
    Other,
}

pub struct Admitted {
    /// Each block comes after all that it depends on.
    pub blocks: Vec<Block>,
    /// What is wrong with a block of this update. Every invalid block is delivered as
    /// garbage-collected, so that one from an earlier update cannot fail the valid update that it
    /// waited for.
    pub fault: Option<InputError>,
}

impl CausalBuffer {
    /// Takes the blocks of update number `stamp`.
    pub fn admit(&mut self, blocks: Vec<Block>, stamp: usize) -> Admitted {
        let mut clients: Vec<u64> = blocks.iter().map(|block| block.id.client).collect();
        clients.dedup();
        let mut fault = None;
        // Most blocks need not wait, and so stay in the vector that they came in.
        let at_once = blocks.into_iter().filter_map(|block| {
            let block = Block { stamp, ..block };
            if self.is_ready(&block) {
                return Some(self.deliver(block, stamp, &mut fault));
            }
            self.hold(block);
            None
        });
        let mut blocks: Vec<Block> = at_once.collect();
        while let Some(client) = clients.pop() {
            while let Some(block) = self.release(client) {
                blocks.push(self.deliver(block, stamp, &mut fault));
            }
            let next = self.next(client);
            while let Some(&waiter) = self.waiting.range((next.at(0), 0)..(next, 0)).next() {
                self.waiting.remove(&waiter);
                clients.push(waiter.1);
            }
        }
        Admitted { blocks, fault }
    }

    /// The first of the client's ids that has not been delivered.
    pub fn next(&self, client: u64) -> Id {
        Id { client, clock: self.clocks.get(&client).copied().unwrap_or(0) }
    }

    pub fn held(&self) -> impl Iterator<Item = &Block> {
        self.held.iter().map(|(_, block)| block)
    }

    pub fn lists(&self) -> &BTreeMap<Address, usize> {
        &self.lists
    }

    /// `None` if the id is garbage-collected or has not been delivered.
    fn list_of(&self, id: Id) -> Option<usize> {
        self.delivered.get(id)?.list
    }

    /// How many records it keeps about delivered blocks.
    pub fn records(&self) -> usize {
        self.delivered.count() + self.lists.len()
    }

    /// Whether it is its client's next, needs nothing more, and no part of it came before.
    fn is_ready(&self, block: &Block) -> bool {
        block.id == self.next(block.id.client)
            && self.missing(block).is_none()
            && self.held.gaps(block.id_range()) == [block.id_range()]
    }

    /// An id that `block` needs and that has not been delivered.
    fn missing(&self, block: &Block) -> Option<Id> {
        let needs = match block.anchor {
            Anchor::Between(left, right) => [left, right],
            Anchor::Into(Address { parent: Parent::Type(parent), .. }) => [Some(parent), None],
            _ => [None, None],
        };
        needs.into_iter().flatten().find(|id| *id >= self.next(id.client))
    }

    /// Notes in `fault` what is wrong with the block, if the update `stamp` brought it.
    fn deliver(&mut self, mut block: Block, stamp: usize, fault: &mut Option<InputError>) -> Block {
        let list = self.list_for(&block).unwrap_or_else(|found| {
            if block.stamp == stamp {
                fault.get_or_insert(found);
            }
            None
        });
        if list.is_none() {
            block.forget_content();
            block.anchor = Anchor::Nowhere;
        }
        let kind = match block.content {
            Content::Type(..) => ContentKind::Type,
            Content::Deleted(_) => ContentKind::Deleted,
            _ => ContentKind::Other,
        };
        self.delivered.append(block.id_range(), Delivered { list, kind });
        self.clocks.insert(block.id.client, block.end());
        block
    }

    /// Keeps the parts of `block` that no earlier update brought.
    fn hold(&mut self, block: Block) {
        let from = self.next(block.id.client).clock.max(block.id.clock);
        if from >= block.end() {
            return;
        }
        let gaps = self.held.gaps(IdRange::new(block.id.client, from..block.end()));
        for part in block.cut(&gaps.iter().flat_map(|gap| gap.edges()).collect()) {
            if gaps.binary_search(&part.id_range()).is_ok() {
                self.held.insert(part.id_range(), part);
            }
        }
    }

    /// The client's next block, if it is here and needs nothing more.
    fn release(&mut self, client: u64) -> Option<Block> {
        let next = self.next(client);
        if let Some(missing) = self.missing(self.held.get(next)?) {
            self.waiting.insert((missing, client));
            return None;
        }
        self.held.pop_before(next.at(next.clock + 1)).map(|(_, block)| block)
    }

    /// `None` if it belongs to something that was collected.
    fn list_for(&mut self, block: &Block) -> Result<Option<usize>, InputError> {
        let invalid = |why| {
            let Id { client, clock } = block.id;
            Err(InputError::Invalid(format!("the block of client {client} at clock {clock} {why}")))
        };
        let list = match &block.anchor {
            Anchor::Nowhere => None,
            Anchor::Between(left, right) => {
                match [left.or(*right), right.or(*left)].map(|id| self.list_of(id?)) {
                    [Some(left), Some(right)] if left != right => {
                        return invalid("has neighbours in two different types");
                    }
                    [left, right] => left.and(right),
                }
            }
            Anchor::Into(address) => match address.parent {
                Parent::Root(_) => Some(self.list_at(address, ROOT_DEPTH)),
                Parent::Type(parent) => match self.delivered.get(parent).copied() {
                    Some(Delivered { kind: ContentKind::Type, list: Some(outer) }) => {
                        Some(self.list_at(address, self.depths[outer] + 1))
                    }
                    Some(Delivered { kind: ContentKind::Other, .. }) => {
                        return invalid("has a parent that is not a shared type");
                    }
                    _ => None,
                },
            },
        };
        Limit::Depth.check(list.map_or(0, |list| self.depths[list] + block.nesting))?;
        Ok(list)
    }

    fn list_at(&mut self, address: &Address, depth: usize) -> usize {
        *self.lists.entry(address.clone()).or_insert_with(|| {
            self.depths.push(depth);
            self.depths.len() - 1
        })
    }
}
