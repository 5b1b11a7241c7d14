//! People and their documents, from the actors and the commenters.

use annals_model::{
    DocId, Page, PageRequest, UserId,
    governance::{Contribution, Contributor, Person, PersonCounts},
};
use sqlx::{Row, postgres::PgRow};

use crate::{
    Error, Result,
    postgres::{
        db::{Mode, TenantDb, Tx, prefix_search},
        log::authors,
    },
};

/// Puts before a query the table `shares`: the part of the user `$2` in each document.
macro_rules! with_shares {
    ($query:literal) => {
        concat!(
            "WITH shares AS (
                 SELECT doc_key, sum(entries)::bigint AS entries, sum(messages) AS messages,
                        min(first_seq) AS first_seq, max(last_seq) AS last_seq,
                        min(first_at) AS first_at, max(last_at) AS last_at
                 FROM (
                     SELECT doc_key, entries, 0 AS messages, first_seq, last_seq, first_at, last_at
                     FROM annals.actors WHERE tenant_id = $1 AND user_id = $2
                     UNION ALL
                     SELECT doc_key, 0, messages, NULL, NULL, NULL, NULL
                     FROM annals.commenters WHERE tenant_id = $1 AND user_id = $2
                 ) AS parts
                 GROUP BY doc_key
             ) ",
            $query
        )
    };
}

/// Those whose ids start with `typed`, whatever their capitals.
pub async fn search(
    db: &TenantDb,
    typed: &str,
    page: PageRequest<UserId>,
) -> Result<Page<Contributor, UserId>> {
    let sql = prefix_search::spellings!(
        "least(
             (SELECT min(user_id) FROM annals.actors WHERE tenant_id = $4 AND user_id >= longer),
             (SELECT min(user_id) FROM annals.commenters WHERE tenant_id = $4 AND user_id >= longer)
         )"
    );
    let mut tx = db.begin(Mode::Read).await?;
    let prefixes = prefix_search::query(sql, typed).bind(tx.tenant).fetch_all(tx.sql()).await?;
    tx.commit().await?;
    let mut pages = Vec::new();
    for prefix in prefixes {
        pages.push(list(db, &prefix, page.clone()).await?);
    }
    Ok(prefix_search::merge(pages, page.limit, |person| person.user_id.clone()))
}

/// Those whose ids start with `prefix`, in byte order. It steps from user to user along the
/// indexes, so a page costs the same in a tenant of any size.
pub async fn list(
    db: &TenantDb,
    prefix: &str,
    page: PageRequest<UserId>,
) -> Result<Page<Contributor, UserId>> {
    if prefix.contains('\0') {
        return Ok(Page::empty());
    }
    let mut tx = db.begin(Mode::Read).await?;
    let rows: Vec<(UserId, i64)> = sqlx::query_as(
        r#"WITH RECURSIVE people (id, place) AS (
               SELECT coalesce($2, '') COLLATE "C", 0
               UNION ALL
               SELECT least(
                   (SELECT min(user_id) FROM annals.actors
                    WHERE tenant_id = $1 AND user_id > id AND user_id >= $4),
                   (SELECT min(user_id) FROM annals.commenters
                    WHERE tenant_id = $1 AND user_id > id AND user_id >= $4)
               ), place + 1
               FROM people
               WHERE id IS NOT NULL AND place < $3
           )
           SELECT id, (
               SELECT count(*) FROM (
                   SELECT doc_key FROM annals.actors WHERE tenant_id = $1 AND user_id = id
                   UNION
                   SELECT doc_key FROM annals.commenters WHERE tenant_id = $1 AND user_id = id
               ) AS docs
           )
           FROM people
           WHERE place > 0 AND starts_with(id, $4)
           ORDER BY place"#,
    )
    .bind(tx.tenant)
    .bind(page.after)
    .bind(page.limit as i64 + 1)
    .bind(prefix)
    .fetch_all(tx.sql())
    .await?;
    tx.commit().await?;
    let people = rows.into_iter().map(|(user_id, n)| Contributor { user_id, documents: n as u64 });
    Ok(Page::cut(people, page.limit, |person| person.user_id.clone()))
}

