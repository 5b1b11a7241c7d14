//! yrs, which puts concurrent blocks in order and collects what is deleted.

use std::collections::BTreeMap;

use yrs::{
    Any, Array, ClientID, Doc, OffsetKind, Options, Out, ReadTxn, StateVector, Transact,
    updates::decoder::Decode,
};

use super::wire::{Address, Anchor, Block, Content, Dialect, Id, IdRange, Parent, Update, tag};
use crate::InputError;

pub struct Engine(Doc);

impl Engine {
    /// It never writes, so it needs no id of its own.
    pub fn new() -> Self {
        let options = Options::with_guid_and_client_id("".into(), ClientID::new(1));
        let offset_kind = OffsetKind::Utf16;
        Self(Doc::with_options(Options { offset_kind, cleanup_formatting: false, ..options }))
    }

    /// Integrates a normalized update that the causal buffer has delivered. Returns all that it
    /// deleted.
    pub fn apply(&mut self, update: Update) -> Result<Vec<IdRange>, InputError> {
        let wrapped = update.encode(Dialect::Wrapped);
        drop(update);
        let decoded = yrs::Update::decode_v1(&wrapped).map_err(refusal)?;
        let mut transaction = self.0.transact_mut();
        transaction.apply_update(decoded).map_err(refusal)?;
        let deleted = transaction.delete_set().iter().flat_map(|(client, clocks)| {
            clocks
                .iter()
                .map(|clocks| IdRange::new(client.get(), clocks.clone()))
                .collect::<Vec<_>>()
        });
        Ok(deleted.collect())
    }

    pub fn state(&self) -> Result<Update, InputError> {
        let bytes = self.0.transact().encode_state_as_update_v1(&StateVector::default());
        Ok(Update::decode(&bytes, Dialect::Wrapped)?.0)
    }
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
    let mut engine = Engine::new();
    let update = Update { blocks: stand_ins.collect(), deletes: Vec::new() };
    engine.apply(update).expect("stand-ins are as valid as their blocks");
    let index = |item| match item {
        Out::Any(Any::Buffer(wrapped)) => wrapped.last_chunk().copied().map(usize::from_le_bytes),
        _ => None,
    };
    let transaction = engine.0.transact();
    let members = |list: usize| match transaction.get_array(list.to_string()) {
        Some(array) => array.iter(&transaction).filter_map(index).collect(),
        None => Vec::new(),
    };
    (0..lists.len()).map(members).collect()
}
