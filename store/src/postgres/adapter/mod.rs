//! The `CollabStorage` contract on PostgreSQL.

mod acts;
mod append;
mod chain;
pub mod comment_writes;
mod snapshot_writes;
mod staging;
mod version_writes;

use std::num::NonZeroU64;

use annals_model::{
    Author, Budget, CommentId, DocId, DocInfo, Entry, HoldId, NamedVersion, Page, PageRequest, Seq,
    Slice, Snapshot, TenantId, Thread, ThreadKey, Uid, VersionInfo, VersionName, archive::Seal,
    chain::Hash, signature::Signed,
};
use async_trait::async_trait;
use uuid::Uuid;

use self::staging::StagedImport;
use super::db::TenantDb;
use crate::{
    CollabStorage, Error, Result, Secret,
    postgres::{
        access::{tenants, upgrade},
        db::{Database, Mode, keyring, meters, poller, tenant_row},
        governance::{erasure, holds, retention},
        log::{
            authors, comments, create, documents, reader::TxReader, replay_cache, segments, slice,
            versions,
        },
    },
    storage::{
        Act, Created, DocReader, Entries, IfMatch, Named, NewDoc, OnExisting, Origin, Pulse, Range,
        Stage, Staging, Watch,
        linked::{Chain, LinkedAppend, Position},
        replay_cache::CachedReplay,
    },
    world,
};

/// The tenant of a program that uses the storage without the service.
const LIBRARY_TENANT: TenantId = TenantId(Uuid::from_u128(1));

/// One tenant's data in PostgreSQL. It can name no other tenant's.
#[derive(Clone)]
pub struct PostgresStorage {
    db: TenantDb,
    /// Whether `init` and `close` are this handle's to do.
    owns_database: bool,
}

impl PostgresStorage {
    /// A storage of its own, as the tenant `library`. Call it within a Tokio runtime; it connects
    /// in `init`.
    pub fn new(url: &str, secret: Secret) -> Result<Self> {
        let db = Database::unprepared(url, &secret)?.tenant(LIBRARY_TENANT);
        Ok(Self { db, owns_database: true })
    }

    #[doc(hidden)]
    pub fn db(&self) -> &TenantDb {
        &self.db
    }
}

#[doc(hidden)]
impl From<TenantDb> for PostgresStorage {
    fn from(db: TenantDb) -> Self {
        Self { db, owns_database: false }
    }
}

#[async_trait]
impl CollabStorage for PostgresStorage {
    async fn init(&self) -> Result<()> {
        if !self.owns_database {
            return Ok(());
        }
        self.db.database.prepare().await?;
        upgrade::finish(&self.db.database).await?;
        let mut tx = self.db.begin(Mode::Write).await?;
        match tenants::insert(&mut tx, &"library".parse()?).await {
            Ok(()) => tx.commit().await,
            Err(Error::AlreadyExists(_)) => {
                tenant_row::require(&mut self.db.begin(Mode::Read).await?).await
            }
            Err(error) => Err(error),
        }
    }

    async fn close(&self) -> Result<()> {
        if self.owns_database {
            self.db.database.close().await;
        }
        Ok(())
    }

    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>> {
        self.history(id, Range::since(Seq::MAX), budget).await
    }