/// A person, and a page of their documents in the byte order of the ids.
pub async fn get(
    db: &TenantDb,
    user: &UserId,
    page: PageRequest<DocId>,
) -> Result<(Person, Page<Contribution, DocId>)> {
    tally_documents_of(db, user).await?;
    let mut tx = db.begin(Mode::Read).await?;
    let found = (person_totals(&mut tx, user).await?, contributions(&mut tx, user, page).await?);
    tx.commit().await?;
    Ok(found)
}

/// Brings the counts up to date in each document that the user has edited.
async fn tally_documents_of(db: &TenantDb, user: &UserId) -> Result<()> {
    let mut after: Option<DocId> = None;
    loop {
        let mut tx = db.begin(Mode::Read).await?;
        let mut behind: Vec<DocId> = sqlx::query_scalar(
            "SELECT id FROM annals.documents
             WHERE tenant_id = $1 AND tallied_seq < head_seq AND id > (SELECT coalesce($3, ''))
               AND doc_key IN (SELECT doc_key FROM annals.actors WHERE tenant_id = $1 AND user_id = $2)
             ORDER BY id
             LIMIT 1000",
        )
        .bind(tx.tenant)
        .bind(user)
        .bind(after)
        .fetch_all(tx.sql())
        .await?;
        tx.commit().await?;
        for id in &behind {
            authors::list(db, id, PageRequest::first(1)).await?;
        }
        let Some(last) = behind.pop() else { return Ok(()) };
        after = Some(last);
    }
}

async fn person_totals(tx: &mut Tx, user: &UserId) -> Result<Person> {
    let totals: Option<(i64, i64, i64, _, _)> = sqlx::query_as(with_shares!(
        "SELECT count(*), sum(entries)::bigint, sum(messages)::bigint, min(first_at), max(last_at)
         FROM shares
         HAVING count(*) > 0"
    ))
    .bind(tx.tenant)
    .bind(user)
    .fetch_optional(tx.sql())
    .await?;
    let (documents, entries, messages, first_at, last_at) = totals.ok_or_else(|| {
        let why = "no kept entry or message is by that user; check the id, case included";
        Error::NotFound(why.into())
    })?;
    let [documents, entries, messages] = [documents, entries, messages].map(|n| n as u64);
    let counts = PersonCounts { documents, entries, messages };
    Ok(Person { user_id: user.clone(), counts, first_at, last_at })
}

pub(super) async fn contributions(
    tx: &mut Tx,
    user: &UserId,
    page: PageRequest<DocId>,
) -> Result<Page<Contribution, DocId>> {
    let rows = sqlx::query(with_shares!(
        "SELECT id, uid, format, shares.*
         FROM shares JOIN annals.documents USING (doc_key)
         WHERE tenant_id = $1 AND id > (SELECT coalesce($3, ''))
         ORDER BY id
         LIMIT $4"
    ))
    .bind(tx.tenant)
    .bind(user)
    .bind(page.after)
    .bind(page.limit as i64 + 1)
    .try_map(contribution)
    .fetch_all(tx.sql())
    .await?;
    Ok(Page::cut(rows, page.limit, |doc| doc.id.clone()))
}

fn contribution(row: PgRow) -> sqlx::Result<Contribution> {
    Ok(Contribution {
        id: row.try_get("id")?,
        uid: row.try_get("uid")?,
        format: row.try_get("format")?,
        entries: row.try_get::<i64, _>("entries")? as u64,
        messages: row.try_get::<i64, _>("messages")? as u64,
        first_seq: row.try_get("first_seq")?,
        last_seq: row.try_get("last_seq")?,
        first_at: row.try_get("first_at")?,
        last_at: row.try_get("last_at")?,
    })
}
