//! The `CollabStorage` trait, over HTTP.

mod chain;
mod failure;
mod lists;
mod log;

use std::time::Duration;

use annals_model::{
    Author, Budget, CommentId, DocId, DocInfo, Entry, NamedVersion, Page, PageRequest, Seq, Slice,
    Snapshot, Thread, ThreadKey, Uid, VersionInfo, VersionName,
};
use annals_store::{
    CollabStorage, Error, Result, async_trait,
    storage::{
        Created, Entries, IfMatch, Named, NewDoc, OnExisting, Origin, Range, Stage, Staging, Watch,
        linked::{Chain, LinkedAppend, Position},
    },
};
use reqwest::Method;
use serde::de::IgnoredAny;

use self::log::Read;
use crate::{Client, error::found};

/// Each poll is a request, which counts against the tenant's quota.
const POLL: Duration = Duration::from_secs(1);

/// One tenant of an Annals server as a [`CollabStorage`], with the client's retries and timeouts.
///
/// The server is more than a store of bytes, so some calls differ from an adapter's:
///
/// - Its clock dates documents, entries and named versions. The caller's times are not sent.
/// - It knows only the built-in formats, checks what is written to them, and takes snapshots.
/// - It works out the state of a named version. The caller's is not sent.
/// - An entry whose author is erased is `Invalid`.
/// - A document that starts above seq 0, and `stage`, are `Unsupported`. [`Client::import`] does
///   both, and keeps times.
/// - A `reader` holds no moment open: a step fails if its data was pruned or erased meanwhile.
#[derive(Clone, Debug)]
pub struct HttpStorage {
    client: Client,
}

impl HttpStorage {
    pub fn new(client: Client) -> Self {
        Self { client }
    }

    /// For what the trait has no method for, such as blame and events.
    pub fn client(&self) -> &Client {
        &self.client
    }

    fn read<'a>(&'a self, id: &'a DocId, budget: Budget) -> Read<'a> {
        Read { client: &self.client, id, budget }
    }
}

#[async_trait]
impl CollabStorage for HttpStorage {
    /// Checks that Annals answers at the URL and knows the key, whatever its scopes.
    async fn init(&self) -> Result<()> {
        let request = self.client.call(Method::GET, &["docs", "-", "entries"]);
        let request = request.query(&[("after", Seq::MAX)]);
        match self.client.fetch::<IgnoredAny>(request).await {
            Err(error) if error.code() == Some("forbidden") => Ok(()),
            answer => Ok(found(answer).map(drop)?),
        }
    }

    async fn close(&self) -> Result<()> {
        Ok(())
    }

    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>> {
        self.read(id, budget).load().await
    }

    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>> {
        self.read(id, budget).history(range).await
    }

    async fn entries(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Entries>> {
        Ok(self.read(id, budget).entries(range, None).await?.map(|run| run.page))
    }

    /// The entries past the end are none, so this fetches no content.
    async fn info(&self, id: &DocId) -> Result<Option<DocInfo>> {
        Ok(self.entries(id, Range::since(Seq::MAX), Budget::NONE).await?.map(|run| run.doc))
    }

    async fn create_doc(&self, doc: NewDoc) -> Result<Created> {
        let NewDoc { id, format, snapshot, .. } = doc;
        if snapshot.seq != Seq::ZERO {
            return Err(Error::Unsupported("starting above seq 0, except by `Client::import`"));
        }
        let (doc, is_new) = self.client.put_doc(&id, Some(&format), &snapshot.state).await?;
        Ok(Created { doc, is_new })
    }

    async fn append(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()> {
        let append = LinkedAppend {
            uid,
            link: None,
            epoch: None,
            entries,
            restores: None,
            received: annals_store::world::now(),
        };
        self.linked_append(id, append).await.map(drop)
    }

    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        let basis = Position { seq: snapshot.seq, link: None };
        self.save_linked_snapshot(id, uid, basis, snapshot, existing).await
    }

    async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>> {
        match self.client.prune(id, keep_snapshots).await? {
            // That is also the answer for an unknown document.
            Seq::ZERO => Ok(self.info(id).await?.map(|doc| doc.earliest_seq)),
            floor => Ok(Some(floor)),
        }
    }

    async fn list_comments(
        &self,
        id: &DocId,
        page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>> {
        Ok(lists::threads(&self.client, id, page).await?)
    }

    async fn comment(&self, id: &DocId, comment: &CommentId) -> Result<Option<Thread>> {
        Ok(optional(self.client.comment(id, comment).await)?)
    }

    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()> {
        Ok(self.client.put_comment(id, thread, condition).await?)
    }

    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()> {
        Ok(self.client.delete_comment(id, comment).await?)
    }

    fn keeps_agents_and_meta(&self) -> bool {
        true
    }

    async fn delete_doc(&self, id: &DocId) -> Result<()> {
        Ok(self.client.delete_doc(id).await.map(drop)?)
    }

    async fn list_docs(
        &self,
        prefix: &str,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        let request = self.client.call(Method::GET, &["docs"]).query(&[("prefix", prefix)]);
        Ok(lists::page(&self.client, request, page, |doc: &DocInfo| doc.id.clone()).await?)
    }

    async fn authors(
        &self,
        id: &DocId,
        page: PageRequest<Seq>,
    ) -> Result<Option<Page<Author, Seq>>> {
        let request = self.client.call_doc(Method::GET, id, &["authors"]);
        Ok(found(lists::page(&self.client, request, page, |it: &Author| it.first_seq).await)?)
    }

    async fn save_version(
        &self,
        id: &DocId,
        uid: Uid,
        version: NamedVersion,
        _origin: Origin,
    ) -> Result<Named> {
        Ok(self
            .client
            .put_version(id, Some(uid), &version.name, version.seq, version.user_id.as_ref())
            .await?)
    }

    async fn named_version(&self, id: &DocId, name: &VersionName) -> Result<Option<NamedVersion>> {
        Ok(optional(self.client.named_version(id, name).await)?.flatten())
    }

    async fn list_versions(
        &self,
        id: &DocId,
        page: PageRequest<VersionName>,
    ) -> Result<Option<Page<VersionInfo, VersionName>>> {
        let request = self.client.call_doc(Method::GET, id, &["versions"]);
        let name = |version: &VersionInfo| version.name.clone();
        Ok(found(lists::page(&self.client, request, page, name).await)?)
    }

    async fn delete_version(&self, id: &DocId, name: &VersionName) -> Result<()> {
        Ok(self.client.delete_version(id, name).await?)
    }

    fn chain(&self) -> Option<&dyn Chain> {
        Some(self)
    }

    fn watch(&self, _id: &DocId) -> Watch {
        Watch::polling(POLL)
    }

    /// The default would date every imported entry now.
    async fn stage<'a>(&'a self, _stage: Stage) -> Result<Box<dyn Staging + 'a>> {
        Err(Error::Unsupported("importing, except by `Client::import`"))
    }
}

/// `None` where Annals says that a document lacks the part that was asked for, or is unknown.
fn optional<T>(part: crate::Result<T>) -> crate::Result<Option<T>> {
    match part {
        Err(error) if error.code() == Some("not_found") => Ok(None),
        other => found(other),
    }
}
