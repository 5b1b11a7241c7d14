//! What the server works out by replay: versions, who wrote them, restores and reverts.

use annals_model::{
    At, Author, Blame, Diff, DocId, Restore, Revert, Reverted, Seq, State, Uid, UserId, VersionRef,
};
use futures_util::TryStreamExt;
use reqwest::{Method, RequestBuilder};
use serde::de::DeserializeOwned;

use crate::{Client, Problem, Result, client::pages, documents::Appended, error::found};

/// How often a write that names no head is sent anew because someone else wrote first.
const MOST_RACES: usize = 20;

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
        self.diff_versions(doc, from.map(VersionRef::Seq), to.map(VersionRef::Seq)).await
    }

    /// As [`Client::diff`], where either end may be a named version, even a pruned one.
    pub async fn diff_versions(
        &self,
        doc: &DocId,
        from: Option<VersionRef>,
        to: Option<VersionRef>,
    ) -> Result<Option<Diff>> {
        let mut request = self.call_doc(Method::GET, doc, &["diff"]);
        for (field, end) in [("from", from), ("to", to)] {
            request = match end {
                Some(VersionRef::Seq(seq)) => request.query(&[(field, seq)]),
                Some(VersionRef::Named(name)) => {
                    request.query(&[(format!("{field}Version"), name)])
                }
                None => request,
            };
        }
        found(self.fetch(request).await)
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
        let mut request = Restore::of(seq);
        (request.uid, request.user_id) = (uid, user_id.cloned());
        self.restore_with(doc, request).await
    }

    /// As [`Client::restore`], with all that a request can ask for.
    ///
    /// It is carried out once at most, however often it is retried, because it always names a head.
    /// Without `if_head` that is the present one, and edits that others make first are undone too.
    pub async fn restore_with(&self, doc: &DocId, mut request: Restore) -> Result<Seq> {
        let appended = self.write_at_head::<Appended>(doc, request.if_head, |head| {
            request.if_head = Some(head);
            self.call_doc(Method::POST, doc, &["restore"]).json(&request)
        });
        Ok(appended.await?.head_seq)
    }

    /// Appends one entry that undoes those that match, and keeps all others. Like a restore, it is
    /// carried out once at most.
    pub async fn revert(&self, doc: &DocId, request: Revert) -> Result<Reverted> {
        let call = |if_head| {
            self.call_doc(Method::POST, doc, &["revert"])
                .json(&Revert { if_head, ..request.clone() })
        };
        match request.dry_run {
            true => self.fetch(call(request.if_head)).await,
            false => self.write_at_head(doc, request.if_head, |head| call(Some(head))).await,
        }
    }

    /// Makes `call` for the head `wanted`, or else for the present one, whichever that turns out to be.
    async fn write_at_head<T: DeserializeOwned>(
        &self,
        doc: &DocId,
        wanted: Option<Seq>,
        mut call: impl FnMut(Seq) -> RequestBuilder,
    ) -> Result<T> {
        let (mut races, mut head) = match wanted {
            Some(head) => (0, head),
            None => (MOST_RACES, self.present_head(doc).await?),
        };
        loop {
            let error = match self.fetch(call(head)).await {
                Ok(reply) => return Ok(reply),
                Err(error) => error,
            };
            let may_race = races > 0 && error.code() == Some("seq_conflict");
            match error.problem().and_then(Problem::head_seq).filter(|_| may_race) {
                Some(later) => (races, head) = (races - 1, later),
                None => return Err(error),
            }
        }
    }

    /// A key that may not read gets a seq that no head is, and learns the head from the conflict.
    async fn present_head(&self, doc: &DocId) -> Result<Seq> {
        let request = self.call_doc(Method::GET, doc, &["entries"]).query(&[("after", Seq::MAX)]);
        match self.fetch::<Appended>(request).await {
            Err(error) if error.code() == Some("forbidden") => Ok(Seq::MAX),
            read => read.map(|read| read.head_seq),
        }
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
