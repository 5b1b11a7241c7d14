//! What a replica takes, and each step of work on it.

use annals_model::{Entry, FormatName, Json, Limit, Patches, Replica, format::memory::Extent};

use crate::{Result, fair::memory::extent};

/// Patches up to here, such as a keystroke's, are not worth counting.
const TINY_BYTES: usize = 1 << 10;
/// What a node adds to a replica's weight. One that begins a list takes as much again.
const NODE_WEIGHT: usize = 256;

pub(crate) struct Replaying {
    format: FormatName,
    /// Those of the snapshot, and those that patches have added since.
    lists: usize,
}

impl Replaying {
    /// Also returns the peak while `snapshot` is read into a replica.
    pub async fn opening(format: &FormatName, snapshot: &Json) -> Result<(Self, usize)> {
        let extent = extent::of_state(format, snapshot).await?;
        let peak = extent::rates(format).opening.of_state(extent);
        Ok((Self { format: format.clone(), lists: extent.lists }, peak))
    }

    /// A replica between steps.
    pub fn kept(&self, replica: &Replica) -> usize {
        let open =
            || replica.weight() + replica.size() / 4 + NODE_WEIGHT * self.lists.min(nodes(replica));
        replica.compact_weight().unwrap_or_else(open)
    }

    /// Taking a snapshot.
    pub fn writing(&self, replica: &Replica) -> usize {
        let extent = Extent { bytes: replica.size(), nodes: nodes(replica), ..Extent::default() };
        // A compact state is opened for it.
        let opening = replica.compact_weight().map_or(0, |_| replica.weight());
        opening + extent::rates(&self.format).writing.of_state(extent)
    }

    /// Reading `state` into a second replica.
    pub async fn opening_another(&self, state: &Json) -> Result<usize> {
        super::opening(&self.format, state).await
    }

    /// What the patches of `entries` hold, unless they are too few to count.
    pub async fn count(&self, entries: &[Entry]) -> Result<Option<Extent>> {
        let texts = || entries.iter().map(|entry| entry.patches.as_str());
        let is_tiny = texts().map(str::len).sum::<usize>() <= TINY_BYTES;
        let may_copy = |text: &str| text.contains("copy") || text.contains("\\u");
        if is_tiny && !(extent::rates(&self.format).has_copies && texts().any(may_copy)) {
            return Ok(None);
        }
        let log: Vec<Patches> = entries.iter().map(|entry| entry.patches.clone()).collect();
        extent::of_patches(&self.format, log).await.map(Some)
    }

    /// Applying `patches`, and writing the state out afterwards.
    pub fn applying(&mut self, replica: &Replica, patches: Extent) -> usize {
        let rates = extent::rates(&self.format);
        self.lists = self.lists.saturating_add(patches.lists);
        // Copies share their memory until they are written out.
        let times = (1 << patches.copies.min(30)) - 1;
        let copied = (replica.size() + patches.bytes).saturating_mul(times);
        let bytes = copied.min(Limit::StateBytes.max() as usize);
        rates.opening.of_state(patches)
            + self.writing(replica)
            + rates.writing.of(Extent { bytes, ..Extent::default() })
    }
}

fn nodes(replica: &Replica) -> usize {
    replica.weight().saturating_sub(replica.size()) / NODE_WEIGHT
}
