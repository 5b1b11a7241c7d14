//! yrs, which puts concurrent blocks in order and collects what is deleted.

use std::{cell::RefCell, collections::BTreeMap};

use yrs::{
    Any, Array, ClientID, Doc, OffsetKind, Options, Out, ReadTxn, StateVector, Transact,
    updates::decoder::Decode,
};

use super::wire::{Address, Anchor, Block, Content, Dialect, Id, IdRange, Parent, Update, tag};
use crate::InputError;

pub struct Engine(RefCell<State>);

enum State {
    Open(Doc),
    /// The state as one update, and those that have come since. It takes a tenth of the memory.
    Compact(Vec<Vec<u8>>),
}

/// A compact engine merges its updates when it has this many.
const MOST_UPDATES: usize = 1024;

impl Engine {
    pub fn new() -> Self {
        Self(State::Open(document()).into())
    }

    /// Integrates a normalized update that the causal buffer has delivered. Returns what it deleted,
    /// which for a compact engine leaves out the children of deleted types.
    pub fn apply(&mut self, update: Update) -> Result<Vec<IdRange>, InputError> {
        let wrapped = update.encode(Dialect::Wrapped);
        let Update { blocks, deletes } = update;
        drop(blocks);
        match self.0.get_mut() {
            State::Open(doc) => integrate(doc, &wrapped),
            State::Compact(updates) => {
                yrs::Update::decode_v1(&wrapped).map_err(refusal)?;
                updates.push(wrapped);
                if updates.len() >= MOST_UPDATES {
                    merge(updates)?;
                }
                Ok(deletes)
            }
        }
    }

    pub fn state(&self) -> Result<Update, InputError> {
        let decode = |bytes: &[u8]| Ok(Update::decode(bytes, Dialect::Wrapped)?.0);
        match &mut *self.0.borrow_mut() {
            State::Open(doc) => decode(&encode(doc)),
            State::Compact(updates) => merge(updates).and_then(|()| decode(&updates[0])),
        }
    }

    pub fn compact(&mut self) {
        if let State::Open(doc) = self.0.get_mut() {
            self.0 = State::Compact(vec![encode(doc)]).into();
        }
    }

    /// `None` unless it is compact.
    pub fn compact_bytes(&self) -> Option<usize> {
        let State::Compact(updates) = &*self.0.borrow() else { return None };
        Some(updates.iter().map(|update| update.capacity() + size_of_val(update)).sum())
    }
}

/// It never writes, so it needs no id of its own.
fn document() -> Doc {
    let options = Options::with_guid_and_client_id("".into(), ClientID::new(1));
    let offset_kind = OffsetKind::Utf16;
    Doc::with_options(Options { offset_kind, cleanup_formatting: false, ..options })
}

fn integrate(doc: &Doc, update: &[u8]) -> Result<Vec<IdRange>, InputError> {
    let decoded = yrs::Update::decode_v1(update).map_err(refusal)?;
    let mut transaction = doc.transact_mut();
    transaction.apply_update(decoded).map_err(refusal)?;
    let deleted = transaction.delete_set().iter().flat_map(|(client, clocks)| {
        Vec::from_iter(clocks.iter().map(|clocks| IdRange::new(client.get(), clocks.clone())))
    });
    Ok(deleted.collect())
}

fn encode(doc: &Doc) -> Vec<u8> {
    let mut bytes = doc.transact().encode_state_as_update_v1(&StateVector::default());
    bytes.shrink_to_fit();
    bytes
}

fn merge(updates: &mut Vec<Vec<u8>>) -> Result<(), InputError> {
    if updates.len() > 1 {
        let doc = document();
        updates.iter().try_for_each(|update| integrate(&doc, update).map(drop))?;
        *updates = vec![encode(&doc)];
    }
    Ok(())
}

fn refusal(error: impl std::fmt::Display) -> InputError {
    InputError::Invalid(format!("the Yjs update does not apply: {error}"))
}

/// Each list's blocks in reading order, as indexes into `blocks`, deleted ones included.
///
/// yrs shows neither ids nor what is deleted. So it is given a stand-in for each block, with the same
/// client and neighbours and the block's index as its content, and each list as an array of its own.
/// `blocks` must be sorted and come from the causal buffer. No neighbour may lie inside a block.
pub fn order(blocks: &[&Block], lists: &BTreeMap<Address, usize>) -> Vec<Vec<usize>> {
    let stand_in = |id: Id| {
        let first = blocks.partition_point(|block| block.id.client < id.client);
        id.at(blocks[first..].partition_point(|block| block.id <= id) as u32 - 1)
    };
    let stand_ins = blocks.iter().enumerate().map(|(index, block)| {
        let anchor = match &block.anchor {
            Anchor::Between(left, right) => {
                Anchor::Between(left.map(stand_in), right.map(stand_in))
            }
            Anchor::Into(address) => Anchor::Into(Address {
                parent: Parent::Root(lists[address].to_string()),
                key: None,
            }),
            Anchor::Nowhere => Anchor::Nowhere,
        };
        Block::new(
            stand_in(block.id),
            anchor,
            Content::Atom(tag::BINARY, index.to_le_bytes().into()),
        )
    });
    let doc = document();
    let update =
        Update { blocks: stand_ins.collect(), deletes: Vec::new() }.encode(Dialect::Wrapped);
    integrate(&doc, &update).expect("stand-ins are as valid as their blocks");
    let index = |item| match item {
        Out::Any(Any::Buffer(wrapped)) => wrapped.last_chunk().copied().map(usize::from_le_bytes),
        _ => None,
    };
    let transaction = doc.transact();
    let members = |list: usize| match transaction.get_array(list.to_string()) {
        Some(array) => array.iter(&transaction).filter_map(index).collect(),
        None => Vec::new(),
    };
    (0..lists.len()).map(members).collect()
}
