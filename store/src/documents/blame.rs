//! Who wrote a version. On a long log it goes on from the origins that an earlier blame cached.

use std::sync::{Arc, OnceLock};

use annals_model::{At, Blame, DocId, Origins, Plan, Purpose, Seq};

use super::{
    Documents, Tracked,
    attribution::{Found, snapshot},
    replay_cache,
    snapshots::{self, Resuming},
    state::locate,
    tracked_replay::TrackedReplay,
    turns::Turn,
};
use crate::{
    Error, Result,
    room::work,
    storage::{
        DocReader,
        linked::LinkedInfo,
        next_entries,
        replay_cache::{CacheKind, CachedReplay},
    },
};

/// A blame caches the origins of the version this far before its own, so that they also help someone
/// who then steps back.
const MARGIN: u64 = 256;

/// Is filled as a blame ends, if that was long.
type NewOrigins = Arc<OnceLock<Origins>>;

/// What a blame will cache, and what it has read to get there.
struct Uncached {
    origins: NewOrigins,
    basis: Option<LinkedInfo>,
    snapshots: Option<u64>,
}

impl Documents {
    /// By all that is kept up to that version. Without replay, it compares the snapshots.
    pub async fn blame(&self, id: &DocId, at: At) -> Result<Blame> {
        let (found, uncached) = self.find_blame(id, at).await?;
        let blame = match found {
            Found::Replayed(replay) => {
                replay.finish(|it| Ok(Blame::new(it.to, it.tracker.blame(it.from)?))).await?
            }
            Found::Compared(Tracked { from, to, content, .. }) => {
                let spans = work::blocking(move || content.spans(from)).await?;
                Blame::new(to, spans.map_err(Error::TooLarge)?)
            }
        };
        self.cache(uncached).await.map(|()| blame)
    }

    /// A blame as a tree to draw.
    #[doc(hidden)]
    pub async fn blamed(&self, id: &DocId, at: At) -> Result<Tracked> {
        let (found, uncached) = self.find_blame(id, at).await?;
        let tracked = found.drawn().await?;
        self.cache(uncached).await.map(|()| tracked)
    }

    async fn find_blame(&self, id: &DocId, at: At) -> Result<(Found, Uncached)> {
        let turn = self.sequencers.turns.take(self.tenant).await?;
        let mut reader = self.reader(id).await?;
        let (doc, seq) = (reader.doc().clone(), locate(&mut *reader, at).await?);
        let (found, origins) = match doc.format.replayer()? {
            Some(_) => replay(turn, &mut *reader, seq).await?,
            None => compare(turn, &mut *reader, seq, !matches!(at, At::Seq(_))).await?,
        };
        let snapshots = match (&found, origins.get()) {
            (Found::Compared(_), Some(origins)) => reader.count_snapshots(origins.seq()).await?,
            _ => None,
        };
        let uncached = Uncached { origins, basis: reader.basis(), snapshots };
        drop(reader);
        self.witness_read(&doc, found.ends().1).await?;
        Ok((found, uncached))
    }

    async fn cache(&self, Uncached { origins, basis, snapshots }: Uncached) -> Result<()> {
        if let Some(seq) = origins.get().map(Origins::seq) {
            let encode =
                move || replay_cache::encode(basis, (CacheKind::Origins, seq), &origins.get());
            let replay = work::blocking(encode).await?.map(|it| CachedReplay { snapshots, ..it });
            replay_cache::keep(&*self.storage, replay).await;
        }
        Ok(())
    }
}

async fn replay(turn: Turn, reader: &mut dyn DocReader, to: Seq) -> Result<(Found, NewOrigins)> {
    let (floor, mut plan) = (reader.doc().earliest_seq, Plan::default());
    let (earlier, last_restore) = usable_origins(reader, to).await?;
    let known = earlier.as_ref().map_or(floor, Origins::seq);
    earlier.into_iter().for_each(|origins| plan.go_on_from(origins));

    let wanted = to.minus(MARGIN).max(last_restore);
    let is_worth_it = reader.basis().is_some() && wanted >= known.plus(replay_cache::LEAST_ENTRIES);
    let origins = if is_worth_it { plan.want_origins(wanted) } else { Arc::default() };
    let ends = (known.minus(Origins::OVERLAP).max(floor), to);
    let mut replay = TrackedReplay::read(turn, reader, Purpose::Blame, ends, plan).await?;
    replay.from = floor;
    Ok((Found::Replayed(Box::new(replay)), origins))
}

/// The last cached origins up to `to` after which no entry restores an earlier version, and the last
/// restore that was seen on the way.
async fn usable_origins(reader: &mut dyn DocReader, to: Seq) -> Result<(Option<Origins>, Seq)> {
    let floor = reader.doc().earliest_seq;
    let (mut latest, mut unread, mut last_restore) = (to, to, Seq::ZERO);
    while latest >= floor.plus(replay_cache::LEAST_ENTRIES)
        && let Some(origins) =
            replay_cache::read::<Origins>(reader, CacheKind::Origins, latest).await?
    {
        let mut read = origins.seq();
        while read < unread {
            let page = next_entries(reader, read, unread).await?;
            for entry in &page {
                if let Some(version) = entry.restored_from().filter(|it| *it >= floor) {
                    (latest, last_restore) = (latest.min(version), last_restore.max(entry.seq));
                }
            }
            read = read.plus(page.len() as u64);
        }
        if origins.seq() <= latest {
            return Ok((Some(origins), last_restore));
        }
        unread = origins.seq();
    }
    Ok((None, last_restore))
}

async fn compare(
    turn: Turn,
    reader: &mut dyn DocReader,
    seq: Seq,
    may_be_earlier: bool,
) -> Result<(Found, NewOrigins)> {
    let (floor, last) = (reader.doc().earliest_seq, snapshot(reader, seq, may_be_earlier).await?);
    let earlier = replay_cache::read::<Origins>(reader, CacheKind::Origins, last.seq).await?;
    let first = reader.snapshot_at(earlier.as_ref().map_or(floor, Origins::seq)).await?;
    let wanted_from = reader.basis().map(|_| last.seq.minus(MARGIN));
    let origins = NewOrigins::default();
    let resuming = Resuming { earlier, wanted_from, new: origins.clone() };
    let tracked = snapshots::follow(turn, reader, Purpose::Blame, [first, last], resuming).await?;
    Ok((Found::Compared(Tracked { from: floor, ..tracked }), origins))
}
