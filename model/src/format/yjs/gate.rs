//! Lets a block through once, when all that it depends on has passed, and only to a sound place.
//!
//! yrs integrates across a gap in a client's clock, where Yjs 13 waits. It also recurses as deep as
//! types nest, and links whatever neighbours a block names. Behind the gate it meets none of that.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    stretches::Stretches,
    wire::{Address, Anchor, Block, Content, Id, Parent, Stretch},
};
use crate::{InputError, Limit};

/// As in the readable JSON, where a root lies within the object of all roots.
const ROOT_DEPTH: usize = 2;

#[derive(Default)]
pub struct Gate {
    /// For each client, the first clock that has not passed.
    clocks: BTreeMap<u64, u32>,
    passed: Stretches<Place>,
    held: Stretches<Block>,
    /// An id that has not passed, and a client whose next block needs it.
    waiting: BTreeSet<(Id, u64)>,
    /// The number of each list.
    lists: BTreeMap<Address, usize>,
    /// By the number of the list.
    depths: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
struct Place {
    list: Option<usize>,
    holds: Holds,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Type,
    Nothing,
    Other,
}

#[derive(Default)]
pub struct Admitted {
    /// Each after all that it depends on.
    pub blocks: Vec<Block>,
    /// What is wrong with a block of this update. Any unsound block passes as a collected one, so
    /// that one that was held cannot make the sound update that it waited for fail.
    pub fault: Option<InputError>,
}

impl Gate {
    /// Takes the blocks of update number `stamp`.
    pub fn admit(&mut self, blocks: Vec<Block>, stamp: usize) -> Admitted {
        let mut clients: Vec<u64> = blocks.iter().map(|block| block.id.client).collect();
        clients.dedup();
        blocks.into_iter().for_each(|block| self.hold(Block { stamp, ..block }));
        let mut admitted = Admitted::default();
        while let Some(client) = clients.pop() {
            while let Some(mut block) = self.release(client) {
                let list = self.list_for(&block).unwrap_or_else(|fault| {
                    if block.stamp == stamp {
                        admitted.fault.get_or_insert(fault);
                    }
                    None
                });
                if list.is_none() {
                    block.forget_content();
                    block.anchor = Anchor::Nowhere;
                }
                let holds = match block.content {
                    Content::Type(..) => Holds::Type,
                    Content::Gone(_) => Holds::Nothing,
                    _ => Holds::Other,
                };
                self.passed.append(block.stretch(), Place { list, holds });
                self.clocks.insert(client, block.end());
                admitted.blocks.push(block);
            }
            let next = self.next(client);
            while let Some(&waiter) = self.waiting.range((next.at(0), 0)..(next, 0)).next() {
                self.waiting.remove(&waiter);
                clients.push(waiter.1);
            }
        }
        admitted
    }

    /// The first of the client's ids that has not passed.
    pub fn next(&self, client: u64) -> Id {
        Id { client, clock: self.clocks.get(&client).copied().unwrap_or(0) }
    }

    pub fn held(&self) -> impl Iterator<Item = &Block> {
        self.held.iter().map(|(_, block)| block)
    }

    pub fn lists(&self) -> &BTreeMap<Address, usize> {
        &self.lists
    }

    /// `None` if it is collected, or has not passed.
    fn list_of(&self, id: Id) -> Option<usize> {
        self.passed.get(id)?.list
    }

    /// How many things it remembers about what has passed.
    pub fn records(&self) -> usize {
        self.passed.count() + self.lists.len()
    }

    /// Keeps the parts of `block` that no earlier update brought.
    fn hold(&mut self, block: Block) {
        let from = self.next(block.id.client).clock.max(block.id.clock);
        if from >= block.end() {
            return;
        }
        let gaps = self.held.gaps(Stretch::new(block.id.client, from..block.end()));
        for part in block.cut(&gaps.iter().flat_map(|gap| gap.edges()).collect()) {
            if gaps.binary_search(&part.stretch()).is_ok() {
                self.held.insert(part.stretch(), part);
            }
        }
    }

    /// The client's next block, if it is here and needs nothing more.
    fn release(&mut self, client: u64) -> Option<Block> {
        let next = self.next(client);
        let needs = match self.held.get(next)?.anchor {
            Anchor::Between(left, right) => [left, right],
            Anchor::Into(Address { parent: Parent::Type(parent), .. }) => [Some(parent), None],
            _ => [None, None],
        };
        if let Some(missing) = needs.into_iter().flatten().find(|id| *id >= self.next(id.client)) {
            self.waiting.insert((missing, client));
            return None;
        }
        self.held.pop_before(next.at(next.clock + 1)).map(|(_, block)| block)
    }

    /// `None` if it belongs to something that was collected.
    fn list_for(&mut self, block: &Block) -> Result<Option<usize>, InputError> {
        let unsound = |why| {
            let Id { client, clock } = block.id;
            Err(InputError::Invalid(format!("the block of client {client} at clock {clock} {why}")))
        };
        let list = match &block.anchor {
            Anchor::Nowhere => None,
            Anchor::Between(left, right) => {
                match [left.or(*right), right.or(*left)].map(|id| self.list_of(id?)) {
                    [Some(left), Some(right)] if left != right => {
                        return unsound("has neighbours in two different types");
                    }
                    [left, right] => left.and(right),
                }
            }
            Anchor::Into(address) => match address.parent {
                Parent::Root(_) => Some(self.list_at(address, ROOT_DEPTH)),
                Parent::Type(parent) => match self.passed.get(parent).copied() {
                    Some(Place { holds: Holds::Type, list: Some(outer) }) => {
                        Some(self.list_at(address, self.depths[outer] + 1))
                    }
                    Some(Place { holds: Holds::Other, .. }) => {
                        return unsound("has a parent that is not a shared type");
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
