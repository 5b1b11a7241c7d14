//! Feeding a stored log to a [`Tracker`]: a page at a time, and off the async threads.

use annals_model::{
    ClientId, DocInfo, Entry, InputError, Json, Plan, Purpose, Replayer, Seq, Snapshot, Tracker,
    format::{Restoring, memory::Extent},
};

use super::{Method, turns::Turn};
use crate::{
    Error, Result,
    fair::memory::{
        self, Reservation,
        cost::{self, Tracking},
        extent,
    },
    room::{Binding, Version, gap_after, work},
    storage::{DocReader, next_entries},
};

/// A tracker that started at the version `from` and has come as far as `to`.
///
/// Dropping a future that works on it stops the replay after the page in hand.
pub(super) struct TrackedReplay {
    pub from: Seq,
    pub to: Seq,
    pub tracker: Box<dyn Tracker>,
    pub method: Method,
    replayer: Replayer,
    cost: Tracking,
    memory: Reservation,
    /// It goes to the blocking thread with the tracker, so abandoned work counts until it ends.
    turn: Turn,
}

/// Entries that are ready to be applied.
#[derive(Default)]
struct Page {
    entries: Vec<Entry>,
    extent: Extent,
}

impl Page {
    async fn of(replayer: Replayer, entries: Vec<Entry>) -> Result<Self> {
        let patches = entries.iter().map(|entry| entry.patches.clone()).collect();
        Ok(Self { entries, extent: extent::of_patches(&replayer.name(), patches).await? })
    }
}

impl TrackedReplay {
    /// Both versions must be ones that the reader's document keeps.
    pub async fn read(
        turn: Turn,
        reader: &mut dyn DocReader,
        purpose: Purpose,
        (from, to): (Seq, Seq),
        mut plan: Plan,
    ) -> Result<Self> {
        let doc = reader.doc().clone();
        let replayer = Binding::Service.replayer(&doc)?.filter(|it| it.capabilities().is_some());
        let replayer = replayer.ok_or(Error::NotReplayable(doc.format))?;
        let base = Snapshot { seq: from, state: state_at(reader, replayer, from).await? };
        let replay = Self::start(turn, replayer, purpose, base, plan.clone())
            .await?
            .follow(reader, to)
            .await?;
        if !replay.tracker.has_missed_a_version() {
            return Ok(replay);
        }

        // Few logs have a restore. One that has is read for them all, and then followed again.
        let (turn, mut read) = (work::blocking(move || replay.into_turn()).await?, from);
        while read < to {
            let page = next_entries(reader, read, to).await?;
            page.iter().for_each(|entry| plan.expect(entry));
            read = read.plus(page.len() as u64);
        }
        let base = Snapshot { seq: from, state: state_at(reader, replayer, from).await? };
        Self::start(turn, replayer, purpose, base, plan).await?.follow(reader, to).await
    }

    /// A diff of two states with no log between them, as if one entry by nobody had made the later.
    pub async fn between(
        turn: Turn,
        doc: &DocInfo,
        replayer: Replayer,
        [first, last]: [Snapshot; 2],
    ) -> Result<Self> {
        let capabilities =
            replayer.capabilities().ok_or_else(|| Error::NotReplayable(doc.format.clone()))?;
        cost::make_room_to_restore(&doc.format, [&first.state, &last.state]).await?;
        let earlier = first.state.clone();
        let patches = work::blocking(move || {
            (capabilities.restore)(&earlier, &last.state, &Restoring::default())
        })
        .await??;
        let (seq, client_id) = (first.seq.plus(1), ClientId::erased());
        let entry = Entry { seq, client_id, user_id: None, created_at: doc.updated_at, patches };
        let replay = Self::start(turn, replayer, Purpose::Diff, first, Plan::default()).await?;
        let page = Page::of(replayer, vec![entry]).await?;
        Ok(Self { to: last.seq, method: Method::Contents, ..replay.advance(page).await? })
    }

    async fn start(
        turn: Turn,
        replayer: Replayer,
        purpose: Purpose,
        base: Snapshot,
        plan: Plan,
    ) -> Result<Self> {
        let (format, from) = (replayer.name(), base.seq);
        let capabilities =
            replayer.capabilities().ok_or_else(|| Error::NotReplayable(format.clone()))?;
        let mut cost =
            Tracking::new(&format, purpose, extent::of_state(&format, &base.state).await?);
        cost.add_earlier(plan.earlier_entries());
        let mut memory = Reservation::default();
        make_room(&mut memory, &cost).await?;
        work::blocking(move || {
            let mut tracker =
                (capabilities.track)(&base.state, purpose).map_err(stopped_at(from))?;
            tracker.plan(plan, from);
            Ok(Self {
                from,
                to: from,
                tracker,
                method: Method::Replay,
                replayer,
                cost,
                memory,
                turn,
            })
        })
        .await?
    }

    /// It stops early at a restore that the tracker was not told of.
    async fn follow(mut self, reader: &mut dyn DocReader, to: Seq) -> Result<Self> {
        let (mut page, replayer) = (Page::default(), self.replayer);
        while self.to < to && !self.tracker.has_missed_a_version() {
            let fetched = self.to.plus(page.entries.len() as u64);
            let next =
                async { Page::of(replayer, next_entries(&mut *reader, fetched, to).await?).await };
            (self, page) = tokio::try_join!(biased; self.advance(page), next)?;
            if self.cost.is_due_a_measure(self.to == to) {
                let state = state_at(&mut *reader, self.replayer, self.to).await?;
                self.cost.measured(extent::of_state(&self.replayer.name(), &state).await?);
                make_room(&mut self.memory, &self.cost).await?;
            }
        }
        Ok(self)
    }

    fn into_turn(self) -> Turn {
        self.turn
    }

    /// Applies the stored entries that follow.
    async fn advance(mut self, Page { entries, extent }: Page) -> Result<Self> {
        if entries.is_empty() {
            return Ok(self);
        }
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

pub(super) async fn state_at(
    reader: &mut dyn DocReader,
    replayer: Replayer,
    seq: Seq,
) -> Result<Json> {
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
pub(super) fn stopped_at(seq: Seq) -> impl Fn(InputError) -> Error {
    move |error| match error {
        InputError::TooLarge(limit) => Error::TooLarge(limit),
        InputError::Invalid(_) => Error::Corrupt(format!("replay fails at seq {seq}")),
    }
}
