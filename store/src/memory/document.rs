//! One document in memory. A call that fails has changed nothing.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Bound,
    sync::Arc,
};

use annals_model::{
    Budget, DocInfo, Entry, Json, NamedVersion, Seq, Slice, Snapshot, Timestamp, Uid,
};

use super::{threads::Threads, versions::Versions};
use crate::{
    Error, Result,
    storage::{
        Entries, Named, NewDoc, OnExisting, Origin, Range, check_append, check_named_version,
        check_snapshot,
    },
};

pub(super) struct Document {
    info: DocInfo,
    /// The entries of `(earliest_seq, head_seq]`.
    log: VecDeque<Entry>,
    /// The time of the last entry that was pruned.
    floor_time: Option<Timestamp>,
    moment: Moment,
}

/// What can change in place. A reader shares it; the next write then copies the index, not the data.
#[derive(Clone)]
pub(super) struct Moment {
    snapshots: Arc<BTreeMap<Seq, Arc<Json>>>,
    pub threads: Arc<Threads>,
    pub versions: Arc<Versions>,
}

impl Moment {
    /// The greatest snapshot at or before `seq`, or the floor's for a seq below it.
    pub fn snapshot_at(&self, seq: Seq) -> Snapshot {
        let found = self.snapshots.range(..=seq).next_back().or(self.snapshots.first_key_value());
        to_snapshot(found.expect("the floor has a snapshot"))
    }

    pub fn snapshot_after(&self, seq: Seq) -> Option<Snapshot> {
        self.snapshots.range((Bound::Excluded(seq), Bound::Unbounded)).next().map(to_snapshot)
    }
}

fn to_snapshot((&seq, state): (&Seq, &Arc<Json>)) -> Snapshot {
    Snapshot { seq, state: Json::clone(state) }
}

impl Document {
    pub fn new(doc: NewDoc) -> Self {
        let info = doc.to_info();
        let snapshots = Arc::new([(doc.snapshot.seq, Arc::new(doc.snapshot.state))].into());
        let (threads, versions) = Default::default();
        Self {
            info,
            log: VecDeque::new(),
            floor_time: None,
            moment: Moment { snapshots, threads, versions },
        }
    }

    pub fn info(&self) -> &DocInfo {
        &self.info
    }

    /// For a new document with no entries yet.
    pub fn set_start_time(&mut self, time: Timestamp) {
        (self.floor_time, self.info.updated_at) = (Some(time), time);
    }

    pub fn floor_time(&self) -> Option<Timestamp> {
        self.floor_time
    }

    pub fn moment(&self) -> &Moment {
        &self.moment
    }

    pub fn threads(&self) -> &Threads {
        &self.moment.threads
    }

    pub fn threads_mut(&mut self) -> &mut Threads {
        Arc::make_mut(&mut self.moment.threads)
    }

    pub fn versions(&self) -> &Versions {
        &self.moment.versions
    }

    pub fn versions_mut(&mut self) -> &mut Versions {
        Arc::make_mut(&mut self.moment.versions)
    }

    pub fn save_version(
        &mut self,
        uid: Uid,
        version: NamedVersion,
        origin: Origin,
    ) -> Result<Named> {
        check_named_version(&self.info, uid, version.seq, origin)?;
        Ok(self.versions_mut().save(version))
    }

    pub fn append(&mut self, uid: Option<Uid>, entries: Vec<Entry>) -> Result<()> {
        self.info = check_append(&self.info, uid, &entries)?;
        self.log.extend(entries);
        Ok(())
    }

    pub fn save_snapshot(
        &mut self,
        uid: Option<Uid>,
        Snapshot { seq, state }: Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        check_snapshot(&self.info, uid, seq)?;
        match self.moment.snapshots.get(&seq) {
            Some(stored) if **stored == state => {}
            Some(_) if existing == OnExisting::Refuse => return Err(Error::SnapshotExists),
            _ => drop(Arc::make_mut(&mut self.moment.snapshots).insert(seq, Arc::new(state))),
        }
        Ok(())
    }

    pub fn history(&self, range: Range, budget: Budget) -> Result<Slice> {
        let (from, to) = range.resolve(&self.info)?;
        let snapshot = self.moment.snapshot_at(from);
        let Entries { doc, entries, more } = self.entries(Range::new(snapshot.seq, to), budget)?;
        Ok(Slice { doc, snapshot, entries, more })
    }

    pub fn entries(&self, range: Range, budget: Budget) -> Result<Entries> {
        let (after, to) = range.resolve(&self.info)?;
        let (entries, more) = budget.take(self.log.range(self.index(after)..self.index(to)));
        Ok(Entries { doc: self.info.clone(), entries, more })
    }

    /// Returns the floor afterwards.
    pub fn prune(&mut self, keep: u64) -> Seq {
        let snapshots = &self.moment.snapshots;
        let surplus = (snapshots.len() as u64).saturating_sub(keep) as usize;
        if keep > 0
            && surplus > 0
            && let Some(&floor) = snapshots.keys().nth(surplus)
        {
            self.moment.snapshots =
                Arc::new(Arc::make_mut(&mut self.moment.snapshots).split_off(&floor));
            let last = self.log.drain(..self.index(floor)).next_back();
            self.floor_time = last.map(|entry| entry.created_at);
            self.log.shrink_to(2 * self.log.len());
            self.info.earliest_seq = floor;
        }
        self.info.earliest_seq
    }

    /// Where the entry after `seq` is in the log.
    fn index(&self, seq: Seq) -> usize {
        seq.since(self.info.earliest_seq) as usize
    }
}
