//! Anonymizing a user's actors, which leaves the log and its chain as they are.

use annals_model::{Timestamp, Uid, UserId};

use super::{
    Unheld,
    actors::{Actor, ActorNo},
    documents::DocKey,
};
use crate::{Result, postgres::db::Tx};

/// Blanks the actors from the number `first` on, and any that this transaction made, that the user had by `until`. Returns their tallied
/// entries, if there were any such actors. The caller has locked the document and, if another
/// node may know one of them, raises its epoch.
pub(crate) async fn actors(
    tx: &mut Tx,
    (doc, uid): (DocKey, Uid),
    user: &UserId,
    until: Timestamp,
    first: ActorNo,
    _: Unheld,
) -> Result<Option<u64>> {
    let mut entries = None;
    loop {
        let actors: Vec<Actor> = sqlx::query_as(
            "SELECT actor, client_id, user_id, salt, digest, mac FROM annals.actors
             WHERE tenant_id = $1 AND user_id = $2 AND doc_key = $3
               AND (actor >= $5 OR actor < 0 AND enrolled_at = now())
               AND date_trunc('milliseconds', enrolled_at) <= $4
             LIMIT 1000",
        )
        .bind(tx.tenant)
        .bind(user)
        .bind(doc)
        .bind(until)
        .bind(first)
        .fetch_all(tx.sql())
        .await?;
        if actors.is_empty() {
            return Ok(entries);
        }
        for actor in actors {
            let facts = actor.erased_facts(tx, uid);
            let written: i64 = sqlx::query_scalar(
                "UPDATE annals.actors
                 SET client_id = '', user_id = NULL, salt = NULL, digest = $4, mac = $5
                 WHERE tenant_id = $1 AND doc_key = $2 AND actor = $3
                 RETURNING entries",
            )
            .bind(tx.tenant)
            .bind(doc)
            .bind(actor.number)
            .bind(actor.digest())
            .bind(tx.keyring.mac(facts))
            .fetch_one(tx.sql())
            .await?;
            *entries.get_or_insert(0) += written as u64;
        }
    }
}
