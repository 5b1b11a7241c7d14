//! A document's authors, summed from the tally of its actors.

use annals_model::{Author, DocId, Page, PageRequest, Seq};

use super::row::DocRow;
use crate::{
    Result,
    postgres::{
        PostgresStorage,
        transaction::{Mode, Tx},
    },
};

/// How many entries are tallied under one lock, which appends wait for.
const ENTRIES_PER_LOCK: u64 = 20_000;

impl PostgresStorage {
    pub(in crate::postgres) async fn tallied_authors(
        &self,
        id: &DocId,
        page: PageRequest<Seq>,
    ) -> Result<Option<Page<Author, Seq>>> {
        // A document that has not changed since its last tally needs no lock.
        let mut mode = Mode::Read;
        loop {
            let mut tx = self.begin(mode).await?;
            let row = match mode {
                Mode::Read => tx.find_doc(id).await?,
                Mode::Write => tx.lock_doc(id).await?,
            };
            let Some(mut row) = row else { return Ok(None) };
            if mode == Mode::Write {
                let to = row.tallied_seq.plus(ENTRIES_PER_LOCK).min(row.doc.head_seq);
                tx.tally_through(&mut row, to).await?;
                tx.save_doc(&mut row).await?;
            }
            if row.tallied_seq >= row.doc.head_seq {
                let authors = tx.authors(&row, page).await?;
                return tx.commit().await.map(|()| Some(authors));
            }
            tx.commit().await?;
            mode = Mode::Write;
        }
    }
}

impl Tx {
    async fn authors(&mut self, row: &DocRow, page: PageRequest<Seq>) -> Result<Page<Author, Seq>> {
        let rows: Vec<(_, i64, _, _, _, _)> = sqlx::query_as(
            "SELECT user_id, sum(entries)::bigint,
                    min(first_seq), max(last_seq), min(first_at), max(last_at)
             FROM annals.actors
             WHERE tenant_id = $1 AND doc_key = $2 AND entries > 0
             GROUP BY user_id
             HAVING min(first_seq) > $3
             ORDER BY min(first_seq)
             LIMIT $4",
        )
        .bind(self.tenant)
        .bind(row.key)
        .bind(page.after.unwrap_or(Seq::ZERO))
        .bind(page.limit as i64 + 1)
        .fetch_all(self.sql())
        .await?;
        let authors =
            rows.into_iter().map(|(user_id, entries, first_seq, last_seq, first_at, last_at)| {
                Author { user_id, entries: entries as u64, first_seq, last_seq, first_at, last_at }
            });
        Ok(Page::cut(authors, page.limit, |author| author.first_seq))
    }
}
