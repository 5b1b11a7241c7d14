//! A document's authors, summed from the tally of its actors.

use annals_model::{Author, DocId, Page, PageRequest, Seq};

use super::{
    documents::{self, DocRow},
    tally,
};
use crate::{
    Result,
    postgres::db::{Mode, TenantDb, Tx},
};

/// How many entries are tallied under one lock, which appends wait for.
const ENTRIES_PER_LOCK: u64 = 20_000;

pub(crate) async fn list(
    db: &TenantDb,
    id: &DocId,
    page: PageRequest<Seq>,
) -> Result<Option<Page<Author, Seq>>> {
    // A document that has not changed since its last tally needs no lock.
    let mut mode = Mode::Read;
    loop {
        let mut tx = db.begin(mode).await?;
        let row = match mode {
            Mode::Read => documents::find(&mut tx, id).await?,
            Mode::Write => documents::lock(&mut tx, id).await?,
        };
        let Some(mut row) = row else { return Ok(None) };
        if mode == Mode::Write {
            let to = row.tallied_seq.plus(ENTRIES_PER_LOCK).min(row.doc.head_seq);
            tally::through(&mut tx, &mut row, to).await?;
            documents::save(&mut tx, &mut row).await?;
        }
        if row.tallied_seq >= row.doc.head_seq {
            let authors = summed(&mut tx, &row, page).await?;
            return tx.commit().await.map(|()| Some(authors));
        }
        tx.commit().await?;
        mode = Mode::Write;
    }
}

async fn summed(tx: &mut Tx, row: &DocRow, page: PageRequest<Seq>) -> Result<Page<Author, Seq>> {
    let rows: Vec<(_, _, i64, _, _, _, _)> = sqlx::query_as(
        r"SELECT user_id, NULLIF(split_part(client_id, E'\t', 2), '') AS agent, sum(entries)::bigint,
                min(first_seq), max(last_seq), min(first_at), max(last_at)
         FROM annals.actors
         WHERE tenant_id = $1 AND doc_key = $2 AND entries > 0
         GROUP BY user_id, agent
         HAVING min(first_seq) > $3
         ORDER BY min(first_seq)
         LIMIT $4",
    )
    .bind(tx.tenant)
    .bind(row.key)
    .bind(page.after.unwrap_or(Seq::ZERO))
    .bind(page.limit as i64 + 1)
    .fetch_all(tx.sql())
    .await?;
    let authors = rows.into_iter().map(
        |(user_id, agent, entries, first_seq, last_seq, first_at, last_at)| Author {
            user_id,
            agent,
            entries: entries as u64,
            first_seq,
            last_seq,
            first_at,
            last_at,
        },
    );
    Ok(Page::cut(authors, page.limit, |author| author.first_seq))
}
