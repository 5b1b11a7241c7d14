//! Where work runs: computation off the async threads, and writes out of reach of cancellation.

use annals_model::Entry;
use tracing::Instrument;

pub(crate) use crate::fair::blocking;
use crate::{Error, Result, fair};

/// Work up to here takes a fraction of a millisecond, to which two hand-overs would add much.
const INLINE_BYTES: usize = 96 << 10;
/// Work up to here is too short to be a step of its own.
const STEP_BYTES: usize = 4 << 10;

/// Runs `work`, which handles about `bytes` bytes, on a blocking thread unless it is small.
pub(crate) async fn compute<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    if bytes > INLINE_BYTES {
        return Box::pin(blocking(work)).await;
    }
    if bytes > STEP_BYTES {
        fair::give_way().await;
    }
    Ok(work())
}

/// Runs `write` to its end, even if the caller stops waiting.
pub(crate) async fn finish<T: Send + 'static>(
    write: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    tokio::spawn(fair::carry(write).in_current_span()).await.map_err(Error::backend)?
}

/// The cost of applying `entries`. On a large state, even a short patch can move much of it.
pub(super) fn cost_of_applying(entries: &[Entry], state_size: usize) -> usize {
    entries.iter().map(Entry::size).sum::<usize>() + state_size / 32
}
