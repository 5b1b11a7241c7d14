//! Staging that is committed under one lock, so that no reader sees part of it.

use annals_model::{Entry, NamedVersion, Seq, Snapshot, Thread, Timestamp};
use async_trait::async_trait;

use super::{MemoryStorage, document::Document};
use crate::{
    Error, Result,
    storage::{Gathered, OnExisting, Stage, Staging, check_unmoved},
};

pub(super) struct MemoryStaging<'a> {
    gathered: Gathered<'a, MemoryStorage>,
    start_time: Option<Timestamp>,
}

impl<'a> MemoryStaging<'a> {
    pub fn new(storage: &'a MemoryStorage, stage: Stage) -> Self {
        Self { gathered: Gathered::new(storage, stage), start_time: None }
    }
}

#[async_trait]
impl Staging for MemoryStaging<'_> {
    fn set_start_time(&mut self, time: Timestamp) {
        self.start_time = Some(time);
    }

    async fn append(&mut self, entries: Vec<Entry>) -> Result<()> {
        self.gathered.append(entries).await
    }

    async fn add_snapshots(&mut self, snapshots: Vec<Snapshot>) -> Result<()> {
        self.gathered.add_snapshots(snapshots).await
    }

    async fn add_comment(&mut self, thread: Thread) -> Result<bool> {
        self.gathered.add_comment(thread).await
    }

    async fn add_version(&mut self, version: NamedVersion) -> Result<bool> {
        self.gathered.add_version(version).await
    }

    async fn version(&mut self, seq: Seq) -> Result<(Snapshot, Vec<Entry>)> {
        self.gathered.version(seq).await
    }

    async fn commit(self: Box<Self>) -> Result<()> {
        let Gathered { storage, stage, entries, snapshots, threads, versions, .. } = self.gathered;
        let origin = stage.origin();
        let fill = |doc: &mut Document| {
            doc.append(None, entries)?;
            for (seq, state) in snapshots {
                // A snapshot that is there stays, and one below a floor that rose is not needed.
                match doc.save_snapshot(None, Snapshot { seq, state }, OnExisting::Refuse) {
                    Ok(()) | Err(Error::SnapshotExists | Error::HistoryPruned { .. }) => {}
                    Err(error) => return Err(error),
                }
            }
            for (id, thread) in threads {
                if doc.threads().get(&id).is_none() {
                    doc.threads_mut().save(thread);
                }
            }
            for (name, version) in versions {
                if doc.versions().get(&name).is_none() {
                    match doc.save_version(doc.info().uid, version, origin) {
                        Ok(_) | Err(Error::HistoryPruned { .. }) => {}
                        Err(error) => return Err(error),
                    }
                }
            }
            Ok(())
        };
        match stage {
            Stage::New(new) => {
                let mut doc = Document::new(new);
                self.start_time.into_iter().for_each(|time| doc.set_start_time(time));
                fill(&mut doc)?;
                let mut docs = storage.docs_mut();
                if docs.contains_key(&doc.info().id) {
                    return Err(Stage::id_taken());
                }
                docs.insert(doc.info().id.clone(), doc);
                Ok(())
            }
            Stage::Extend(before) => storage
                .write(&before.id, |doc| {
                    check_unmoved(doc.info(), &before).and_then(|()| fill(doc))
                })
                .ok_or(Error::DocNotFound)?,
        }
    }
}
