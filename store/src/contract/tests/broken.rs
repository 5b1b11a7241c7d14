//! A storage with one chosen fault. Its optional methods are the defaults, which tests those too.

use annals_model::{
    Budget, CommentId, DocId, DocInfo, Entry, NamedVersion, Page, PageRequest, Patches, Seq, Slice,
    Snapshot, Thread, ThreadKey, Uid, VersionInfo, VersionName,
};
use async_trait::async_trait;
use tokio::task::yield_now;

use super::fault::Fault::{self, *};
use crate::{
    CollabStorage, Error, MemoryStorage, Result,
    contract::sample::{new_doc, snapshot},
    storage::{
        Created, Gathered, IfMatch, Named, NewDoc, OnExisting, Origin, Range, Stage, Staging,
        check_append, check_named_version,
    },
};

pub struct Broken {
    sound: MemoryStorage,
    fault: Option<Fault>,
}

impl Broken {
    pub fn new(fault: Option<Fault>) -> Self {
        Self { sound: MemoryStorage::new(), fault }
    }

    async fn doc(&self, id: &DocId) -> Result<DocInfo> {
        self.sound.info(id).await?.ok_or(Error::DocNotFound)
    }

    async fn append_singly(&self, id: &DocId, entries: &[Entry]) -> Result<()> {
        for entry in entries {
            self.sound.append(id, None, std::slice::from_ref(entry)).await?;
            yield_now().await;
        }
        Ok(())
    }

    fn garble(&self, mut entry: Entry) -> Entry {
        match self.fault {
            Some(DropsUser) => entry.user_id = None,
            Some(RoundsTimes) => {
                entry.created_at = entry.created_at.plus_millis(-entry.created_at.millis() % 1000);
            }
            Some(NarrowSeqs) => entry.seq = Seq::from(entry.seq.get() as u32),
            Some(ReparsesPatches) => {
                if let Ok(parsed) =
                    serde_json::from_str::<Vec<serde_json::Value>>(entry.patches.as_str())
                {
                    entry.patches = Patches::of(&parsed).unwrap();
                }
            }
            _ => {}
        }
        entry
    }
}

#[async_trait]
impl CollabStorage for Broken {
    async fn init(&self) -> Result<()> {
        Ok(())
    }

    async fn close(&self) -> Result<()> {
        Ok(())
    }

    async fn load(&self, id: &DocId, budget: Budget) -> Result<Option<Slice>> {
        let from = if self.fault == Some(LoadsFirstSnapshot) { None } else { Some(Seq::MAX) };
        match (self.fault, self.history(id, Range { from, to: None }, budget).await?) {
            (Some(PanicsOnUnknown), None) => panic!("no such row"),
            (_, slice) => Ok(slice),
        }
    }

    async fn create_doc(&self, mut doc: NewDoc) -> Result<Created> {
        match self.fault {
            Some(CreateOverwrites) => self.sound.delete_doc(&doc.id).await?,
            Some(FoldsIds) => doc.id = doc.id.as_str().to_lowercase().parse()?,
            Some(RacyCreate) if self.doc(&doc.id).await.is_err() => {
                yield_now().await;
                self.sound.delete_doc(&doc.id).await?;
            }
            _ => {}
        }
        self.sound.create_doc(doc).await
    }

    async fn append(&self, id: &DocId, uid: Option<Uid>, entries: &[Entry]) -> Result<()> {
        match self.fault {
            Some(AppendCreates) => drop(self.sound.create_doc(new_doc(id, snapshot(0))).await?),
            Some(IgnoresUid) => return self.sound.append(id, None, entries).await,
            Some(StoresHalfABatch) => return self.append_singly(id, entries).await,
            Some(Renumbers) => {
                let head = self.doc(id).await?.head_seq;
                let next = |(n, entry): (u64, &Entry)| Entry { seq: head.plus(n), ..entry.clone() };
                let entries = Vec::from_iter((1..).zip(entries).map(next));
                return self.sound.append(id, uid, &entries).await;
            }
            Some(BatchShowsEarly) => {
                check_append(&self.doc(id).await?, uid, entries)?;
                return self.append_singly(id, entries).await;
            }
            Some(RacyAppend) => {
                check_append(&self.doc(id).await?, uid, entries)?;
                yield_now().await;
            }
            Some(AppendRevives) => {
                self.doc(id).await?;
                yield_now().await;
                self.sound.create_doc(new_doc(id, snapshot(0))).await?;
            }
            _ => {}
        }
        match (self.fault, self.sound.append(id, uid, entries).await) {
            (Some(SwallowsConflicts | RacyAppend), Err(Error::SeqConflict { .. })) => Ok(()),
            (_, appended) => appended,
        }
    }

