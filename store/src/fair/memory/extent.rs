//! How large a snapshot or some patches are, counted without building them.

use std::ops::Add;

use annals_model::{
    FormatName, Json, Limit, Patches,
    format::memory::{Extent, Rates},
};

use crate::{Result, room::work};

/// Counting up to here takes a fraction of a millisecond.
const COUNTED_IN_PLACE: usize = 96 << 10;

pub(super) fn rates(format: &FormatName) -> &'static Rates {
    format.capabilities().map_or(&Rates::JSON, |it| it.memory)
}

pub(crate) async fn of_state(format: &FormatName, state: &Json) -> Result<Extent> {
    let (count, bytes, state) = (rates(format).count_snapshot, state.size(), state.clone());
    let Extent { nodes, lists, .. } = run(bytes, move || count(state.as_str())).await?;
    // Whatever reads a state stops at the limit.
    let nodes = nodes.min(Limit::StateNodes.max() as usize);
    Ok(Extent { bytes, nodes, lists, ..Extent::default() })
}

pub(crate) async fn of_patches(format: &FormatName, log: Vec<Patches>) -> Result<Extent> {
    let count = rates(format).count_patch;
    let bytes = log.iter().map(|patches| patches.as_str().len()).sum();
    let text = Extent { bytes, ..Extent::default() };
    run(bytes, move || log.iter().flat_map(Patches::each).map(count).fold(text, Add::add)).await
}

async fn run<T: Send + 'static>(
    bytes: usize,
    count: impl FnOnce() -> T + Send + 'static,
) -> Result<T> {
    if bytes > COUNTED_IN_PLACE { Box::pin(work::blocking(count)).await } else { Ok(count()) }
}
