//! Comment threads.

use annals_model::{CommentId, DocId, Etag, Json, Thread};
use futures_util::TryStreamExt;
use reqwest::{Method, StatusCode, header::IF_MATCH};

use crate::{Client, Result, client::pages, reply};

impl Client {
    /// Every thread as it was saved, by `createdAt`, then id. An unknown document has none.
    pub async fn list_comments(&self, doc: &DocId) -> Result<Vec<Json>> {
        pages(|| self.call_doc(Method::GET, doc, &["comments"])).try_concat().await
    }

    /// One thread. If the document lacks it, the error's code is `not_found`.
    pub async fn comment(&self, doc: &DocId, id: &CommentId) -> Result<Thread> {
        let json = reply::json(self.call_doc(Method::GET, doc, &["comments", id.as_str()])).await?;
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
        let mut request = self.call_doc(Method::PUT, doc, &["comments", thread.id().as_str()]);
        if let Some(etag) = if_match {
            request = request.header(IF_MATCH, format!("\"{etag}\""));
        }
        reply::no_content(request.json(thread)).await
    }

    pub async fn delete_comment(&self, doc: &DocId, id: &CommentId) -> Result<()> {
        reply::no_content(self.call_doc(Method::DELETE, doc, &["comments", id.as_str()])).await
    }
}
