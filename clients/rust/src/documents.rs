//! Creating, extending, listing and deleting documents.

use annals_model::{
    DocId, FormatName, Json, Seq, Snapshot, Submission, Timestamp, Uid, chain::Hash,
};
use annals_store::storage::OnExisting;
use futures_util::Stream;
use reqwest::{Method, StatusCode};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Client, Error, Problem, Result, client::pages, reply, retry::Repeat};

/// The document that has the id after [`Client::create_doc`].
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Created {
    pub id: DocId,
    pub uid: Uid,
    pub format: FormatName,
    pub head_seq: Seq,
    pub earliest_seq: Seq,
    /// False if it was there before, also from an attempt of this call whose reply was lost.
    #[serde(skip)]
    pub is_new: bool,
}

/// A document in a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Listed {
    pub id: DocId,
    pub format: FormatName,
    pub head_seq: Seq,
    pub earliest_seq: Seq,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
}

/// One document's share of a batch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Append {
    pub doc_id: DocId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<Uid>,
    pub entries: Vec<Submission>,
}

#[derive(Serialize)]
struct SnapshotBody<'a> {
    snapshot: &'a Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<&'a FormatName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replace: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Hash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<Uid>,
}

#[derive(Serialize)]
struct AppendBody<'a> {
    entries: &'a [Submission],
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Hash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    uid: Option<Uid>,
}

#[derive(Serialize)]
struct BatchBody<'a> {
    appends: &'a [Append],
}

/// How [`Client::append_after_link`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Appended {
    pub head_seq: Seq,
    /// The hash chain's link at the last of the entries, if the server keeps a chain.
    pub link: Option<Hash>,
}

#[derive(Deserialize)]
struct BatchReply {
    results: Vec<Outcome>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    head_seq: Option<Seq>,
    error: Option<Json>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pruned {
    earliest_seq: Seq,
}

impl Client {
    /// Changes nothing if the id is taken. With no `format`, the tenant's default applies.
    pub async fn create_doc(
        &self,
        doc: &DocId,
        format: Option<&FormatName>,
        snapshot: &Json,
    ) -> Result<Created> {
        let (created, is_new) = self.put_doc(doc, format, snapshot).await?;
        Ok(Created { is_new, ..created })
    }

    pub(crate) async fn put_doc<T: DeserializeOwned>(
        &self,
        doc: &DocId,
        format: Option<&FormatName>,
        snapshot: &Json,
    ) -> Result<(T, bool)> {
        let body = SnapshotBody { snapshot, format, replace: None, link: None, uid: None };
        let request = self.call_doc(Method::PUT, doc, &[]).json(&body);
        self.run(Repeat::Harmless, request, reply::created).await
    }

    /// Stores all of `entries` or none, and returns the head once they are durable.
    ///
    /// Entries that have a `seq` are safe to send again. With a `uid`, a later document that has
    /// the same id is not written to.
    pub async fn append(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        entries: &[Submission],
    ) -> Result<Seq> {
        Ok(self.append_after_link(doc, uid, None, entries).await?.head_seq)
    }

    /// As [`append`](Self::append), only to the history that has `link` before the first entry.
    /// Another is `history_diverged`.
    pub async fn append_after_link(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        link: Option<Hash>,
        entries: &[Submission],
    ) -> Result<Appended> {
        let request = self.call_doc(Method::POST, doc, &["entries"]);
        let request = request.json(&AppendBody { entries, link, uid });
        self.run(Repeat::of(entries), request, reply::json).await
    }

    /// Each append's head or refusal, in order. One refusal spares the rest.
    pub async fn append_batch(&self, appends: &[Append]) -> Result<Vec<Result<Seq>>> {
        let request = self.call(Method::POST, &["batch"]).json(&BatchBody { appends });
        let repeat = Repeat::of(appends.iter().flat_map(|append| &append.entries));
        let BatchReply { results } = self.run(repeat, request, reply::json).await?;
        let results: Vec<_> = results.into_iter().map_while(Outcome::into_result).collect();
        if results.len() != appends.len() {
            return Err(reply::unexpected(StatusCode::OK, "it lacks one result for each append"));
        }
        Ok(results)
    }

    /// Replacing a different snapshot at that seq needs the `prune` scope.
    pub async fn save_snapshot(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
    ) -> Result<()> {
        self.put_snapshot(doc, uid, None, snapshot, OnExisting::Replace).await
    }

    pub(crate) async fn put_snapshot(
        &self,
        doc: &DocId,
        uid: Option<Uid>,
        link: Option<Hash>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        let replace = (existing == OnExisting::Refuse).then_some(false);
        let request = self.call_doc(Method::PUT, doc, &["snapshots", &snapshot.seq.to_string()]);
        let body = SnapshotBody { snapshot: &snapshot.state, format: None, replace, link, uid };
        self.run(Repeat::Harmless, request.json(&body), reply::no_content).await
    }

    /// Drops the history before the last `keep_snapshots` snapshots, and returns the oldest
    /// version left: 0 for an unknown document.
    pub async fn prune(&self, doc: &DocId, keep_snapshots: u64) -> Result<Seq> {
        let body = serde_json::json!({ "keepSnapshots": keep_snapshots.min(Seq::MAX.get()) });
        let request = self.call_doc(Method::POST, doc, &["prune"]).json(&body);
        Ok(self.fetch::<Pruned>(request).await?.earliest_seq)
    }

    /// Erases the document, and returns the receipt if the server gives one.
    pub async fn delete_doc(&self, doc: &DocId) -> Result<Option<Json>> {
        // A second attempt would lose the receipt, or erase a new document with the same id.
        let request = self.call_doc(Method::DELETE, doc, &[]);
        let response = self.run(Repeat::Harmful, request, reply::send).await?;
        match response.status() {
            StatusCode::NO_CONTENT => Ok(None),
            _ => reply::body(response).await.map(Some),
        }
    }

    /// Every document whose id starts with `prefix`, a page at a time.
    pub fn list_docs(&self, prefix: &str) -> impl Stream<Item = Result<Vec<Listed>>> {
        pages(self, move || self.call(Method::GET, &["docs"]).query(&[("prefix", prefix)]))
    }
}

impl Outcome {
    fn into_result(self) -> Option<Result<Seq>> {
        let Some(error) = self.error else { return self.head_seq.map(Ok) };
        let problem = Problem::parse(error.as_str().as_bytes(), None)?;
        Some(Err(Error::Refused(problem.into())))
    }
}
