//! Reading and keeping what a long replay has found out.

use annals_model::Seq;
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Result,
    fair::memory::{self, cost},
    room::work,
    storage::{
        CollabStorage, DocReader,
        linked::LinkedInfo,
        replay_cache::{CacheKind, CachedReplay},
    },
};

/// A replay of fewer entries is not worth keeping.
pub(super) const LEAST_ENTRIES: u64 = 8192;

/// The last one that ends at or before `seq`.
pub(super) async fn read<T: DeserializeOwned + Send + 'static>(
    reader: &mut dyn DocReader,
    kind: CacheKind,
    seq: Seq,
) -> Result<Option<T>> {
    let Some(json) = reader.cached(kind, seq).await? else { return Ok(None) };
    memory::need(cost::cached_replay(json.len())).await?;
    work::blocking(move || serde_json::from_slice(&json).ok()).await
}

/// `None` where the storage keeps none.
pub(super) fn encode(
    basis: Option<LinkedInfo>,
    (kind, seq): (CacheKind, Seq),
    value: &impl Serialize,
) -> Option<CachedReplay> {
    Some(CachedReplay {
        basis: basis?,
        snapshots: None,
        kind,
        seq,
        json: serde_json::to_vec(value).ok()?,
    })
}

/// The caller has its answer, so a failure costs only the next caller's time.
pub(super) async fn keep(storage: &dyn CollabStorage, replay: Option<CachedReplay>) {
    let Some(replay) = replay else { return };
    if let Err(error) = storage.cache(replay).await {
        tracing::warn!(%error, "a replay could not be cached");
    }
}
