//! Finding the user that a row names, for as long as the tenant has something of theirs.
//!
//! A keyed hash cannot be looked up among authors. So each author's row has a `user_tag`, a plain
//! hash that goes when the id goes, and the audit row holds a clue: that tag, under a mask that
//! takes the secret to compute.

use std::collections::HashMap;

use annals_model::{
    UserId,
    chain::Hasher,
    governance::{Subject, SubjectHash},
};

use super::record::{self, AuditRecord};
use crate::{
    Result,
    postgres::{
        db::Tx,
        log::{actors, documents::DocKey},
    },
};

/// A row has only a hash, so this keeps the name where an erasure finds it. A token outlives its user's
/// erasure, and so brings no erased name back.
pub(super) async fn keep(tx: &mut Tx, doc: DocKey, user: &UserId) -> Result<()> {
    let query =
        "SELECT EXISTS (SELECT FROM annals.erased_users WHERE tenant_id = $1 AND subject = $2)";
    let query = sqlx::query_scalar(query).bind(tx.tenant).bind(tx.hash_of(Subject::User(user)));
    let was_erased: bool = query.fetch_one(tx.sql()).await?;
    if !was_erased {
        actors::of_user(tx, doc, user).await?;
    }
    Ok(())
}

pub(super) async fn clue_to(tx: &mut Tx, user: &UserId) -> Result<i64> {
    let tag = sqlx::query_scalar("SELECT annals.user_tag($1)").bind(user);
    let tag: i64 = tag.fetch_one(tx.sql()).await?;
    Ok(tag ^ mask(tx, tx.hash_of(Subject::User(user))))
}

/// Those of the records' users who have entries or messages.
pub(super) async fn users_of<'a>(
    tx: &mut Tx,
    records: impl Iterator<Item = &'a AuditRecord>,
) -> Result<HashMap<SubjectHash, UserId>> {
    let tags: Vec<i64> =
        records.filter_map(|it| Some(it.user_clue? ^ mask(tx, it.user_hash?))).collect();
    if tags.is_empty() {
        return Ok(HashMap::new());
    }
    let users: Vec<UserId> = sqlx::query_scalar(
        "SELECT DISTINCT user_id
         FROM unnest($2::bigint[]) AS tag, LATERAL (
             (SELECT user_id FROM annals.actors WHERE tenant_id = $1 AND user_tag = tag LIMIT 1)
             UNION ALL
             (SELECT user_id FROM annals.commenters WHERE tenant_id = $1 AND user_tag = tag LIMIT 1)
         ) AS found",
    )
    .bind(tx.tenant)
    .bind(tags)
    .fetch_all(tx.sql())
    .await?;
    Ok(users.into_iter().map(|user| (tx.hash_of(Subject::User(&user)), user)).collect())
}

fn mask(tx: &Tx, user: SubjectHash) -> i64 {
    let mask = Hasher::new("annals.audit-clue.1").fixed(&record::link_key(tx).0).fixed(&user.0);
    let mask = mask.finish();
    i64::from_be_bytes(std::array::from_fn(|index| mask.0[index]))
}
