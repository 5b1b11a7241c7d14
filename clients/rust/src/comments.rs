//! Comment threads.

use annals_model::{CommentId, DocId, Etag, Json, Page, Thread, Timestamp, governance::Action};
use annals_store::storage::IfMatch;
use futures_util::TryStreamExt;
use reqwest::{Method, StatusCode, header::IF_MATCH};
use serde::de::IgnoredAny;

use crate::{Client, Result, client::pages, reply, retry::Repeat};

impl Client {
    /// Every thread as it was saved, by `createdAt`, then id. An unknown document has none.
    pub async fn list_comments(&self, doc: &DocId) -> Result<Vec<Json>> {
        pages(self, || self.call_doc(Method::GET, doc, &["comments"])).try_concat().await
    }

    /// One thread. If the document lacks it, the error's code is `not_found`.
    pub async fn comment(&self, doc: &DocId, id: &CommentId) -> Result<Thread> {
        let json = self.fetch(self.call_doc(Method::GET, doc, &["comments", id.as_str()])).await?;
        Thread::new(id.clone(), json)
            .map_err(|error| reply::unexpected(StatusCode::OK, error.to_string()))
    }

    /// Creates or replaces a thread. With `if_match`, the [`Thread::etag`] of what was read, it
    /// fails with `version_mismatch` if the thread has changed since.
    pub async fn save_comment(
        &self,
        doc: &DocId,
        thread: &Thread,
        if_match: Option<Etag>,
    ) -> Result<()> {
        let condition = if_match.map_or(IfMatch::Always, |etag| IfMatch::OneOf(vec![etag]));
        self.put_comment(doc, thread, &condition).await
    }

    pub(crate) async fn put_comment(
        &self,
        doc: &DocId,
        thread: &Thread,
        condition: &IfMatch,
    ) -> Result<()> {
        let request = self.call_doc(Method::PUT, doc, &["comments", thread.id().as_str()]);
        let (request, repeat) = match condition {
            IfMatch::Always => (request, Repeat::Harmless),
            IfMatch::Exists => (request.header(IF_MATCH, "*"), Repeat::Harmless),
            IfMatch::OneOf(etags) => {
                // No tags make `""`, which matches nothing. A proxy might drop an empty header.
                let tags = Vec::from_iter(etags.iter().map(Etag::to_string)).join("\", \"");
                (request.header(IF_MATCH, format!("\"{tags}\"")), Repeat::Harmful)
            }
        };
        self.run(repeat, request.json(thread), reply::no_content).await
    }

    pub async fn delete_comment(&self, doc: &DocId, id: &CommentId) -> Result<()> {
        let request = self.call_doc(Method::DELETE, doc, &["comments", id.as_str()]);
        self.run(Repeat::Harmless, request, reply::no_content).await
    }

    /// Whether the audit log shows a thread of `doc` being overwritten or deleted, at `since` or later.
    #[doc(hidden)]
    pub async fn has_changed_comments(&self, doc: &DocId, since: Timestamp) -> Result<bool> {
        for action in [Action::CommentReplace, Action::CommentDelete] {
            let request = (self.call(Method::GET, &["audit"]))
                .query(&[("doc", doc.as_str()), ("refused", "false"), ("limit", "1")])
                .query(&[("action", action.to_string()), ("since", since.to_string())]);
            let rows: Page<IgnoredAny, String> = self.fetch(request).await?;
            if !rows.items.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