    async fn create_doc(&self, new: NewDoc) -> Result<Created> {
        if let Some(doc) = create::in_one_call(&self.db, &new).await? {
            return Ok(Created { doc, is_new: true });
        }
        let mut tx = self.db.begin(Mode::Write).await?;
        // The document that took the id can be erased between the two statements.
        loop {
            if let Some(row) = documents::find(&mut tx, &new.id).await? {
                tx.commit().await?;
                return Ok(Created { doc: row.doc, is_new: false });
            }
            if let Some(row) = documents::insert(&mut tx, &new).await? {
                meters::commit_if_admitted(tx).await?;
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
        append::append(&self.db, id, append).await.map(drop)
    }

    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        let basis = Position { seq: snapshot.seq, link: None };
        snapshot_writes::save(&self.db, id, uid, basis, snapshot, existing).await
    }

    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>> {
        Ok(slice::read(&self.db, id, range, budget).await?.map(|(slice, _)| slice))
    }

    async fn prune(&self, id: &DocId, keep_snapshots: u64) -> Result<Option<Seq>> {
        retention::prune_to(&self.db, id, keep_snapshots).await
    }

    async fn retain(&self, id: &DocId, default: Option<NonZeroU64>) -> Result<Option<Seq>> {
        retention::retain_snapshots(&self.db, id, default).await
    }

    async fn list_comments(
        &self,
        id: &DocId,
        page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>> {
        let mut tx = self.db.begin(Mode::Read).await?;
        let Some(row) = documents::find(&mut tx, id).await? else { return Ok(Page::empty()) };
        let threads = comments::page(&mut tx, &row, page).await?;
        tx.commit().await?;
        Ok(threads)
    }

    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()> {
        comment_writes::save(&self.db, id, thread, condition, None).await
    }

    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()> {
        comment_writes::delete(&self.db, id, comment, &IfMatch::Always).await
    }

    fn keeps_agents_and_meta(&self) -> bool {
        true
    }

    async fn delete_doc(&self, id: &DocId) -> Result<()> {
        erasure::erase_document(&self.db, id, None).await.map(drop)
    }

    async fn erased_among(&self, ids: &[DocId]) -> Result<Vec<DocId>> {
        erasure::erased_ids(&self.db, ids).await
    }

    async fn list_held(
        &self,
        hold: HoldId,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        holds::documents(&self.db, hold, page).await
    }

    async fn list_docs(
        &self,
        prefix: &str,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        let mut tx = self.db.begin(Mode::Read).await?;
        let docs = documents::list(&mut tx, prefix, page).await?;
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
        version_writes::save(&self.db, id, uid, basis, version, origin).await
    }

    async fn named_version(&self, id: &DocId, name: &VersionName) -> Result<Option<NamedVersion>> {
        let mut tx = self.db.begin(Mode::Read).await?;
        let Some(row) = documents::find(&mut tx, id).await? else { return Ok(None) };
        let version = versions::find(&mut tx, &row, name).await?;
        tx.commit().await?;
        Ok(version)
    }

    async fn list_versions(
        &self,
        id: &DocId,
        page: PageRequest<VersionName>,
    ) -> Result<Option<Page<VersionInfo, VersionName>>> {
        let mut tx = self.db.begin(Mode::Read).await?;
        let Some(row) = documents::find(&mut tx, id).await? else { return Ok(None) };
        let versions = versions::list(&mut tx, &row, page).await?;
        tx.commit().await?;
        Ok(Some(versions))
    }

    async fn delete_version(&self, id: &DocId, name: &VersionName) -> Result<()> {
        version_writes::delete(&self.db, id, name).await
    }

    async fn info(&self, id: &DocId) -> Result<Option<DocInfo>> {
        Ok(slice::document_row(&self.db, id).await?.map(|row| row.doc))
    }

    async fn entries(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Entries>> {
        let mut tx = self.db.begin(Mode::Read).await?;
        let Some(row) = documents::find(&mut tx, id).await? else { return Ok(None) };
        let (after, to) = range.resolve(&row.doc)?;
        let entries = segments::entries(&mut tx, &row, after, to, budget).await?;
        tx.commit().await?;
        let more = (entries.len() as u64) < to.since(after);
        Ok(Some(Entries { doc: row.doc, entries, more }))
    }

    async fn comment(&self, id: &DocId, comment: &CommentId) -> Result<Option<Thread>> {
        comment_writes::find(&self.db, id, comment).await
    }

    async fn authors(
        &self,
        id: &DocId,
        page: PageRequest<Seq>,
    ) -> Result<Option<Page<Author, Seq>>> {
        authors::list(&self.db, id, page).await
    }

    async fn witness(&self, act: Act<'_>) -> Result<()> {
        acts::record(&self.db, act).await
    }

    async fn cache(&self, replay: CachedReplay) -> Result<()> {
        replay_cache::put(&self.db, replay).await
    }

    fn watch(&self, id: &DocId) -> Watch {
        poller::watch(&self.db, id)
    }

    async fn pulse(&self, id: &DocId) -> Result<Option<Pulse>> {
        Ok((slice::document_row(&self.db, id).await?)
            .map(|row| Pulse { doc: row.doc, comment_revision: Some(row.comment_revision as u64) }))
    }

    async fn reader<'a>(&'a self, id: &DocId) -> Result<Option<Box<dyn DocReader + 'a>>> {
        Ok(TxReader::open(&self.db, id).await?.map(|reader| Box::new(reader) as _))
    }

    async fn sign_export(&self, sha256: Hash) -> Result<Option<Signed<Seal>>> {
        Ok(Some(
            keyring::current(&self.db.database)
                .await?
                .sign(Seal { sha256, tenant_id: self.db.tenant }),
        ))
    }

    fn chain(&self) -> Option<&dyn Chain> {
        Some(self)
    }

    async fn stage<'a>(&'a self, stage: Stage) -> Result<Box<dyn Staging + 'a>> {
        let tx = self.db.begin_long(Mode::Write).await?;
        Ok(Box::new(StagedImport::begin(tx, stage).await?))
    }
}
