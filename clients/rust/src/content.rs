//! What an application shows of a history, and the tokens with which its pages read that.

use annals_model::{
    DocId, Page, Seq,
    render::ContentRequest,
    search::{SearchPage, SearchRequest},
    timeline::TimelineItem,
};
use annals_store::{IssuedToken, NewToken};
use reqwest::Method;

use crate::{Client, Error, Result, error::found, reply, retry::Repeat};

impl Client {
    /// A short-lived token for a browser. It ends with this client's key.
    pub async fn create_token(&self, token: &NewToken) -> Result<IssuedToken> {
        self.fetch(self.call(Method::POST, &["tokens"]).json(token)).await
    }

    /// A page of the versions that make themselves, newest first. `cursor` is the `next` of the page
    /// before. `None` if there is no such document.
    pub async fn timeline(
        &self,
        doc: &DocId,
        cursor: Option<&str>,
    ) -> Result<Option<Page<TimelineItem, String>>> {
        let request = self.call_doc(Method::GET, doc, &["timeline"]).query(&[("cursor", cursor)]);
        found(self.fetch(request).await)
    }

    /// One page of a search. Put its `next` in the request's `cursor` until that is `None`.
    pub async fn search(&self, request: &SearchRequest) -> Result<SearchPage> {
        self.fetch(self.call(Method::POST, &["search"]).json(request)).await
    }

    /// A version's seq and its content. `None` if there is no such document.
    pub async fn content(
        &self,
        doc: &DocId,
        request: &ContentRequest,
    ) -> Result<Option<(Seq, String)>> {
        let read = async |request| {
            let response = reply::send(request).await?;
            let seq = reply::header(&response, "Annals-Seq").and_then(|seq| seq.parse().ok());
            let seq =
                seq.ok_or_else(|| reply::unexpected(response.status(), "it names no version"))?;
            Ok((seq, response.text().await.map_err(Error::transport)?))
        };
        let request = self.call_doc(Method::GET, doc, &["content"]).query(request);
        found(self.run(Repeat::Harmless, request, read).await)
    }
}
