//! The `CollabStorage` contract on PostgreSQL.

mod chain;
mod comments;
mod snapshots;
mod versions;

use std::num::NonZeroU64;

use annals_model::{
    Author, Budget, CommentId, DocId, DocInfo, Entry, HoldId, NamedVersion, Page, PageRequest, Seq,
    Slice, Snapshot, TenantId, Thread, ThreadKey, Uid, VersionInfo, VersionName, archive::Seal,
    chain::Hash, governance::Principal, signature::Signed,
};
use async_trait::async_trait;
use uuid::Uuid;

use super::{
    Database, hints,
    keys::Presumed,
    log::{Reader, Staged},
    transaction::Mode,
};
use crate::{
    CollabStorage, Error, Result, Secret,
    storage::{
        Act, Created, DocReader, Entries, IfMatch, Named, NewDoc, OnExisting, Origin, Pulse, Range,
        Stage, Staging, Watch,
        linked::{Chain, LinkedAppend, Position},
    },
    world,
};

/// The tenant of a program that uses the storage without the service.
const LIBRARY_TENANT: TenantId = TenantId(Uuid::from_u128(1));

/// One tenant's data in PostgreSQL. It can name no other tenant's.
///
/// Its interface is [`new`](Self::new) and [`CollabStorage`]. Its other methods are for the Annals
/// server, and may change in any release.
#[derive(Clone)]
pub struct PostgresStorage {
    pub(super) database: Database,
    pub(super) tenant: TenantId,
    pub(super) principal: Principal,
    /// Set where the key was only remembered to be valid.
    pub(super) presumed: Option<Presumed>,
    /// Whether `init` and `close` are this handle's to do.
    owns_database: bool,
}

impl PostgresStorage {
    /// A storage of its own, as the tenant `library`. Call it within a Tokio runtime; it connects
    /// in `init`.
    pub fn new(url: &str, secret: Secret) -> Result<Self> {
        let database = Database::unprepared(url, &secret)?;
        Ok(Self { owns_database: true, ..Self::bound(database, LIBRARY_TENANT) })
    }

    pub fn tenant_id(&self) -> TenantId {
        self.tenant
    }

    /// The same storage, with `principal` as the actor of what it audits.
    pub fn acting_as(self, principal: Principal) -> Self {
        Self { principal, ..self }
    }

    pub(super) fn bound(database: Database, tenant: TenantId) -> Self {
        Self {
            database,
            tenant,
            principal: Principal::System,
            presumed: None,
            owns_database: false,
        }
    }
}

#[async_trait]
impl CollabStorage for PostgresStorage {
    async fn init(&self) -> Result<()> {
        if !self.owns_database {
            return Ok(());
        }
        self.database.prepare().await?;
        let mut tx = self.begin(Mode::Write).await?;
        match tx.insert_tenant(&"library".parse()?).await {
            Ok(()) => tx.commit().await,
            Err(Error::AlreadyExists(_)) => self.begin(Mode::Read).await?.require_tenant().await,
            Err(error) => Err(error),
        }
    }

    async fn close(&self) -> Result<()> {
        if self.owns_database {
            self.database.close().await;
        }
        Ok(())
    }

    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>> {
        self.history(id, Range::since(Seq::MAX), budget).await
    }

    async fn create_doc(&self, new: NewDoc) -> Result<Created> {
        let mut tx = self.begin(Mode::Write).await?;
        // The document that took the id can be erased between the two statements.
        loop {
            if let Some(row) = tx.find_doc(&new.id).await? {
                tx.commit().await?;
                return Ok(Created { doc: row.doc, is_new: false });
            }
            if let Some(row) = tx.insert_doc(&new).await? {
                tx.commit_if_admitted().await?;
                return Ok(Created { doc: row.doc, is_new: true });
            }
        }
    }

    async fn append(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()> {
        let append = LinkedAppend {
            uid,
            link: None,
            epoch: None,
            entries,
            restores: None,
            received: world::now(),
        };
        self.append_entries(id, append).await.map(drop)
    }

    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        let basis = Position { seq: snapshot.seq, link: None };
        self.write_snapshot(id, uid, basis, snapshot, existing).await
    }

    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>> {
        Ok(self.slice(id, range, budget).await?.map(|(slice, _)| slice))
    }

    async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>> {
        self.prune_to(id, keep_snapshots).await
    }

    async fn retain(&self, id: &DocId, default: Option<NonZeroU64>) -> Result<Option<Seq>> {
        self.retain_snapshots(id, default).await
    }

