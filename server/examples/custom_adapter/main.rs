//! Checks an adapter of your own against the contract, then serves the Annals API on it.
//!
//! Run it with `cargo run --example custom_adapter`. It reads the settings of `annals serve`.

mod adapter;

use std::sync::Arc;

use annals::Config;
use annals_store::contract;

use self::adapter::MapStorage;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    contract::run(Arc::new(MapStorage::default())).await;
    println!("MapStorage passes the contract suite");

    let storage = Arc::new(MapStorage::default());
    let server = annals::start(Config { storage: Some(storage), ..Config::from_env()? }).await?;
    println!("Serving it on http://{}; press Ctrl-C to stop", server.address());
    tokio::signal::ctrl_c().await?;
    Ok(server.stop().await?)
}
