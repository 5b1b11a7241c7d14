//! Feeding a stored log to a [`Tracker`]: a page at a time, and off the async threads.

use annals_model::{Entry, InputError, Json, Purpose, Replayer, Seq, Tracker, Uid};

use super::turns::Turn;
use crate::{
    Error, Result,
    fair::memory::{self, Extent, Reservation, cost::Tracking},
    room::{Binding, Version, gap_after, work},
    storage::{DocReader, next_entries},
};

/// A tracker that started at the version `from` and has come as far as `to`.
///
/// Dropping a future that works on it stops the replay after the page in hand.
pub(super) struct Trail {
    pub uid: Uid,
    pub from: Seq,
    pub to: Seq,
    pub tracker: Box<dyn Tracker>,
    replayer: Replayer,
    cost: Tracking,
    memory: Reservation,
    /// It goes to the blocking thread with the tracker, so abandoned work counts until it ends.
    _turn: Turn,
}

impl Trail {
    /// Both versions must be ones that the reader's document keeps.
    pub async fn read(
        turn: Turn,
        mut reader: Box<dyn DocReader + '_>,
        purpose: Purpose,
        ends: (Seq, Seq),
    ) -> Result<Self> {
        Self::read_with(turn, &mut *reader, purpose, ends).await
    }

    /// As [`Trail::read`], for a caller that goes on reading.
    pub async fn read_with(
        turn: Turn,
        reader: &mut dyn DocReader,
        purpose: Purpose,
        (from, to): (Seq, Seq),
    ) -> Result<Self> {
        let mut trail = Self::start(turn, &mut *reader, purpose, from).await?;
        let mut page = Vec::new();
        while trail.to < to {
            let fetched = trail.to.plus(page.len() as u64);
            (trail, page) =
                tokio::try_join!(trail.advance(page), next_entries(&mut *reader, fetched, to))?;
            if trail.cost.is_due_a_measure(trail.to == to) {
                let state = state_at(&mut *reader, trail.replayer, trail.to).await?;
                trail.cost.measured(Extent::of_state(&trail.replayer.name(), &state).await?);
                make_room(&mut trail.memory, &trail.cost).await?;
            }
        }
        Ok(trail)
    }

    async fn start(
        turn: Turn,
        reader: &mut dyn DocReader,
        purpose: Purpose,
        from: Seq,
    ) -> Result<Self> {
        let doc = reader.doc().clone();
        let legible = Binding::Service.replayer(&doc)?.and_then(|it| Some((it, it.lens()?)));
        let (replayer, lens) = legible.ok_or(Error::NotReplayable(doc.format.clone()))?;
        let base = state_at(reader, replayer, from).await?;
        let cost = Tracking::new(&doc.format, purpose, Extent::of_state(&doc.format, &base).await?);
        let mut memory = Reservation::default();
        make_room(&mut memory, &cost).await?;
        work::blocking(move || {
            let tracker = (lens.track)(&base, purpose).map_err(stopped_at(from))?;
            Ok(Self { uid: doc.uid, from, to: from, tracker, replayer, cost, memory, _turn: turn })
        })
        .await?
    }

    /// Applies the stored entries that follow.
    pub async fn advance(mut self, entries: Vec<Entry>) -> Result<Self> {
        if entries.is_empty() {
            return Ok(self);
        }
        let patches = entries.iter().map(|entry| entry.patches.clone()).collect();
        let extent = Extent::of_patches(&self.replayer.name(), patches).await?;
        self.cost.add(&entries, extent);
        make_room(&mut self.memory, &self.cost).await?;
        work::blocking(move || {
            for entry in &entries {
                if entry.seq.since(self.to) != 1 {
                    return Err(gap_after(self.to));
                }
                self.tracker.apply(entry).map_err(stopped_at(entry.seq))?;
                self.to = entry.seq;
            }
            Ok(self)
        })
        .await?
    }

    /// Puts a last question to the tracker. Dropping a large one is work too.
    pub async fn finish<T: Send + 'static>(
        self,
        ask: impl FnOnce(&Self) -> Result<T, InputError> + Send + 'static,
    ) -> Result<T> {
        work::blocking(move || ask(&self).map_err(stopped_at(self.to))).await?
    }
}

async fn state_at(reader: &mut dyn DocReader, replayer: Replayer, seq: Seq) -> Result<Json> {
    let snapshot = reader.snapshot_at(seq).await?;
    if snapshot.seq == seq {
        return Ok(snapshot.state);
    }
    let version = Version::open(replayer, snapshot).await?.read_on(reader, seq).await?;
    Ok(version.into_snapshot().await?.state)
}

/// It asks for the answer's memory too, so that a replay that cannot end yet stops early.
async fn make_room(memory: &mut Reservation, cost: &Tracking) -> Result<()> {
    memory.resize(0).await?;
    memory::need(cost.tracker() + cost.answer()).await?;
    memory.resize(cost.tracker()).await
}

/// What is stored was checked on its way in. The format's reason can quote content, so it is left out.
fn stopped_at(seq: Seq) -> impl Fn(InputError) -> Error {
    move |error| match error {
        InputError::TooLarge(limit) => Error::TooLarge(limit),
        InputError::Invalid(_) => Error::Corrupt(format!("replay fails at seq {seq}")),
    }
}
