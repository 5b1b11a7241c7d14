//! Estimates of what each kind of work takes, in bytes, made before it starts.

mod replaying;
mod tracking;

use annals_model::{FormatName, Json, format::memory::Extent};

pub(crate) use self::{replaying::Replaying, tracking::Tracking};
use super::{claim::keep, need};
use crate::{Result, fair::memory::extent};

/// A page shows at most 8 MiB of a document, and is copied a few times on its way out.
const LARGEST_PAGE: usize = 40 << 20;

/// Encoding and compressing content, and the copies in the connection.
pub(crate) fn storing(bytes: usize) -> usize {
    4 * bytes
}

/// Stored content, from the connection until a reply has it.
#[cfg(feature = "postgres")]
pub(crate) fn stored(bytes: usize) -> usize {
    4 * bytes
}

/// As [`stored`], for `count` entries.
#[cfg(feature = "postgres")]
pub(crate) fn entries(bytes: usize, count: usize) -> usize {
    bytes + stored(bytes) + 600 * count
}

/// The JSON of a cached replay, and the values that it is parsed into.
pub(crate) fn cached_replay(bytes: usize) -> usize {
    8 * bytes
}

/// An archive's lines: those that are parsed, and those that are being read and parsed next.
pub(crate) fn lines(parsed: usize, next: usize) -> usize {
    /// Short lines take more than their text, and come a chunk of this size at a time.
    const CHUNK: usize = 256 << 10;
    parsed + 3 * next + 4 * (parsed.min(CHUNK) + next.min(CHUNK))
}

fn page(extent: Extent) -> usize {
    (8 * extent.bytes + 200 * (extent.nodes + extent.patches)).min(LARGEST_PAGE)
}

/// Reading `state` into a replica.
pub(crate) async fn opening(format: &FormatName, state: &Json) -> Result<usize> {
    Ok(Replaying::opening(format, state).await?.1)
}

/// Comes before a state's readable content is made, if its format has any.
pub(crate) async fn make_room_to_read(format: &FormatName, state: &Json) -> Result<()> {
    if format.capabilities().is_none_or(|it| it.readable.is_none()) {
        return Ok(());
    }
    let (rates, extent) = (extent::rates(format), extent::of_state(format, state).await?);
    need(rates.tracker.of(extent) + rates.answer.of(extent)).await
}

/// Comes before a page draws a stored state, which it may do beside another.
pub async fn make_room_to_draw(format: &FormatName, state: &Json) -> Result<()> {
    let (rates, extent) = (extent::rates(format), extent::of_state(format, state).await?);
    let reading = rates.opening.of(extent).max(rates.tracker.of(extent) + rates.answer.of(extent));
    keep(reading + page(extent)).await
}

/// Comes before two states are read and compared word by word.
pub(crate) async fn make_room_to_compare(format: &FormatName, states: [&Json; 2]) -> Result<()> {
    let (rates, mut bytes) = (extent::rates(format), 0);
    for state in states {
        let extent = extent::of_state(format, state).await?;
        bytes += rates.opening.of(extent) + 2 * rates.answer.of(extent) + page(extent);
    }
    need(bytes).await
}

/// Comes before the patches from one state to another are worked out.
pub(crate) async fn make_room_to_restore(format: &FormatName, states: [&Json; 2]) -> Result<()> {
    let mut bytes = 0;
    for state in states {
        bytes += extent::rates(format).restoring.of(extent::of_state(format, state).await?);
    }
    need(bytes).await
}

/// Laying out all the text of a log that holds so much, and masking some of it.
#[cfg(feature = "postgres")]
pub(crate) fn searching(format: &FormatName, log: Extent) -> usize {
    let rates = extent::rates(format);
    let nodes = Extent { bytes: 0, patches: 0, ..log };
    10 * log.bytes + 100 * log.patches + rates.tracker.of(nodes) + rates.answer.of(nodes)
}
