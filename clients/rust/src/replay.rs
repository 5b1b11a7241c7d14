//! What the server works out by replay: versions, who wrote them, and restores.

use annals_model::{At, Author, Blame, Diff, DocId, Restore, Seq, State, Uid, UserId, VersionRef};
use futures_util::TryStreamExt;
use reqwest::{Method, RequestBuilder};

use crate::{Client, Problem, Result, client::pages, documents::Appended, error::found};

/// How often a restore that names no head is sent anew because someone else wrote first.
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
        let mut races = 0;
        if request.if_head.is_none() {
            (races, request.if_head) = (MOST_RACES, Some(self.head_for_restore(doc).await?));
        }
        loop {
            let call = self.call_doc(Method::POST, doc, &["restore"]).json(&request);
            let error = match self.fetch::<Appended>(call).await {
                Ok(appended) => return Ok(appended.head_seq),
                Err(error) => error,
            };
            let may_race = races > 0 && error.code() == Some("seq_conflict");
            match error.problem().and_then(Problem::head_seq).filter(|_| may_race) {
                Some(head) => (races, request.if_head) = (races - 1, Some(head)),
                None => return Err(error),
            }
        }
    }

    /// A key that may not read gets a seq that no head is, and learns the head from the conflict.
    async fn head_for_restore(&self, doc: &DocId) -> Result<Seq> {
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
