//! The adapter that the docs offer as a starting point keeps the contract.

#[path = "../../../server/examples/custom_adapter/adapter.rs"]
pub(crate) mod adapter;

use std::sync::Arc;

use self::adapter::MapStorage;

#[tokio::test(flavor = "multi_thread")]
async fn honours_the_contract() {
    annals_store::contract::run(Arc::new(MapStorage::default())).await;
}
