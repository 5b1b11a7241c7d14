//! Dry runs. They only read, so they hold up no write.

use std::collections::HashSet;

use annals_model::{
    Budget, DocId, UserId,
    governance::{CommentFate, ErasureCounts, ErasureKind, ErasurePreview, ErasureTarget, Subject},
};

use super::{
    reindex,
    remains::Remains,
    threads, unknown_user,
    user::{Departure, unless_corrupt},
};
use crate::{
    Error, Result,
    postgres::{
        PostgresStorage,
        log::DocKey,
        transaction::{Mode, Tx},
    },
};

/// Fails as the erasure would.
pub(super) async fn preview(
    storage: &PostgresStorage,
    kind: ErasureKind,
    target: &ErasureTarget,
) -> Result<ErasurePreview> {
    let mut tx = storage.begin(Mode::Read).await?;
    let mut remains = Remains::default();
    let (subject, counts) = match target {
        ErasureTarget::Document(id) | ErasureTarget::History(id) => {
            let mut counts = tx.count_doc(id).await?;
            if tx.is_held(id).await? {
                return Err(Error::LegalHold);
            }
            if let ErasureTarget::History(_) = target {
                counts = tx.count_history(id).await?;
            }
            (tx.hash_of(Subject::Document(id)), counts)
        }
        ErasureTarget::User(user, fate) => {
            if reindex::next_doc_of(&mut tx, user, None).await?.is_none() {
                tx.commit().await?;
                return Err(unknown_user(storage, user).await);
            }
            if tx.is_user_held(user).await? {
                return Err(Error::LegalHold);
            }
            let subject = tx.hash_of(Subject::User(user));
            tx.commit().await?;
            remains = Remains::of(storage, user, *fate).await?;
            (
                subject,
                ErasureCounts {
                    remaining: remains.count(),
                    ..count_user(storage, user, *fate).await?
                },
            )
        }
    };
    Ok(ErasurePreview { dry_run: true, kind, subject, counts, remains: remains.listed() })
}

/// Each document is read at a moment of its own, as the erasure would meet it.
async fn count_user(
    storage: &PostgresStorage,
    user: &UserId,
    fate: CommentFate,
) -> Result<ErasureCounts> {
    let (mut counts, mut after) = (ErasureCounts::default(), None);
    loop {
        let mut tx = storage.begin(Mode::Read).await?;
        let Some(doc) = reindex::next_doc_of(&mut tx, user, after).await? else {
            return Ok(counts);
        };
        counts += count_in(&mut tx, doc, Departure::of_everything(user, fate)).await?;
        tx.commit().await?;
        after = Some(doc);
    }
}

/// The counts that [`Tx::remove_user`] would give.
async fn count_in(tx: &mut Tx, doc: DocKey, who: Departure<'_>) -> Result<ErasureCounts> {
    let query = "SELECT id FROM annals.documents WHERE tenant_id = $1 AND doc_key = $2";
    let id: DocId = sqlx::query_scalar(query).bind(tx.tenant).bind(doc).fetch_one(tx.sql()).await?;
    let (mut counts, mut after) = (ErasureCounts::default(), None);
    if tx.is_held(&id).await? {
        return Ok(ErasureCounts { held: 1, ..counts });
    }
    while let Some(change) = threads::next_change(tx, doc, who, after).await? {
        counts += change.counts;
        after = Some(change.id);
    }
    let actors: Vec<(i32, i64)> = sqlx::query_as(
        "SELECT actor, entries FROM annals.actors
         WHERE tenant_id = $1 AND user_id = $2 AND doc_key = $3",
    )
    .bind(tx.tenant)
    .bind(who.user)
    .bind(doc)
    .fetch_all(tx.sql())
    .await?;
    counts.documents = u64::from(!actors.is_empty() || counts.comments > 0);
    counts.entries = actors.iter().map(|&(_, tallied)| tallied as u64).sum();
    let actors = HashSet::from_iter(actors.into_iter().map(|(actor, _)| actor));
    unless_corrupt(add_untallied(tx, &id, &actors, &mut counts.entries).await)?;
    Ok(counts)
}

/// Adds the entries by `actors` that their stored counts lack, as far as those can be read.
async fn add_untallied(
    tx: &mut Tx,
    id: &DocId,
    actors: &HashSet<i32>,
    entries: &mut u64,
) -> Result<()> {
    let row =
        tx.find_doc(id).await?.ok_or(Error::DocNotFound)?.authentic(tx.tenant, &tx.keyring)?;
    let mut after = row.tallied_seq;
    while !actors.is_empty() && after < row.doc.head_seq {
        let records = tx.records(&row, (after, row.doc.head_seq), Budget::REPLY).await?;
        *entries += records.iter().filter(|record| actors.contains(&record.actor)).count() as u64;
        after = after.plus(records.len() as u64);
    }
    Ok(())
}