    async fn save_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        let existing = match self.fault {
            Some(NeverReplaces) => OnExisting::Refuse,
            Some(AlwaysReplaces) => OnExisting::Replace,
            Some(RacySnapshot) => {
                let stored =
                    self.sound.history(id, Range::since(snapshot.seq), Budget::NONE).await?;
                yield_now().await;
                let is_taken = stored.is_some_and(|slice| slice.snapshot.seq == snapshot.seq);
                if is_taken { existing } else { OnExisting::Replace }
            }
            _ => existing,
        };
        self.sound.save_snapshot(id, uid, snapshot, existing).await
    }

    async fn history(&self, id: &DocId, range: Range, budget: Budget) -> Result<Option<Slice>> {
        let (mut range, mut budget) = (range, budget);
        let Ok(doc) = self.doc(id).await else { return Ok(None) };
        match self.fault {
            Some(MissesSnapshotAtFrom) => range.from = range.from.map(|from| from.minus(1)),
            Some(IgnoresByteBudget) => budget.bytes = usize::MAX,
            Some(HidesTheFloor) => {
                let raise = |end: Option<Seq>| end.map(|seq| seq.max(doc.earliest_seq));
                range = Range { from: raise(range.from), to: raise(range.to) };
            }
            _ => {}
        }
        let Some(mut slice) = self.sound.history(id, range, budget).await? else { return Ok(None) };
        if self.fault == Some(TornHistory) {
            yield_now().await;
            let floor = self.doc(id).await?.earliest_seq;
            slice.entries.retain(|entry| entry.seq > floor);
        }
        slice.entries = slice.entries.into_iter().map(|entry| self.garble(entry)).collect();
        Ok(Some(slice))
    }

    async fn prune(&self, id: &DocId, keep: u64) -> Result<Option<Seq>> {
        let keep = match self.fault {
            Some(PrunesTooMuch) if keep > 1 => keep - 1,
            Some(PrunesOnZero) => keep.max(1),
            _ => keep,
        };
        if self.fault == Some(PruneDropsVersions) {
            let versions = self.sound.list_versions(id, PageRequest::after(None)).await?;
            for version in versions.into_iter().flat_map(|page| page.items) {
                self.sound.delete_version(id, &version.name).await?;
            }
        }
        self.sound.prune(id, keep).await
    }

    async fn list_comments(
        &self,
        id: &DocId,
        mut page: PageRequest<ThreadKey>,
    ) -> Result<Page<Thread, ThreadKey>> {
        page.after.take_if(|_| self.fault == Some(IgnoresCursor));
        let mut page = self.sound.list_comments(id, page).await?;
        if self.fault == Some(SortsThreadsById) {
            page.items.sort_by(|a, b| a.id().cmp(b.id()));
        }
        if self.fault == Some(DeleteKeepsThreads) && self.doc(id).await.is_ok() {
            let left = self.sound.list_comments(&leftovers(id), PageRequest::after(None)).await?;
            page.items.extend(left.items);
        }
        Ok(page)
    }

    async fn save_comment(&self, id: &DocId, thread: &Thread, condition: &IfMatch) -> Result<()> {
        match self.fault {
            Some(IgnoresIfMatch) => {}
            Some(RacyIfMatch) => {
                condition.check(self.sound.comment(id, thread.id()).await?.as_ref())?;
                yield_now().await;
            }
            _ => return self.sound.save_comment(id, thread, condition).await,
        }
        self.sound.save_comment(id, thread, &IfMatch::Always).await
    }

    async fn delete_comment(&self, id: &DocId, comment: &CommentId) -> Result<()> {
        self.sound.delete_comment(id, comment).await
    }

    async fn delete_doc(&self, id: &DocId) -> Result<()> {
        if self.fault == Some(DeleteKeepsThreads) {
            self.sound.create_doc(new_doc(&leftovers(id), snapshot(0))).await?;
            for thread in self.sound.list_comments(id, PageRequest::after(None)).await?.items {
                self.sound.save_comment(&leftovers(id), &thread, &IfMatch::Always).await?;
            }
        }
        self.sound.delete_doc(id).await
    }

    async fn list_docs(
        &self,
        prefix: &str,
        page: PageRequest<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        match self.fault {
            Some(PrefixIsAPattern) => {
                self.sound.list_docs(prefix.trim_end_matches('%'), page).await
            }
            _ => Err(Error::Unsupported("listing documents")),
        }
    }

    async fn save_version(
        &self,
        id: &DocId,
        uid: Uid,
        version: NamedVersion,
        origin: Origin,
    ) -> Result<Named> {
        let (mut uid, mut origin) = (uid, origin);
        match self.fault {
            Some(NamesPrunedHistory) => origin = Origin::Archive,
            Some(NamesTheSuccessor) => uid = self.doc(id).await?.uid,
            Some(NeverMovesAName) => {
                if let Some(stored) = self.sound.named_version(id, &version.name).await? {
                    return Ok(Named { version: stored.info(), is_new: false });
                }
            }
            Some(RacyVersion) => {
                check_named_version(&self.doc(id).await?, uid, version.seq, origin)?;
                yield_now().await;
                origin = Origin::Archive;
            }
            _ => {}
        }
        self.sound.save_version(id, uid, version, origin).await
    }

    async fn named_version(&self, id: &DocId, name: &VersionName) -> Result<Option<NamedVersion>> {
        self.sound.named_version(id, name).await
    }

    async fn list_versions(
        &self,
        id: &DocId,
        mut page: PageRequest<VersionName>,
    ) -> Result<Option<Page<VersionInfo, VersionName>>> {
        page.after.take_if(|_| self.fault == Some(IgnoresVersionCursor));
        self.sound.list_versions(id, page).await
    }

    async fn delete_version(&self, id: &DocId, name: &VersionName) -> Result<()> {
        self.sound.delete_version(id, name).await
    }

    async fn stage<'a>(&'a self, mut stage: Stage) -> Result<Box<dyn Staging + 'a>> {
        if let (Some(StagingCreatesAtOnce), Stage::New(new)) = (self.fault, &stage) {
            stage = Stage::Extend(self.sound.create_doc(new.clone()).await?.doc);
        }
        Ok(Box::new(Gathered::new(self, stage)))
    }
}

/// Where the threads of an erased document linger.
fn leftovers(id: &DocId) -> DocId {
    format!("left:{id}").parse().unwrap()
}
