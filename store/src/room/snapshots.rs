//! Taking the snapshots that new entries make due, and storing snapshots.

use std::sync::Arc;

use annals_model::{DocInfo, Entry, Replayer, Replica, Seq, Snapshot};

use super::{Cadence, Policy, Version, VersionSource, work};
use crate::{
    CollabStorage, Error, Result,
    storage::{
        OnExisting, check_snapshot, check_uid,
        linked::{self, LinkedInfo, Position},
    },
};

/// How much one append holds in snapshots at a time. A single larger one is held all the same.
const HELD_BYTES: usize = if cfg!(test) { 1 << 20 } else { 32 << 20 };

/// The snapshots taken while entries are applied, to be stored once those are durable.
pub(super) struct Due {
    policy: Policy,
    /// As it will be once they are stored.
    cadence: Cadence,
    snapshots: Vec<Snapshot>,
    bytes: usize,
    /// More were due than may be held. Replaying from the last one finds the rest.
    has_more: bool,
}

impl Due {
    pub fn new(policy: Policy, cadence: Cadence) -> Self {
        Self { policy, cadence, snapshots: Vec::new(), bytes: 0, has_more: false }
    }

    pub fn has_snapshots(&self) -> bool {
        !self.snapshots.is_empty()
    }

    /// About how many bytes [`Due::apply`] handles for all of `entries`.
    pub fn cost(&self, entries: &[Entry], state_size: usize) -> usize {
        let snapshots = self.count(entries, state_size).saturating_mul(state_size);
        snapshots.saturating_add(work::cost_of_applying(entries, state_size))
    }

    /// About how many bytes of snapshots it holds after all of `entries`.
    pub fn held(&self, entries: &[Entry], state_size: usize) -> usize {
        let size = state_size + entries.iter().map(Entry::size).sum::<usize>();
        self.count(entries, state_size).saturating_mul(size).min(HELD_BYTES + size)
    }

    fn count(&self, entries: &[Entry], state_size: usize) -> usize {
        let (mut cadence, mut count) = (self.cadence, 0);
        for entry in entries {
            cadence.record(entry);
            if cadence.is_due(self.policy, state_size) {
                (cadence, count) = (Cadence::after(entry.seq), count + 1);
            }
        }
        count
    }

    /// Applies a new entry, and takes a snapshot if one is due. After an error, drop the replica.
    pub fn apply(&mut self, replica: &mut Replica, entry: &Entry) -> Result<()> {
        if !self.cadence.apply(self.policy, replica, entry)? {
            return Ok(());
        }
        if self.bytes >= HELD_BYTES {
            self.has_more = true;
            return Ok(());
        }
        let state =
            replica.snapshot().map_err(|refusal| Error::refused_patch(entry.seq, refusal))?;
        self.bytes += state.size();
        self.snapshots.push(Snapshot { seq: entry.seq, state });
        self.cadence = Cadence::after(entry.seq);
        Ok(())
    }

    /// Stores every snapshot that `entries` made due, prunes, and notes the new floor in `seen`.
    pub async fn store(
        mut self,
        storage: &dyn CollabStorage,
        seen: &mut LinkedInfo,
        replayer: Replayer,
        entries: &Arc<[Entry]>,
    ) -> Result<Cadence> {
        let (policy, basis, doc) = (self.policy, seen.head(), &mut seen.doc);
        loop {
            for snapshot in &self.snapshots {
                match linked::save_snapshot(storage, doc, basis, snapshot, OnExisting::Refuse).await
                {
                    // Someone else was quicker, with this snapshot or with a later one.
                    Ok(()) | Err(Error::SnapshotExists | Error::HistoryPruned { .. }) => {}
                    // Left due, it would be taken again on every append that still fits.
                    Err(Error::QuotaExceeded(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            let Some(last) = self.snapshots.pop() else { return Ok(self.cadence) };
            doc.earliest_seq = retain(storage, doc, policy).await;
            if !self.has_more {
                return Ok(self.cadence);
            }
            self = Self::new(policy, Cadence::after(last.seq));
            let mut version = Version::open(replayer, last).await?;
            version.make_room_for(entries, self.held(entries, version.replica.size())).await?;
            let Version { seq, mut replica, .. } = version;
            let entries = entries.clone();
            let take_more = move || {
                for entry in entries.iter().skip_while(|entry| entry.seq <= seq) {
                    self.apply(&mut replica, entry)?;
                    if self.has_more {
                        break;
                    }
                }
                Ok::<_, Error>(self)
            };
            self = work::compute(HELD_BYTES, take_more).await??;
        }
    }
}

/// Stores a snapshot that a client made of `doc`. With a replayer, it must be the replayed state.
///
/// `basis` is a position at or after the snapshot, in the history that the snapshot is of.
pub(crate) async fn save_snapshot(
    storage: &dyn CollabStorage,
    policy: Policy,
    doc: &DocInfo,
    replayer: Option<Replayer>,
    basis: Position,
    mut snapshot: Snapshot,
    existing: OnExisting,
) -> Result<()> {
    check_snapshot(doc, None, snapshot.seq)?;
    if let Some(replayer) = replayer {
        let source = VersionSource::fetch(storage, &doc.id, Some(snapshot.seq)).await?;
        check_uid(source.doc(), Some(doc.uid))?;
        snapshot = check_content(source.replay(storage, replayer).await?, snapshot).await?;
    }
    match linked::save_snapshot(storage, doc, basis, &snapshot, existing).await {
        // Both are the replayed state, so they differ only in how they are spelt.
        Err(Error::SnapshotExists) if replayer.is_some() => {}
        saved => saved?,
    }
    retain(storage, doc, policy).await;
    Ok(())
}

async fn check_content(version: Version, snapshot: Snapshot) -> Result<Snapshot> {
    match version.matches(snapshot.state.clone()).await?.1 {
        Ok(true) => Ok(snapshot),
        Ok(false) => Err(Error::InvalidSnapshot(format!(
            "the snapshot is not what the entries up to seq {} produce; read that state and compare",
            snapshot.seq
        ))),
        Err(refusal) => Err(Error::refused_snapshot(refusal)),
    }
}

/// Prunes as the policy says, and returns the floor. The next snapshot makes up for a failure.
async fn retain(storage: &dyn CollabStorage, doc: &DocInfo, policy: Policy) -> Seq {
    let floor = storage.retain(&doc.id, policy.keep_snapshots).await.unwrap_or_else(|error| {
        tracing::warn!(uid = %doc.uid, error = %error.for_log(), "pruning failed; the next snapshot tries again");
        None
    });
    floor.unwrap_or(doc.earliest_seq)
}
