//! Who changed what: diff and authors.

use annals_model::{
    Author, Diff, DocId, DocInfo, Page, PageRequest, Plan, Purpose, Seq, Snapshot, VersionRef,
    Written, content::Content,
};

use super::{
    Documents, snapshots,
    tracked_replay::{TrackedReplay, state_at},
};
use crate::{
    Error, Result,
    room::{Binding, work},
    storage::{DocReader, Range},
};

/// The version `to`, with the origins of its content since the version `from`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tracked {
    pub from: Seq,
    pub to: Seq,
    pub content: Content,
    pub method: Method,
}

/// How a blame or a diff was worked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Replay,
    /// By comparing each stored snapshot with the one before it.
    Snapshots,
    /// By comparing the two versions, since the log between them is gone.
    Contents,
}

/// What a blame or a diff is read from.
pub(super) enum Found {
    Replayed(Box<TrackedReplay>),
    Compared(Tracked),
}

impl Documents {
    /// Either end may be a named version, even a pruned one.
    pub async fn diff_versions(&self, id: &DocId, ends: [Option<VersionRef>; 2]) -> Result<Diff> {
        match self.find_diff(id, ends, false).await? {
            Found::Replayed(replay) => {
                replay.finish(|it| Ok(Diff::new(it.from, it.to, it.tracker.diff()?))).await
            }
            Found::Compared(Tracked { from, to, content, .. }) => {
                let changes = move || {
                    Ok((content.changes().map_err(Error::TooLarge)?, content.changed_properties()?))
                };
                Ok(Diff::new(from, to, work::blocking::<Result<_>>(changes).await??))
            }
        }
    }

    /// A diff as a tree to draw. Without replay, each end is the last snapshot up to it.
    #[doc(hidden)]
    pub async fn compared(&self, id: &DocId, ends: [VersionRef; 2]) -> Result<Tracked> {
        self.find_diff(id, ends.map(Some), true).await?.drawn().await
    }

    /// Who made the entries that are kept, in the order of their first ones. Any format will do.
    pub async fn authors(&self, id: &DocId, page: PageRequest<Seq>) -> Result<Page<Author, Seq>> {
        self.storage.authors(id, page).await?.ok_or(Error::DocNotFound)
    }

    /// What each of the plan's sittings wrote, the last of which ends at `to`. `None` on a format
    /// with no text. It is part of a longer read, which its caller audits.
    pub(crate) async fn written(
        &self,
        reader: &mut dyn DocReader,
        plan: Plan,
        to: Seq,
    ) -> Result<Option<Vec<Written>>> {
        let capabilities =
            Binding::Service.replayer(reader.doc())?.and_then(|it| it.capabilities());
        if capabilities.is_none_or(|capabilities| !capabilities.has_text) {
            return Ok(None);
        }
        let (turn, ends) =
            (self.sequencers.turns.take(self.tenant).await?, (reader.doc().earliest_seq, to));
        let replay = TrackedReplay::read(turn, reader, Purpose::Blame, ends, plan).await?;
        replay.finish(|it| Ok(Some(it.tracker.written()))).await
    }

    /// A diff within a longer read, which its caller audits.
    #[cfg(feature = "postgres")]
    pub(crate) async fn changes(
        &self,
        reader: &mut dyn DocReader,
        ends: (Seq, Seq),
    ) -> Result<Vec<annals_model::Change>> {
        let turn = self.sequencers.turns.take(self.tenant).await?;
        let replay =
            TrackedReplay::read(turn, reader, Purpose::Diff, ends, Plan::default()).await?;
        replay.finish(|it| Ok(it.tracker.diff()?.0)).await
    }

