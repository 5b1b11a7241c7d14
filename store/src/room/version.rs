//! Replaying what is stored into the state at one seq.

use annals_model::{
    Budget, DocId, DocInfo, Entry, InputError, Json, Replayer, Replica, Seq, Slice, Snapshot,
};

use super::{Cadence, work};
use crate::{
    CollabStorage, Error, Result,
    fair::memory::{
        self, Reservation,
        cost::{self, Replaying},
    },
    storage::{DocReader, Range, check_uid, next_entries},
};

/// A document's state after one entry, replayed from storage.
///
/// What is stored was checked on its way in, so whatever does not replay is [`Error::Corrupt`].
pub struct Version {
    pub(super) seq: Seq,
    pub(super) replica: Replica,
    /// The entries replayed since the snapshot.
    pub(super) cadence: Cadence,
    cost: Replaying,
    memory: Reservation,
}

impl Version {
    /// The version that a stored snapshot holds.
    pub async fn open(replayer: Replayer, snapshot: Snapshot) -> Result<Self> {
        let Snapshot { seq, state } = snapshot;
        let (cost, peak) = Replaying::opening(&replayer.name(), &state).await?;
        memory::need(peak).await?;
        let replica = work::compute(state.size(), move || replayer.open(&state)).await?;
        let replica = replica.map_err(|_| {
            Error::Corrupt(format!("the snapshot at seq {seq} is not `{}`", replayer.name()))
        })?;
        let (cadence, memory) = (Cadence::after(seq), Reservation::default());
        Self { seq, replica, cadence, cost, memory }.counted().await
    }

    async fn counted(mut self) -> Result<Self> {
        self.memory.resize(self.cost.kept(&self.replica)).await?;
        Ok(self)
    }

    /// Comes before `entries` are applied, and `snapshots` bytes of snapshots are taken and stored.
    ///
    /// False if that takes too little to count.
    pub(super) async fn make_room_for(
        &mut self,
        entries: &[Entry],
        snapshots: usize,
    ) -> Result<bool> {
        let patches = self.cost.count(entries).await?;
        if patches.is_none() && snapshots == 0 {
            return Ok(false);
        }
        let applying = self.cost.applying(&self.replica, patches.unwrap_or_default());
        memory::need(applying.max(cost::storing(snapshots)) + snapshots).await.map(|()| true)
    }

    /// Hands the version back, and tells whether `state` has its content or is not of its format.
    pub(crate) async fn matches(self, state: Json) -> Result<(Self, Result<bool, InputError>)> {
        let other = self.cost.opening_another(&state).await?;
        memory::need(other + self.cost.writing(&self.replica)).await?;
        work::compute(state.size(), move || {
            let is_same = self.replica.matches(&state);
            (self, is_same)
        })
        .await
    }

    /// The version `seq` of the reader's document, however long the tail before it.
    pub async fn read(reader: &mut dyn DocReader, replayer: Replayer, seq: Seq) -> Result<Self> {
        check_version(reader.doc(), seq)?;
        Self::open(replayer, reader.snapshot_at(seq).await?).await?.read_on(reader, seq).await
    }

    /// Goes on to the later version `seq` of the reader's document.
    pub(crate) async fn read_on(mut self, reader: &mut dyn DocReader, seq: Seq) -> Result<Self> {
        while self.seq < seq {
            let entries = next_entries(reader, self.seq, seq).await?;
            self = self.advance(entries).await?;
        }
        Ok(self)
    }

    /// Applies the stored entries that follow this version.
    pub async fn advance(mut self, entries: Vec<Entry>) -> Result<Self> {
        let may_grow = self.make_room_for(&entries, 0).await?;
        let cost = work::cost_of_applying(&entries, self.replica.size());
        let apply = move || {
            for entry in &entries {
                if entry.seq.since(self.seq) != 1 {
                    return Err(gap_after(self.seq));
                }
                // The format's reason can quote content, and this error is logged.
                let corrupt = |_| Error::Corrupt(format!("entry {} does not apply", entry.seq));
                self.replica.apply(&entry.patches).map_err(corrupt)?;
                self.cadence.record(entry);
                self.seq = entry.seq;
            }
            Ok(self)
        };
        let version = work::compute(cost, apply).await??;
        if may_grow { version.counted().await } else { Ok(version) }
    }

    pub fn seq(&self) -> Seq {
        self.seq
    }

    pub fn replica(&self) -> &Replica {
        &self.replica
    }

    /// Hands the version back with its state.
    #[cfg(feature = "postgres")]
    pub(crate) async fn with_state(self) -> Result<(Self, Json)> {
        memory::need(self.cost.writing(&self.replica)).await?;
        let seq = self.seq;
        let write = move || self.replica.snapshot().map(|state| (self, state));
        let corrupt = |_| Error::Corrupt(format!("the state at seq {seq} has no snapshot"));
        work::blocking(write).await?.map_err(corrupt)
    }

    pub async fn into_snapshot(self) -> Result<Snapshot> {
        let Self { seq, replica, cost, memory: _kept, .. } = self;
        memory::need(cost.writing(&replica)).await?;
        let state = work::compute(replica.size(), move || replica.snapshot()).await?;
        let corrupt = |_| Error::Corrupt(format!("the state at seq {seq} has no snapshot"));
        Ok(Snapshot { seq, state: state.map_err(corrupt)? })
    }
}

/// What one storage call tells of a version. Unless the tail is very long, that is all of it.
pub struct VersionSource {
    seq: Seq,
    slice: Slice,
}

impl VersionSource {
    /// Fetches the version `seq`, or the head.
    pub async fn fetch(storage: &dyn CollabStorage, id: &DocId, seq: Option<Seq>) -> Result<Self> {
        let slice = match seq {
            Some(seq) => storage.history(id, Range::new(seq, seq), Budget::REPLY).await?,
            None => storage.load(id, Budget::REPLY).await?,
        };
        let slice = slice.ok_or(Error::DocNotFound)?;
        let seq = seq.unwrap_or(slice.doc.head_seq);
        check_version(&slice.doc, seq)?;
        Ok(Self { seq, slice })
    }

    pub fn doc(&self) -> &DocInfo {
        &self.slice.doc
    }

    /// The snapshot stored at exactly this version, if there is one.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        Some(&self.slice.snapshot).filter(|snapshot| snapshot.seq == self.seq)
    }

    pub async fn replay(self, storage: &dyn CollabStorage, replayer: Replayer) -> Result<Version> {
        let Self { seq, slice } = self;
        if slice.more {
            let (id, uid) = (slice.doc.id.clone(), slice.doc.uid);
            drop(slice);
            let mut reader = storage.reader(&id).await?.ok_or(Error::DocNotFound)?;
            check_uid(reader.doc(), Some(uid))?;
            return Version::read(reader.as_mut(), replayer, seq).await;
        }
        if slice.last_seq() != seq {
            return Err(gap_after(slice.last_seq()));
        }
        Version::open(replayer, slice.snapshot).await?.advance(slice.entries).await
    }
}

pub(crate) fn check_version(doc: &DocInfo, seq: Seq) -> Result<()> {
    if seq > doc.head_seq {
        return Err(Error::NotFound(format!(
            "there is no version {seq}; the document's head is at seq {}",
            doc.head_seq
        )));
    }
    if seq < doc.earliest_seq {
        return Err(Error::HistoryPruned { earliest: doc.earliest_seq });
    }
    Ok(())
}

pub(crate) fn gap_after(seq: Seq) -> Error {
    Error::Corrupt(format!("the log has a gap after seq {seq}"))
}
