//! Blanking a user's actors, which leaves the log and its chain as they are.

use annals_model::{Timestamp, Uid, UserId};

use super::{
    actors::{Actor, ActorNo},
    row::DocKey,
};
use crate::{Result, postgres::transaction::Tx};

impl Tx {
    /// Blanks those from the number `first` on that the user had by `until`. Returns their tallied
    /// entries, if there were any such actors. The caller has locked the document and, if another
    /// node may know one of them, raises its epoch.
    pub(in crate::postgres) async fn blank_actors(
        &mut self,
        (doc, uid): (DocKey, Uid),
        user: &UserId,
        until: Timestamp,
        first: ActorNo,
    ) -> Result<Option<u64>> {
        let mut entries = None;
        loop {
            let actors: Vec<Actor> = sqlx::query_as(
                "SELECT * FROM annals.actors
                 WHERE tenant_id = $1 AND user_id = $2 AND doc_key = $3 AND actor >= $5
                   AND date_trunc('milliseconds', enrolled_at) <= $4
                 LIMIT 1000",
            )
            .bind(self.tenant)
            .bind(user)
            .bind(doc)
            .bind(until)
            .bind(first)
            .fetch_all(self.sql())
            .await?;
            if actors.is_empty() {
                return Ok(entries);
            }
            for actor in actors {
                let facts = actor.erased_facts(self, uid);
                let written: i64 = sqlx::query_scalar(
                    "UPDATE annals.actors
                     SET client_id = '', user_id = NULL, salt = NULL, digest = $4, mac = $5
                     WHERE tenant_id = $1 AND doc_key = $2 AND actor = $3
                     RETURNING entries",
                )
                .bind(self.tenant)
                .bind(doc)
                .bind(actor.number)
                .bind(actor.digest())
                .bind(self.keyring.mac(facts))
                .fetch_one(self.sql())
                .await?;
                *entries.get_or_insert(0) += written as u64;
            }
        }
    }
}
