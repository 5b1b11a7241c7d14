//! Who acts in the audit log, by the names that they have now.

use std::collections::HashMap;

use annals_model::{
    KeyId, MemberId,
    governance::{Actor, Principal},
};

use crate::{
    Result,
    postgres::db::{Mode, TenantDb, Tx},
};

const MAX_ACTORS: i64 = 500;

/// Those who have a row, and the keys in force: up to 500 of each, members before keys.
pub async fn actors(db: &TenantDb) -> Result<Vec<Actor>> {
    let mut tx = db.begin(Mode::Read).await?;
    // One step through the index for each actor, however many rows they have.
    let found: Vec<String> = sqlx::query_scalar(
        "WITH RECURSIVE met (actor) AS (
             SELECT max(actor) FROM annals.audit WHERE tenant_id = $1
             UNION ALL
             SELECT (SELECT max(actor) FROM annals.audit WHERE tenant_id = $1 AND actor < met.actor)
             FROM met WHERE actor IS NOT NULL
         )
         (SELECT actor FROM met WHERE actor IS NOT NULL LIMIT $2)
         UNION
         (SELECT 'key:' || key_id FROM annals.keys WHERE tenant_id = $1 LIMIT $2)",
    )
    .bind(db.tenant)
    .bind(MAX_ACTORS)
    .fetch_all(tx.sql())
    .await?;
    let actors = Vec::from_iter(found.iter().filter_map(|actor| actor.parse().ok()));
    let mut names = actor_names(&mut tx, &actors).await?;
    tx.commit().await?;
    let named = |principal| Actor { principal, name: names.remove(&principal) };
    Ok(actors.into_iter().map(named).collect())
}

/// A member who has left keeps their name here for as long as they have an account.
pub(super) async fn actor_names(
    tx: &mut Tx,
    actors: &[Principal],
) -> Result<HashMap<Principal, String>> {
    let (mut keys, mut members) = (Vec::new(), Vec::new());
    for actor in actors {
        match *actor {
            Principal::Key(id) => keys.push(id),
            Principal::Member(id) => members.push(id),
            Principal::Operator | Principal::System => {}
        }
    }
    let query = "SELECT key_id, name FROM annals.keys WHERE tenant_id = $1 AND key_id = ANY($2)";
    let keys: Vec<(KeyId, String)> =
        sqlx::query_as(query).bind(tx.tenant).bind(keys).fetch_all(tx.sql()).await?;
    let query = "SELECT member_id, email FROM annals.accounts WHERE member_id = ANY($1)";
    let members: Vec<(MemberId, String)> =
        sqlx::query_as(query).bind(members).fetch_all(tx.sql()).await?;
    let keys = keys.into_iter().map(|(id, name)| (Principal::Key(id), name));
    let members = members.into_iter().map(|(id, email)| (Principal::Member(id), email));
    Ok(keys.chain(members).collect())
}
