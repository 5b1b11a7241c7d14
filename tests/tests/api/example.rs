//! The adapter that the docs offer as a starting point keeps the contract.

#[path = "../../../server/examples/custom_adapter/adapter.rs"]
pub(crate) mod adapter;

use std::sync::Arc;

use annals_store::contract;
use annals_tests::block_on;

#[test]
fn the_example_adapter_keeps_the_contract() {
    block_on(contract::run(Arc::new(adapter::MapStorage::default())));
}
