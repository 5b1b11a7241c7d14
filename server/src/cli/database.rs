//! The database, for commands that open it themselves.

use annals_store::postgres::db::Database;

use crate::{config::StorageArgs, storage::StorageChoice};

/// A server may be running on it.
pub async fn with_database<T>(
    settings: StorageArgs,
    work: impl AsyncFnOnce(&Database) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let open = StorageChoice::from_settings(settings.into())?.open_existing().await?;
    let outcome = work(&open.database).await;
    open.close().await;
    outcome
}
