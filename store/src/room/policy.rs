//! How often snapshots are taken and how many are kept.

use std::num::NonZeroU64;

use annals_model::{Entry, Limit, Replica, Seq};

use crate::{Error, Result};

const MIB: usize = 1 << 20;
/// A tail of this size gets a snapshot, however few its entries.
const LONGEST_TAIL_BYTES: usize = 16 * MIB;

/// The settings `SNAPSHOT_EVERY` and `RETENTION_SNAPSHOTS`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Policy {
    pub snapshot_every: NonZeroU64,
    /// Prunes to this many after each stored snapshot. `None` keeps the history forever.
    pub keep_snapshots: Option<NonZeroU64>,
}

impl Default for Policy {
    fn default() -> Self {
        Self { snapshot_every: const { NonZeroU64::new(200).unwrap() }, keep_snapshots: None }
    }
}

/// Measures a log's tail, the entries since its latest snapshot, to tell when the next is due.
///
/// [`record`](Self::record) each entry, and start again with [`after`](Self::after) at a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cadence {
    snapshot: Seq,
    head: Seq,
    tail_bytes: usize,
}

impl Cadence {
    /// A log that ends with a snapshot at `seq`.
    pub const fn after(seq: Seq) -> Self {
        Self { snapshot: seq, head: seq, tail_bytes: 0 }
    }

    pub fn record(&mut self, entry: &Entry) {
        self.head = entry.seq;
        self.tail_bytes = self.tail_bytes.saturating_add(entry.size());
    }

    /// Whether a state of `state_size` bytes is due a snapshot at the last recorded entry.
    ///
    /// One is due at each multiple of `snapshot_every`, and stays due until it is taken. A state
    /// over 1 MiB waits for one multiple per MiB, so that snapshots cost no more per entry.
    pub fn is_due(&self, policy: Policy, state_size: usize) -> bool {
        let every = policy.snapshot_every.get();
        let multiples = (self.head.get() / every).saturating_sub(self.snapshot.get() / every);
        multiples >= state_size.div_ceil(MIB).max(1) as u64 || self.tail_bytes >= LONGEST_TAIL_BYTES
    }

    /// Applies a new entry and counts it. Returns whether a snapshot is due after it. After an
    /// error, drop the replica.
    pub fn apply(&mut self, policy: Policy, replica: &mut Replica, entry: &Entry) -> Result<bool> {
        replica
            .apply(&entry.patches)
            .map_err(|refusal| Error::refused_patch(entry.seq, refusal))?;
        Limit::StateBytes.check(replica.size())?;
        self.record(entry);
        Ok(self.is_due(policy, replica.size()))
    }
}
