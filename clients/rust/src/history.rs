//! Reading a document's log, over as many replies as it takes.

use std::pin::pin;

use annals_model::{DocId, Entry, FormatName, Json, Seq, Uid, chain::Hash};
use futures_util::{Stream, TryStreamExt, stream};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde::Deserialize;

use crate::{Client, Error, Result, error::found, reply};

/// A snapshot, and every entry after it that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Loaded {
    pub uid: Uid,
    pub format: FormatName,
    pub snapshot_seq: Seq,
    pub snapshot: Json,
    pub entries: Vec<Entry>,
    /// The head when the read began.
    pub head_seq: Seq,
    /// The hash chain's link at `head_seq`, if the server keeps a chain.
    pub head_link: Option<Hash>,
    pub earliest_seq: Seq,
    more: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EntriesReply {
    uid: Uid,
    entries: Vec<Entry>,
    link: Option<Hash>,
    head_seq: Seq,
    more: bool,
}

impl Client {
    /// The latest snapshot and the entries after it.
    pub async fn load(&self, doc: &DocId) -> Result<Option<Loaded>> {
        found(self.read_slice(doc, self.call_doc(Method::GET, doc, &[]), None).await)
    }

    /// The greatest snapshot at or before `from`, and the entries up to and including `to`.
    /// They default to the oldest version and the head.
    pub async fn history(
        &self,
        doc: &DocId,
        from: Option<Seq>,
        to: Option<Seq>,
    ) -> Result<Option<Loaded>> {
        found(self.read_slice(doc, self.history_request(doc, from, to), to).await)
    }

    /// The entries after `after` and up to `to`, a page at a time. They default to the oldest
    /// version and the head as it is at the first page. An unknown document is an error.
    pub fn entries(
        &self,
        doc: &DocId,
        after: Option<Seq>,
        to: Option<Seq>,
    ) -> impl Stream<Item = Result<Vec<Entry>>> {
        self.entries_of(doc, None, (after, None), to).map_ok(|(entries, _)| entries)
    }

    /// Every page must be of the document `uid`, or else of the one that the first page is of, and
    /// must continue the history of the page before. Each comes with the link at its end.
    pub(crate) fn entries_of(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        start: (Option<Seq>, Option<Hash>),
        to: Option<Seq>,
    ) -> impl Stream<Item = Result<(Vec<Entry>, Option<Hash>)>> {
        stream::try_unfold(Some((uid, start, to)), move |place| async move {
            let Some((expected, (after, link), to)) = place else { return Ok(None) };
            let request = self.call_doc(Method::GET, doc, &["entries"]).query(&[("link", link)]);
            let EntriesReply { uid, entries, link, head_seq, more } =
                match self.fetch(request.query(&[("after", after), ("to", to)])).await {
                    Err(error) if error.code() == Some("history_diverged") => {
                        return Err(Error::Replaced);
                    }
                    reply => reply?,
                };
            if expected.is_some_and(|expected| expected != uid) {
                return Err(Error::Replaced);
            }
            let last = entries.last().map(|entry| entry.seq);
            if more && last <= after {
                return Err(reply::unexpected(StatusCode::OK, "its pages do not advance"));
            }
            let rest = more.then(|| (Some(uid), (last, link), Some(end(to, head_seq))));
            Ok(Some(((entries, link), rest)))
        })
    }

    pub(crate) fn history_request(
        &self,
        doc: &DocId,
        from: Option<Seq>,
        to: Option<Seq>,
    ) -> RequestBuilder {
        self.call_doc(Method::GET, doc, &["history"]).query(&[("from", from), ("to", to)])
    }

    async fn read_slice(
        &self,
        doc: &DocId,
        request: RequestBuilder,
        to: Option<Seq>,
    ) -> Result<Loaded> {
        let mut loaded: Loaded = self.fetch(request).await?;
        if !std::mem::take(&mut loaded.more) {
            return Ok(loaded);
        }
        let after = loaded.entries.last().map_or(loaded.snapshot_seq, |entry| entry.seq);
        let to = Some(end(to, loaded.head_seq));
        let mut pages = pin!(self.entries_of(doc, Some(loaded.uid), (Some(after), None), to));
        while let Some((page, _)) = pages.try_next().await? {
            loaded.entries.extend(page);
        }
        self.check_head(doc, loaded.head_seq, loaded.head_link).await?;
        Ok(loaded)
    }

    /// Comes after further pages of a read. If the head that the first page saw is still in the log,
    /// they were all of one history.
    pub(crate) async fn check_head(&self, doc: &DocId, seq: Seq, link: Option<Hash>) -> Result<()> {
        if link.is_some() {
            pin!(self.entries_of(doc, None, (Some(seq), link), Some(seq))).try_next().await?;
        }
        Ok(())
    }
}

/// Where a read stops, so that it does not chase a log that keeps growing.
pub(crate) fn end(to: Option<Seq>, head: Seq) -> Seq {
    to.map_or(head, |to| to.min(head))
}
