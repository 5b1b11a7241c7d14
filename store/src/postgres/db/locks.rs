//! The locks on a whole tenant. Each lasts until the commit.

use super::Tx;
use crate::Result;

/// No erasure of a user begins between this and the commit, which must follow soon.
pub(crate) async fn share_erasure_marks(tx: &mut Tx) -> Result<()> {
    let lock = "SELECT pg_advisory_xact_lock_shared(uuid_hash_extended($1, 1))
                FROM annals.tenants WHERE tenant_id = $1";
    sqlx::query(lock).bind(tx.tenant).execute(tx.sql()).await?;
    Ok(())
}

/// Waits for the writes that have had their last look at the marks.
pub(crate) async fn lock_erasure_marks(tx: &mut Tx) -> Result<()> {
    let lock = "SELECT pg_advisory_xact_lock(uuid_hash_extended($1, 1))
                FROM annals.tenants WHERE tenant_id = $1";
    sqlx::query(lock).bind(tx.tenant).execute(tx.sql()).await?;
    Ok(())
}

/// Comes before the document's lock in whatever destroys data, so that a change to the
/// tenant's rules and a deletion under them cannot pass each other.
pub(crate) async fn for_deletion(tx: &mut Tx) -> Result<()> {
    sqlx::query(
        "SELECT pg_advisory_xact_lock_shared(uuid_hash_extended($1, 0))
         FROM annals.tenants WHERE tenant_id = $1 FOR SHARE",
    )
    .bind(tx.tenant)
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// Waits for the deletions under way, and makes all others wait for the commit.
///
/// The row's lock is what excludes them. But those who share a row's lock pass whoever waits
/// for it, so on a busy tenant this would starve without the advisory lock, whose queue is fair.
pub(crate) async fn exclude_deletions(tx: &mut Tx) -> Result<()> {
    sqlx::query(
        "SELECT pg_advisory_xact_lock(uuid_hash_extended($1, 0))
         FROM annals.tenants WHERE tenant_id = $1 FOR NO KEY UPDATE",
    )
    .bind(tx.tenant)
    .execute(tx.sql())
    .await?;
    Ok(())
}

/// One transaction at a time numbers the tenant's changes or alters its webhooks.
pub(crate) async fn lock_feed(tx: &mut Tx) -> Result<()> {
    let lock = "SELECT pg_advisory_xact_lock(uuid_hash_extended($1, 2))
                FROM annals.tenants WHERE tenant_id = $1 FOR KEY SHARE";
    sqlx::query(lock).bind(tx.tenant).execute(tx.sql()).await?;
    Ok(())
}