    async fn list_comments(
        &self,
        id: &DocId,
        page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>> {
        let mut tx = self.begin(Mode::Read).await?;
        let Some(row) = tx.find_doc(id).await? else { return Ok(Page::empty()) };
        let threads = tx.comments(&row, page).await?;
        tx.commit().await?;
        Ok(threads)
    }

    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()> {
        self.write_comment(id, thread, condition, None).await
    }

    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()> {
        self.delete_comment_if(id, comment, &IfMatch::Always).await
    }

    async fn delete_doc(&self, id: &DocId) -> Result<()> {
        self.erase_document(id, None).await.map(drop)
    }

    async fn erased_among(&self, ids: &[DocId]) -> Result<Vec<DocId>> {
        self.erased_ids(ids).await
    }

    async fn list_held(
        &self,
        hold: HoldId,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        self.held_docs(hold, page).await
    }

    async fn list_docs(
        &self,
        prefix: &str,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        let mut tx = self.begin(Mode::Read).await?;
        let docs = tx.list_docs(prefix, page).await?;
        tx.commit().await?;
        Ok(docs)
    }

    async fn save_version(
        &self,
        id: &DocId,
        uid: Uid,
        version: NamedVersion,
        origin: Origin,
    ) -> Result<Named> {
        let basis = Position { seq: version.seq, link: None };
        self.write_version(id, uid, basis, version, origin).await
    }

    async fn named_version(&self, id: &DocId, name: &VersionName) -> Result<Option<NamedVersion>> {
        let mut tx = self.begin(Mode::Read).await?;
        let Some(row) = tx.find_doc(id).await? else { return Ok(None) };
        let version = tx.named_version(&row, name).await?;
        tx.commit().await?;
        Ok(version)
    }

    async fn list_versions(
        &self,
        id: &DocId,
        page: PageRequest<VersionName>,
    ) -> Result<Option<Page<VersionInfo, VersionName>>> {
        let mut tx = self.begin(Mode::Read).await?;
        let Some(row) = tx.find_doc(id).await? else { return Ok(None) };
        let versions = tx.versions(&row, page).await?;
        tx.commit().await?;
        Ok(Some(versions))
    }

    async fn delete_version(&self, id: &DocId, name: &VersionName) -> Result<()> {
        self.remove_version(id, name).await
    }

    async fn info(&self, id: &DocId) -> Result<Option<DocInfo>> {
        Ok(self.doc_row(id).await?.map(|row| row.doc))
    }

    async fn entries(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Entries>> {
        let mut tx = self.begin(Mode::Read).await?;
        let Some(row) = tx.find_doc(id).await? else { return Ok(None) };
        let (after, to) = range.resolve(&row.doc)?;
        let entries = tx.entries(&row, after, to, budget).await?;
        tx.commit().await?;
        let more = (entries.len() as u64) < to.since(after);
        Ok(Some(Entries { doc: row.doc, entries, more }))
    }

    async fn comment(&self, id: &DocId, comment: &CommentId) -> Result<Option<Thread>> {
        let mut tx = self.begin(Mode::Read).await?;
        let Some(row) = tx.find_doc(id).await? else { return Ok(None) };
        let thread = tx.comment(&row, comment).await?;
        tx.commit().await?;
        Ok(thread)
    }

    async fn authors(
        &self,
        id: &DocId,
        page: PageRequest<Seq>,
    ) -> Result<Option<Page<Author, Seq>>> {
        self.tallied_authors(id, page).await
    }

    async fn witness(&self, act: Act<'_>) -> Result<()> {
        self.audit_act(act).await
    }

    fn watch(&self, id: &DocId) -> Watch {
        self.database.hints().watch(hints::topic(self.tenant, id))
    }

    async fn pulse(&self, id: &DocId) -> Result<Option<Pulse>> {
        Ok((self.doc_row(id).await?)
            .map(|row| Pulse { doc: row.doc, comment_revision: Some(row.comment_revision as u64) }))
    }

    async fn reader<'a>(&'a self, id: &DocId) -> Result<Option<Box<dyn DocReader + 'a>>> {
        let mut tx = self.begin_long(Mode::Read).await?;
        Ok(tx.find_doc(id).await?.map(|row| Box::new(Reader { tx, row }) as _))
    }

    async fn sign_export(&self, sha256: Hash) -> Result<Option<Signed<Seal>>> {
        Ok(Some(
            self.database.current_keyring().await?.sign(Seal { sha256, tenant_id: self.tenant }),
        ))
    }

    fn chain(&self) -> Option<&dyn Chain> {
        Some(self)
    }

    async fn stage<'a>(&'a self, stage: Stage) -> Result<Box<dyn Staging + 'a>> {
        let tx = self.begin_long(Mode::Write).await?;
        Ok(Box::new(Staged::begin(tx, stage).await?))
    }
}
