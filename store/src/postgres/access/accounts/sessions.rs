//! The dashboard's sessions. Their contents are the server's business.

use annals_model::{
    Timestamp,
    chain::{Hash, Hasher},
};

use crate::{
    Result,
    postgres::db::{
        Database,
        spans::{self, Traced},
    },
    world,
};

fn hash(id: i128) -> Hash {
    Hasher::new("annals.session.1").fixed(&id.to_be_bytes()).finish()
}

/// Also deletes the sessions that have expired.
pub async fn create_session(
    database: &Database,
    id: i128,
    data: &[u8],
    expires_at: Timestamp,
) -> Result<()> {
    sqlx::query(
        "WITH expired AS (DELETE FROM annals.sessions WHERE expires_at <= $4)
         INSERT INTO annals.sessions (id_hash, data, expires_at) VALUES ($1, $2, $3)",
    )
    .bind(hash(id))
    .bind(data)
    .bind(expires_at)
    .bind(world::now())
    .execute(database.pool())
    .traced(spans::call("create session"))
    .await?;
    Ok(())
}

/// Never creates or extends one, so a request in flight cannot revive a session that has ended.
pub async fn update_session(database: &Database, id: i128, data: &[u8]) -> Result<()> {
    let update = sqlx::query("UPDATE annals.sessions SET data = $2 WHERE id_hash = $1");
    update
        .bind(hash(id))
        .bind(data)
        .execute(database.pool())
        .traced(spans::call("update session"))
        .await?;
    Ok(())
}

pub async fn session(database: &Database, id: i128) -> Result<Option<(Vec<u8>, Timestamp)>> {
    let query =
        "SELECT data, expires_at FROM annals.sessions WHERE id_hash = $1 AND expires_at > $2";
    sqlx::query_as(query)
        .bind(hash(id))
        .bind(world::now())
        .fetch_optional(database.pool())
        .traced(spans::call("read session"))
        .await
}

pub async fn delete_session(database: &Database, id: i128) -> Result<()> {
    let delete = sqlx::query("DELETE FROM annals.sessions WHERE id_hash = $1");
    delete.bind(hash(id)).execute(database.pool()).traced(spans::call("delete session")).await?;
    Ok(())
}
