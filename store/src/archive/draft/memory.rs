//! Reserving memory for a draft, and for each step that replays.

use annals_model::{FormatName, Json, Snapshot, archive::Line};

use super::{Draft, Lines, Overlap};
use crate::{
    Result,
    fair::memory::{
        self,
        cost::{self, Replaying},
        extent,
    },
};

pub(super) async fn make_room_to_open(
    format: &FormatName,
    start: &Snapshot,
    overlap: Option<&Overlap>,
) -> Result<Replaying> {
    let (cost, peak) = Replaying::opening(format, &start.state).await?;
    let anchor = overlap.and_then(Overlap::anchor).filter(|anchor| anchor.seq == start.seq);
    // An `opaque` state is read only to tell another spelling from another value.
    if *format != FormatName::OPAQUE || anchor.is_some_and(|anchor| anchor != start) {
        let other = opening(format, anchor.map(|anchor| &anchor.state)).await?;
        memory::need(peak + other).await?;
    }
    Ok(cost)
}

async fn opening(format: &FormatName, state: Option<&Json>) -> Result<usize> {
    let Some(state) = state else { return Ok(0) };
    cost::opening(format, state).await
}

impl Draft {
    /// Counts what it holds now, and gives the rest back, since the next line may be long in coming.
    pub async fn reserve(&mut self) -> Result<()> {
        let anchor = self.overlap.as_ref().and_then(Overlap::anchor);
        let states = self.start.state.size() + anchor.map_or(0, |anchor| anchor.state.size());
        let replica = self.replica().map_or(0, |replica| self.cost.kept(replica));
        self.memory.resize(states + replica + self.batch.bytes()).await?;
        memory::trim();
        Ok(())
    }

    /// Comes before [`Draft::add_entries`].
    pub async fn make_room_for(&mut self, lines: &Lines) -> Result<()> {
        if self.replay.is_none() {
            return Ok(());
        }
        let patches = lines.iter().map_while(|(_, line)| match line {
            Line::Entry(entry) => Some(entry.patches.clone()),
            _ => None,
        });
        let patches = Vec::from_iter(patches);
        let reach = self.at.plus(1)..=self.at.plus(patches.len() as u64);
        let anchor = self.overlap.as_ref().and_then(Overlap::anchor);
        let anchor = anchor.filter(|anchor| reach.contains(&anchor.seq)).map(|it| &it.state);
        let comparing = opening(&self.format, anchor).await?;
        let extent = extent::of_patches(&self.format, patches).await?;
        let applying = self.replay.as_ref().map_or(0, |it| self.cost.applying(&it.replica, extent));
        memory::need(applying + comparing).await
    }

    /// Comes before a replayed state is compared with `given`, or written out in its place.
    pub async fn make_room_to_match(&mut self, given: Option<&Json>) -> Result<()> {
        let Some(own) = self.replica().map(|it| self.cost.writing(it)) else {
            return Ok(());
        };
        memory::need(opening(&self.format, given).await? + own).await
    }
}