    /// With `is_rough`, the last snapshot up to a seq stands in for it where nothing is replayed.
    async fn find_diff(
        &self,
        id: &DocId,
        ends: [Option<VersionRef>; 2],
        is_rough: bool,
    ) -> Result<Found> {
        let is_named = ends.iter().any(|end| matches!(end, Some(VersionRef::Named(_))));
        let before = if is_named { self.storage.info(id).await? } else { None };
        let (mut seqs, mut named) = ([None; 2], [None, None]);
        for (index, end) in ends.into_iter().enumerate() {
            seqs[index] = match end {
                Some(VersionRef::Named(name)) => {
                    let version = self.stored_version(id, &name).await?;
                    Some(
                        named[index]
                            .insert(Snapshot { seq: version.seq, state: version.state })
                            .seq,
                    )
                }
                Some(VersionRef::Seq(seq)) => Some(seq),
                None => None,
            };
        }
        let turn = self.sequencers.turns.take(self.tenant).await?;
        let mut reader = self.reader(id).await?;
        let doc = reader.doc().clone();
        // The named versions must not be of an erased document with the same id.
        crate::storage::check_uid(&doc, before.map(|doc| doc.uid))?;
        let (from, to) = resolve(&doc, seqs, named.each_ref().map(Option::is_some))?;
        let replayer = doc.format.replayer()?;
        let found = if replayer.is_some() && from >= doc.earliest_seq {
            let replay =
                TrackedReplay::read(turn, &mut *reader, Purpose::Diff, (from, to), Plan::default());
            Found::Replayed(Box::new(replay.await?))
        } else {
            let mut both = Vec::new();
            for ((seq, named), asked) in [from, to].into_iter().zip(named).zip(seqs) {
                both.push(match (named, replayer) {
                    (Some(named), _) => named,
                    (None, Some(replayer)) => {
                        Snapshot { seq, state: state_at(&mut *reader, replayer, seq).await? }
                    }
                    (None, None) => {
                        snapshot(&mut *reader, seq, is_rough || asked != Some(seq)).await?
                    }
                });
            }
            let both: [Snapshot; 2] = both.try_into().expect("two ends");
            match replayer
                .filter(|it| it.capabilities().is_some_and(|capabilities| !capabilities.has_text))
            {
                _ if from >= doc.earliest_seq => Found::Compared(
                    snapshots::follow(turn, &mut *reader, Purpose::Diff, both, Default::default())
                        .await?,
                ),
                Some(replayer) => Found::Replayed(Box::new(
                    TrackedReplay::between(turn, &doc, replayer, both).await?,
                )),
                None => Found::Compared(snapshots::compare(turn, &doc, both).await?),
            }
        };
        drop(reader);
        self.witness_read(&doc, found.ends().0).await?;
        Ok(found)
    }
}

impl Found {
    pub fn ends(&self) -> (Seq, Seq) {
        match self {
            Self::Replayed(replay) => (replay.from, replay.to),
            Self::Compared(tracked) => (tracked.from, tracked.to),
        }
    }

    pub async fn drawn(self) -> Result<Tracked> {
        match self {
            Self::Replayed(replay) => {
                replay
                    .finish(|it| {
                        Ok(Tracked {
                            from: it.from,
                            to: it.to,
                            content: it.tracker.content()?,
                            method: it.method,
                        })
                    })
                    .await
            }
            Self::Compared(tracked) => Ok(tracked),
        }
    }
}

/// As [`Range::resolve`], but an end that is named may lie below the floor.
fn resolve(doc: &DocInfo, [from, to]: [Option<Seq>; 2], is_named: [bool; 2]) -> Result<(Seq, Seq)> {
    let is_pruned = |seq: Option<Seq>| seq.is_some_and(|seq| seq < doc.earliest_seq);
    if !(is_named[0] && is_pruned(from)) || is_pruned(to) && !is_named[1] {
        return Range { from, to }.resolve(doc);
    }
    Range { from, to }.resolve(&DocInfo { earliest_seq: Seq::ZERO, ..doc.clone() })
}

/// The snapshot at `seq` or, if one `may_be_earlier`, the last before it.
pub(super) async fn snapshot(
    reader: &mut dyn DocReader,
    seq: Seq,
    may_be_earlier: bool,
) -> Result<Snapshot> {
    match reader.snapshot_at(seq).await? {
        snapshot if snapshot.seq == seq || may_be_earlier => Ok(snapshot),
        _ => Err(Error::NotReplayable(reader.doc().format.clone())),
    }
}
