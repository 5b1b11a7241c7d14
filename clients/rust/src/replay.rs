//! What the server works out by replay: versions, who wrote them, and restores.

use annals_model::{At, Author, Blame, Diff, DocId, Seq, State, Uid, UserId};
use futures_util::TryStreamExt;
use reqwest::{Method, RequestBuilder};
use serde::Serialize;

use crate::{
    Client, Result, client::pages, documents::Appended, error::found, reply, retry::Repeat,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Restore<'a> {
    seq: Seq,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_id: Option<&'a UserId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<Uid>,
}

impl Client {
    /// `None` if there is no such document. A version that it lacks is an error.
    pub async fn state(&self, doc: &DocId, at: At) -> Result<Option<State>> {
        found(self.fetch(self.call_at(doc, "state", at)).await)
    }

    /// Who wrote each part of a version. `None` if there is no such document.
    pub async fn blame(&self, doc: &DocId, at: At) -> Result<Option<Blame>> {
        found(self.fetch(self.call_at(doc, "blame", at)).await)
    }

    /// `from` defaults to the earliest version that is kept, and `to` to the head.
    pub async fn diff(
        &self,
        doc: &DocId,
        from: Option<Seq>,
        to: Option<Seq>,
    ) -> Result<Option<Diff>> {
        let request = self.call_doc(Method::GET, doc, &["diff"]);
        found(self.fetch(request.query(&[("from", from), ("to", to)])).await)
    }

    /// Everyone who made a kept entry, in the order of their first ones.
    pub async fn authors(&self, doc: &DocId) -> Result<Option<Vec<Author>>> {
        found(pages(self, || self.call_doc(Method::GET, doc, &["authors"])).try_concat().await)
    }

    /// Appends one entry by `user_id` that brings the version `seq` back, and returns the head.
    pub async fn restore(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        seq: Seq,
        user_id: Option<&UserId>,
    ) -> Result<Seq> {
        let request = self.call_doc(Method::POST, doc, &["restore"]);
        let request = request.json(&Restore { seq, user_id, uid });
        let appended: Appended = self.run(Repeat::Harmful, request, reply::json).await?;
        Ok(appended.head_seq)
    }

    fn call_at(&self, doc: &DocId, route: &str, at: At) -> RequestBuilder {
        let request = self.call_doc(Method::GET, doc, &[route]);
        match at {
            At::Head => request,
            At::Seq(seq) => request.query(&[("seq", seq)]),
            At::Time(time) => request.query(&[("time", time)]),
        }
    }
}
