//! A document's authors, counted from its log.

use std::collections::HashMap;

use annals_model::{Author, Entry, Page, PageRequest, Seq};

use super::{DocReader, next_entries};
use crate::Result;

pub(super) async fn count(
    reader: &mut dyn DocReader,
    page: PageRequest<Seq>,
) -> Result<Page<Author, Seq>> {
    let mut authors = HashMap::new();
    let (mut at, head) = (reader.doc().earliest_seq, reader.doc().head_seq);
    while at < head {
        for Entry { seq, client_id, user_id, created_at, .. } in
            next_entries(reader, at, head).await?
        {
            let author = authors.entry((user_id, client_id.agent().cloned())).or_insert_with_key(
                |(user_id, agent)| Author {
                    user_id: user_id.clone(),
                    agent: agent.clone(),
                    entries: 0,
                    first_seq: seq,
                    last_seq: seq,
                    first_at: created_at,
                    last_at: created_at,
                },
            );
            author.entries += 1;
            (author.last_seq, author.last_at, at) = (seq, created_at, seq);
        }
        // A storage in memory never waits, so nothing else would let other requests in.
        tokio::task::yield_now().await;
    }
    let mut authors = Vec::from_iter(authors.into_values());
    authors.retain(|author| page.after.is_none_or(|after| author.first_seq > after));
    authors.sort_unstable_by_key(|author| author.first_seq);
    Ok(Page::cut(authors, page.limit, |author| author.first_seq))
}
