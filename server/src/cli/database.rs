//! The database, for commands that open it themselves.

use annals_store::{StorageChoice, postgres::Database};

use crate::config::StorageArgs;

/// A server may be running on it.
pub async fn with_database<T>(
    settings: StorageArgs,
    work: impl AsyncFnOnce(&Database) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let database = StorageChoice::from_settings(settings.into())?.open_existing().await?;
    let outcome = work(&database).await;
    database.close().await;
    outcome
}
