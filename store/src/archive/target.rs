//! Where one document of an import is written: in batches, to a staging that opens on demand.

use std::collections::BTreeMap;

use annals_model::{Entry, Json, NamedVersion, Seq, Snapshot, Thread, Timestamp};

use super::at_line;
use crate::{
    CollabStorage, Error, Result,
    fair::memory::{self, cost},
    storage::{Stage, Staging},
};

const BATCH_ENTRIES: usize = 4096;
const BATCH_BYTES: usize = 8 << 20;
/// What holding an item costs beside its content.
const ITEM_BYTES: usize = 128;

/// What has been checked and is yet to be written.
#[derive(Default)]
pub(super) struct Batch {
    entries: Vec<Entry>,
    snapshots: BTreeMap<Seq, Json>,
    /// Each with its line.
    threads: Vec<(u64, Thread)>,
    versions: Vec<(u64, NamedVersion)>,
    bytes: usize,
}

impl Batch {
    pub fn add_entry(&mut self, entry: Entry) {
        self.bytes += entry.size() + ITEM_BYTES;
        self.entries.push(entry);
    }

    pub fn add_snapshot(&mut self, Snapshot { seq, state }: Snapshot) {
        self.bytes += state.size() + ITEM_BYTES;
        self.snapshots.insert(seq, state);
    }

    pub fn add_thread(&mut self, line: u64, thread: Thread) {
        self.bytes += thread.json().size() + ITEM_BYTES;
        self.threads.push((line, thread));
    }

    pub fn add_version(&mut self, line: u64, version: NamedVersion) {
        self.bytes += version.state.size() + ITEM_BYTES;
        self.versions.push((line, version));
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() >= BATCH_ENTRIES || self.bytes >= BATCH_BYTES
    }
}

/// What became of one document of an import.
#[derive(PartialEq, Eq)]
pub(super) enum Outcome {
    Stored,
    Unchanged,
    /// Its id was erased during the import, so nothing is stored.
    Erased,
}

/// An open staging may hold the storage's connection, so this hands out one or the other.
pub(super) struct Target<'a> {
    storage: &'a dyn CollabStorage,
    staging: Option<Box<dyn Staging + 'a>>,
    is_new: bool,
    has_changed: bool,
    /// The time of the first version, until a new document's staging has it.
    start_time: Option<Timestamp>,
}

impl<'a> Target<'a> {
    pub fn new(
        storage: &'a dyn CollabStorage,
        is_new: bool,
        start_time: Option<Timestamp>,
    ) -> Self {
        Self { storage, staging: None, is_new, has_changed: is_new, start_time }
    }

    /// The storage, to look up what a document already has. `None` once writing has begun.
    pub fn stored(&self) -> Option<&'a dyn CollabStorage> {
        (!self.is_new && self.staging.is_none()).then_some(self.storage)
    }

    /// Writes `batch`, first opening `stage` if nothing is open.
    pub async fn write(
        &mut self,
        stage: impl FnOnce() -> Stage,
        batch: Batch,
    ) -> Result<&mut (dyn Staging + 'a)> {
        memory::need(cost::storing(batch.bytes)).await?;
        let staging = match self.staging.take() {
            Some(staging) => staging,
            None => self.storage.stage(stage()).await?,
        };
        let staging = self.staging.insert(staging);
        if let Some(time) = self.start_time.take().filter(|_| self.is_new) {
            staging.set_start_time(time);
        }
        self.has_changed |= !batch.entries.is_empty() || !batch.snapshots.is_empty();
        if !batch.entries.is_empty() {
            staging.append(batch.entries).await?;
        }
        if !batch.snapshots.is_empty() {
            let snapshots = batch.snapshots.into_iter().map(|(seq, state)| Snapshot { seq, state });
            staging.add_snapshots(snapshots.collect()).await?;
        }
        for (line, thread) in batch.threads {
            let is_added = staging.add_comment(thread).await?;
            self.has_changed |= is_added;
            if !is_added && self.is_new {
                let twice = "an earlier comment of this document has the same id; keep only one";
                return Err(at_line(line)(Error::invalid(twice)));
            }
        }
        for (line, version) in batch.versions {
            let is_added = staging.add_version(version).await.map_err(at_line(line))?;
            self.has_changed |= is_added;
            if !is_added && self.is_new {
                let twice = "an earlier version of this document has the same name; keep only one";
                return Err(at_line(line)(Error::invalid(twice)));
            }
        }
        Ok(staging.as_mut())
    }

    /// Writes the last batch of an import that `began` then, and makes everything visible.
    pub async fn commit(
        mut self,
        stage: impl FnOnce() -> Stage,
        batch: Batch,
        began: Timestamp,
    ) -> Result<Outcome> {
        if self.is_new || batch.bytes > 0 {
            self.write(stage, batch).await?;
        }
        let Some(staging) = self.staging.filter(|_| self.has_changed) else {
            return Ok(Outcome::Unchanged);
        };
        let is_stored = staging.commit_unless_erased(began).await?;
        Ok(if is_stored { Outcome::Stored } else { Outcome::Erased })
    }
}
