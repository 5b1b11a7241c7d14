//! A node's cache of the documents that are being written.

use std::{
    collections::{BinaryHeap, HashMap},
    sync::Arc,
    time::Duration,
};

use annals_model::{DocId, DocInfo, TenantId};
use moka::{notification::RemovalCause, ops::compute::Op, policy::EvictionPolicy, sync::Cache};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::turns::turns;
use crate::{
    counts::Counts,
    fair::{TenantSemaphore, memory},
    room::{Binding, Sequencer},
};

/// Roughly what a document takes in the cache besides its state.
const SLOT_BYTES: usize = 1024;
/// Room for a state of this size is made at once. The cache would wait until it is next used.
const LARGE_BYTES: usize = 1 << 20;
const MAX_IDLE: Duration = Duration::from_secs(600);

pub(super) type Key = (TenantId, DocId);

/// The open documents of all tenants on this node, and its turns at long replays. Clones share them.
///
/// Evicting one in use is safe: it then has two sequencers for a moment, as it would on two nodes.
#[derive(Clone)]
pub struct Sequencers {
    cache: Cache<Key, Slot>,
    pub(super) turns: Arc<TenantSemaphore>,
    pub(super) appended: Arc<Counts<TenantId>>,
}

#[derive(Clone)]
pub(super) struct Slot {
    pub sequencer: Arc<Mutex<Sequencer>>,
    weight: u32,
}

impl Sequencers {
    /// Keeps the most recently written documents whose states fit in about `max_bytes`.
    pub fn new(max_bytes: u64) -> Self {
        let cache = Cache::builder()
            .max_capacity(max_bytes)
            .weigher(|_, slot: &Slot| slot.weight)
            .eviction_policy(EvictionPolicy::lru())
            .time_to_idle(MAX_IDLE)
            // The cache drops what it has removed only after many more operations.
            .eviction_listener(|_, slot: Slot, cause| {
                if cause != RemovalCause::Replaced
                    && let Ok(mut sequencer) = slot.sequencer.try_lock()
                {
                    sequencer.forget();
                }
            });
        Self { cache: cache.build(), turns: Arc::new(turns()), appended: Arc::default() }
    }

    pub(super) fn slot(&self, key: &Key) -> Slot {
        self.cache.get_with_by_ref(key, || Slot {
            sequencer: Arc::new(Mutex::new(Sequencer::new(key.1.clone(), Binding::Service))),
            weight: weight(0),
        })
    }

    /// Unlocks the slot and notes what its state now takes, unless it has left the cache.
    pub(super) fn release(&self, key: Key, slot: Slot, mut sequencer: OwnedMutexGuard<Sequencer>) {
        let state_bytes = sequencer.weight();
        let weight = weight(state_bytes);
        // It was evicted while in use, and nothing would count it any more.
        if state_bytes >= LARGE_BYTES && !self.has(&key, &slot) {
            return sequencer.forget();
        }
        if weight.abs_diff(slot.weight) <= slot.weight / 8 {
            return;
        }
        self.cache.entry(key).and_compute_with(|cached| match cached {
            Some(cached) if Arc::ptr_eq(&cached.value().sequencer, &slot.sequencer) => {
                Op::Put(Slot { weight, ..slot })
            }
            _ => Op::Nop,
        });
        drop(sequencer);
        if state_bytes >= LARGE_BYTES {
            self.cache.run_pending_tasks();
        }
    }

    /// Whether a state of this weight had better be compacted than have others evicted for it.
    pub(super) fn is_crowded_by(&self, state_bytes: usize) -> bool {
        let capacity = || self.cache.policy().max_capacity().unwrap_or(u64::MAX);
        state_bytes >= LARGE_BYTES && self.cache.weighted_size() > capacity() / 4
    }

    fn has(&self, key: &Key, slot: &Slot) -> bool {
        self.cache.get(key).is_some_and(|cached| Arc::ptr_eq(&cached.sequencer, &slot.sequencer))
    }

    /// The document as this node last saw it, unless it is being written.
    pub(super) fn doc(&self, key: &Key) -> Option<DocInfo> {
        self.cache.get(key)?.sequencer.try_lock().ok()?.doc().cloned()
    }

    pub(super) fn forget(&self, key: &Key) {
        self.cache.invalidate(key);
    }

    /// How many entries each tenant has appended through these. A retry's are not counted again.
    #[doc(hidden)]
    pub fn appended(&self) -> HashMap<TenantId, u64> {
        self.appended.totals()
    }

    /// About how many bytes the cache holds, after evicting what is due.
    #[doc(hidden)]
    pub fn bytes(&self) -> u64 {
        self.cache.run_pending_tasks();
        self.cache.weighted_size()
    }
}

impl memory::Cache for Sequencers {
    fn weight(&self) -> usize {
        self.cache.weighted_size().try_into().unwrap_or(usize::MAX)
    }

    /// The largest go first, so that the fewest are loaded again, and those in use go last.
    fn shrink_to(&self, bytes: usize) {
        let mut excess = self.bytes().saturating_sub(bytes as u64);
        let rank = |slot: Slot| (slot.sequencer.try_lock().is_ok(), slot.weight);
        let mut ranked = BinaryHeap::from_iter(self.cache.iter().map(|(key, it)| (rank(it), key)));
        while let Some(((_, weight), key)) = ranked.pop().filter(|_| excess > 0) {
            self.forget(&key);
            excess = excess.saturating_sub(weight.into());
        }
        self.cache.run_pending_tasks();
    }
}

fn weight(state_bytes: usize) -> u32 {
    state_bytes.saturating_add(SLOT_BYTES).try_into().unwrap_or(u32::MAX)
}
