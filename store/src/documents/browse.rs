//! What a person needs to move through a document's history.

use annals_model::{
    At, Budget, DocId, Plan, Seq, Slice, Timestamp, Uid,
    activity::{Activity, ActivityTally},
    content::{Content, Edit},
    snapshots::sketch,
};

use super::{Documents, replay_cache, state::locate};
use crate::{
    Error, Result,
    fair::memory::cost,
    room::{Version, work},
    storage::{Act, Range, check_uid, next_entries, replay_cache::CacheKind},
};

/// One version, for a person to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VersionView {
    pub seq: Seq,
    /// The entry that made it. The earliest version has none.
    pub edit: Option<Edit>,
    pub content: Content,
    /// Present where the format cannot be replayed.
    pub saved: Option<Saved>,
}

/// The seqs of the last snapshot up to a version, and of its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Saved {
    pub seq: Seq,
    pub previous: Option<Seq>,
    pub next: Option<Seq>,
    /// Whether comparing the snapshots told who wrote it.
    pub has_authors: bool,
}

impl Documents {
    /// Of the log up to `to`. It tells no content, and so is not audited.
    #[doc(hidden)]
    pub async fn activity(&self, id: &DocId, to: Seq) -> Result<Activity> {
        let _turn = self.sequencers.turns.take(self.tenant).await?;
        let mut reader = self.reader(id).await?;
        let (floor, to) = Range { from: None, to: Some(to) }.resolve(reader.doc())?;
        let cached = match to.since(floor) >= replay_cache::LEAST_ENTRIES {
            true => replay_cache::read(&mut *reader, CacheKind::Activity, to).await?,
            false => None,
        };
        let mut tally = cached.unwrap_or_else(|| ActivityTally::new(floor));
        let basis = reader.basis().filter(|_| to.since(tally.to()) >= replay_cache::LEAST_ENTRIES);
        while tally.to() < to {
            let page = next_entries(&mut *reader, tally.to(), to).await?;
            let format = reader.doc().format.clone();
            tally = work::blocking(move || {
                page.iter().for_each(|entry| tally.record(&format, entry));
                tally
            })
            .await?;
        }
        drop(reader);
        let (replay, activity) = work::blocking(move || {
            (replay_cache::encode(basis, (CacheKind::Activity, to), &tally), tally.finish())
        })
        .await?;
        replay_cache::keep(&*self.storage, replay).await;
        Ok(activity)
    }

    /// A version's seq, and when it was made if the log still tells. It is not audited.
    #[doc(hidden)]
    pub async fn dated(&self, id: &DocId, at: At) -> Result<(Seq, Option<Timestamp>)> {
        let mut reader = self.reader(id).await?;
        let seq = locate(&mut *reader, at).await?;
        let time = if seq == Seq::ZERO {
            Some(reader.doc().created_at)
        } else if seq == reader.doc().earliest_seq {
            reader.floor_time()
        } else {
            next_entries(&mut *reader, seq.minus(1), seq).await?.first().map(|it| it.created_at)
        };
        Ok((seq, time))
    }

    /// Any format will do.
    #[doc(hidden)]
    pub async fn version_view(&self, id: &DocId, at: At) -> Result<VersionView> {
        let mut reader = self.reader(id).await?;
        let (doc, seq) = (reader.doc().clone(), locate(&mut *reader, at).await?);
        let before = seq.minus(1).max(doc.earliest_seq);
        let edit = next_entries(&mut *reader, before, seq).await?.first().map(Edit::from);
        if doc.format.replayer()?.is_some() {
            drop(reader);
            let content = self.blamed(id, At::Seq(seq)).await?.content;
            return Ok(VersionView { seq, edit, content, saved: None });
        }
        let snapshot = reader.snapshot_at(seq).await?;
        let previous = match snapshot.seq > doc.earliest_seq {
            true => Some(reader.snapshot_at(snapshot.seq.minus(1)).await?.seq),
            false => None,
        };
        let next = reader.snapshots_after(snapshot.seq).await?.first().map(|next| next.seq);
        drop(reader);
        let mut saved = Saved { seq: snapshot.seq, previous, next, has_authors: true };
        let content = match self.blamed(id, At::Seq(saved.seq)).await {
            Err(Error::NotReplayable(_) | Error::TooLarge(_)) => {
                saved.has_authors = false;
                cost::make_room_to_draw(&doc.format, &snapshot.state).await?;
                self.witness_read(&doc, saved.seq).await?;
                work::blocking(move || sketch(&doc.format, &snapshot.state)).await?
            }
            blamed => blamed?.content,
        };
        Ok(VersionView { seq, edit, content, saved: Some(saved) })
    }

    /// How many characters each sitting of `activity` wrote that were still there at its end.
    /// `None` on a format with no text. It tells no content, and so is not audited.
    #[doc(hidden)]
    pub async fn characters_written(
        &self,
        id: &DocId,
        activity: &Activity,
    ) -> Result<Option<Vec<u64>>> {
        let mut reader = self.reader(id).await?;
        let (_, to) = Range::new(activity.from, activity.to).resolve(reader.doc())?;
        let plan = Plan::of_sittings(activity.sittings.iter().map(|it| (it.from, it.to)), None);
        let written = self.written(&mut *reader, plan, to).await?;
        Ok(written.map(|all| all.iter().map(|it| it.characters).collect()))
    }

    /// The state at exactly the range's start and the entries after it, for a person's browser to
    /// replay.
    #[doc(hidden)]
    pub async fn window(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        range: Range,
        budget: Budget,
    ) -> Result<Slice> {
        let _turn = self.sequencers.turns.take(self.tenant).await?;
        let mut reader = self.reader(id).await?;
        let doc = reader.doc().clone();
        check_uid(&doc, uid)?;
        let replayer = doc.format.replayer()?.ok_or(Error::NotReplayable(doc.format.clone()))?;
        let (from, to) = range.resolve(&doc)?;
        let snapshot = Version::read(&mut *reader, replayer, from).await?.into_snapshot().await?;
        let entries = if from < to { reader.entries(from, to, budget).await? } else { Vec::new() };
        drop(reader);
        self.storage.witness(Act::Browse { doc: &doc, seq: from }).await?;
        Ok(Slice { more: from.plus(entries.len() as u64) < to, doc, snapshot, entries })
    }
}
