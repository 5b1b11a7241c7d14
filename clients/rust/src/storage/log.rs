//! Reading a log as of one moment and within a budget, over as many replies as it takes.

use std::pin::pin;

use annals_model::{
    Budget, DocId, DocInfo, Entry, FormatName, Json, Seq, Slice, Snapshot, Timestamp, Uid,
    chain::Hash, field::given,
};
use annals_store::storage::{Entries, Range, linked::LinkedEntries};
use futures_util::TryStreamExt;
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::Deserialize;

use crate::{Client, Error, Result, error::found, history::end, reply};

/// How often a read starts, if the document is pruned or replaced between its pages each time.
const STARTS: usize = 3;

/// The reply of `load`, `history` and `entries`. The last has no snapshot.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FirstPage {
    uid: Uid,
    format: FormatName,
    head_seq: Seq,
    earliest_seq: Seq,
    created_at: Timestamp,
    updated_at: Timestamp,
    snapshot_seq: Option<Seq>,
    /// It may be `null`.
    #[serde(default, deserialize_with = "given")]
    snapshot: Option<Json>,
    entries: Vec<Entry>,
    /// At the last entry. A reply with a snapshot has `head_link` instead.
    link: Option<Hash>,
    head_link: Option<Hash>,
    more: bool,
}

/// One read of a document's log.
pub(super) struct Read<'a> {
    pub client: &'a Client,
    pub id: &'a DocId,
    pub budget: Budget,
}

impl Read<'_> {
    pub async fn load(self) -> annals_store::Result<Option<Slice>> {
        self.slice(|| self.client.call_doc(Method::GET, self.id, &[]), None).await
    }

    pub async fn history(self, Range { from, to }: Range) -> annals_store::Result<Option<Slice>> {
        self.slice(|| self.client.history_request(self.id, from, to), to).await
    }

    pub async fn entries(
        self,
        Range { from, to }: Range,
        link: Option<Hash>,
    ) -> annals_store::Result<Option<LinkedEntries>> {
        let limit = [("limit", self.budget.entries.clamp(1, Budget::REPLY.entries))];
        let request = || {
            let request = self.client.call_doc(Method::GET, self.id, &["entries"]);
            request.query(&[("after", from), ("to", to)]).query(&limit).query(&[("link", link)])
        };
        Ok(self.read(request, to).await?.map(|(_, run)| run))
    }

    async fn slice(
        &self,
        request: impl Fn() -> RequestBuilder,
        to: Option<Seq>,
    ) -> annals_store::Result<Option<Slice>> {
        let Some((snapshot, run)) = self.read(request, to).await? else { return Ok(None) };
        let Entries { doc, entries, more } = run.page;
        let snapshot =
            snapshot.ok_or_else(|| reply::unexpected(StatusCode::OK, "it has no snapshot"))?;
        Ok(Some(Slice { doc, snapshot, entries, more }))
    }

    async fn read(
        &self,
        request: impl Fn() -> RequestBuilder,
        to: Option<Seq>,
    ) -> annals_store::Result<Option<(Option<Snapshot>, LinkedEntries)>> {
        for _ in 0..STARTS {
            let Some(page) = found(self.client.fetch::<FirstPage>(request()).await)? else {
                return Ok(None);
            };
            let FirstPage { uid, format, head_seq, earliest_seq, created_at, updated_at, .. } =
                page;
            let id = self.id.clone();
            let doc = DocInfo { id, uid, format, head_seq, earliest_seq, created_at, updated_at };
            let snapshot = page.snapshot_seq.zip(page.snapshot);
            let snapshot = snapshot.map(|(seq, state)| Snapshot { seq, state });
            let first = Entries { doc, entries: page.entries, more: page.more };
            match self.complete(first, (page.link, page.head_link), to).await {
                Ok(run) => return Ok(Some((snapshot, run))),
                Err(Error::Replaced) => {}
                Err(error) if matches!(error.code(), Some("history_pruned" | "doc_not_found")) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Err(annals_store::Error::unavailable("the document kept changing while it was being read"))
    }

    /// Cuts the first page down to the budget, or goes on from it as far as its own head.
    async fn complete(
        &self,
        first: Entries,
        (mut link, head_link): (Option<Hash>, Option<Hash>),
        to: Option<Seq>,
    ) -> Result<LinkedEntries> {
        let Entries { doc, entries: mut page, more } = first;
        let (mut budget, mut entries, mut is_paged) = (self.budget, Vec::new(), false);
        let (after, last) = (page.last().map(|entry| entry.seq), end(to, doc.head_seq));
        let mut rest =
            pin!(self.client.entries_of(self.id, Some(doc.uid), (after, link), Some(last)));
        loop {
            let wanted = entries.len() + page.len();
            entries.extend(page.into_iter().take_while(|entry| budget.admit(entry)));
            let is_at_end = entries.last().is_some_and(|entry| entry.seq >= last);
            let is_cut = entries.len() < wanted;
            let more = is_cut || (more && !is_at_end);
            if !more || budget.is_spent() {
                self.client
                    .check_head(self.id, doc.head_seq, head_link.filter(|_| is_paged))
                    .await?;
                // The link is that of a page's last entry.
                let link = link.filter(|_| !is_cut);
                return Ok(LinkedEntries {
                    page: Entries { doc, entries, more },
                    link,
                    links: vec![],
                });
            }
            let short = || reply::unexpected(StatusCode::OK, "its pages end before the head");
            ((page, link), is_paged) = (rest.try_next().await?.ok_or_else(short)?, true);
        }
    }
}
