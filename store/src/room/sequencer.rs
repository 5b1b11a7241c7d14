//! The submit path of one document: check new entries against its state, then store them.

use std::{mem, sync::Arc, time::Duration};

use annals_model::{DocId, DocInfo, Entry, Seq};

use super::{Batch, Binding, Policy, Version, open_doc::OpenDoc, snapshots::Due, work};
use crate::{
    CollabStorage, Error, Result,
    fair::memory::{self, Attempts, Claim, cost},
    storage::{
        check_uid,
        linked::{self, Link, LinkedAppend, LinkedInfo, Position, check_link},
    },
    world,
};

/// How often one append may lose the race for the head before its sender is told to come back.
const MAX_RACES: u64 = 200;

/// Appends to one document, with one storage call while nobody else writes to it.
///
/// What it remembers is a hint. The storage's compare-and-set of the chain's link guards each
/// write, and a refusal counts only once the storage has confirmed the head that it was based on.
/// The head is taken out
/// while it is worked on, so a call that fails or is cancelled leaves nothing half changed.
pub(crate) struct Sequencer {
    id: DocId,
    binding: Binding,
    head: Option<OpenDoc>,
}

/// A durable append, whose snapshots wait for [`Sequencer::store_snapshots`].
pub(crate) struct Appended {
    pub head_seq: Seq,
    /// At the batch's last entry.
    pub link: Option<Link>,
    /// Before `entries`.
    pub start: Position,
    /// What this append added to the log: nothing, for a retry.
    pub entries: Arc<[Entry]>,
    due: Option<Due>,
    /// The memory of the append, which covers its snapshots and its state.
    pub claim: Claim,
}

/// Why one attempt stored nothing.
enum Miss {
    /// The storage has another head than the one remembered.
    Outrun,
    /// The entries do not fit the head that is remembered.
    Refused(Error),
    /// The storage failed; the entries may be stored.
    Failed(Error),
}

impl From<Error> for Miss {
    fn from(error: Error) -> Self {
        match error {
            Error::Unavailable(_) | Error::Backend(_) | Error::Corrupt(_) => Self::Failed(error),
            refusal => Self::Refused(refusal),
        }
    }
}

impl Sequencer {
    pub fn new(id: DocId, binding: Binding) -> Self {
        Self { id, binding, head: None }
    }

    /// Roughly the memory that the remembered state takes.
    pub fn weight(&self) -> usize {
        self.version()
            .map_or(0, |it| it.replica.compact_weight().unwrap_or_else(|| it.replica.weight()))
    }

    /// Has the remembered state take less memory, if its format can.
    pub async fn compact(&mut self) {
        let is_open = |head: &mut OpenDoc| {
            head.content.as_ref().is_some_and(|(replayer, it)| {
                replayer.commutes() && it.replica.compact_weight().is_none()
            })
        };
        let (weight, Some(mut head)) = (self.weight(), self.head.take_if(is_open)) else { return };
        let compact = move || {
            head.content.iter_mut().for_each(|(_, version)| version.replica.compact());
            head
        };
        self.head = work::compute(weight, compact).await.ok();
    }

    /// Frees what it remembers.
    pub fn forget(&mut self) {
        self.head = None;
    }

    pub fn doc(&self) -> Option<&DocInfo> {
        self.head.as_ref().map(|head| &head.seen.doc)
    }

    /// The remembered state, unless the document is opaque or the last call dropped it.
    pub fn version(&self) -> Option<&Version> {
        self.head.as_ref()?.content.as_ref().map(|(_, version)| version)
    }

    /// Brings the remembered head up to the storage's.
    pub async fn refresh(
        &mut self,
        storage: &dyn CollabStorage,
        policy: Policy,
    ) -> Result<&LinkedInfo> {
        if let Some(head) = self.head.take() {
            self.head = head.catch_up(storage, policy).await?;
        }
        let head = self.take_head(storage).await?;
        Ok(&self.head.insert(head).seen)
    }

    /// It has memory of its own, for which it waits with neither a state nor a connection in hand.
    pub async fn append(
        &mut self,
        storage: &dyn CollabStorage,
        policy: Policy,
        mut batch: Batch,
    ) -> Result<Appended> {
        let mut attempts = Attempts::start();
        loop {
            match attempts.run(self.race(storage, policy, &mut batch)).await {
                Err(_) if attempts.lacked_memory() => self.forget(),
                outcome => return outcome,
            }
            attempts.wait().await?;
        }
    }

    async fn race(
        &mut self,
        storage: &dyn CollabStorage,
        policy: Policy,
        batch: &mut Batch,
    ) -> Result<Appended> {
        memory::need(cost::storing(batch.entries.iter().map(Entry::size).sum())).await?;
        let mut is_fresh = batch.entries.is_empty();
        if is_fresh {
            Box::pin(self.refresh(storage, policy)).await?;
        }
        for race in 0..MAX_RACES {
            is_fresh |= self.head.is_none();
            let head = self.take_head(storage).await?;
            let seen = head.seen.clone();
            match self.attempt(storage, policy, head, batch).await {
                Ok(appended) => return Ok(appended),
                Err(Miss::Failed(error)) => return Err(error),
                Err(Miss::Outrun) => Box::pin(stand_back(race)).await,
                Err(Miss::Refused(refusal)) => {
                    // A refused patch has cost the state, and asking is cheaper than loading it.
                    let must_load = self.head.is_none();
                    if is_fresh || (must_load && linked::info(storage, &self.id).await? == seen) {
                        return Err(refusal);
                    }
                    Box::pin(self.refresh(storage, policy)).await?;
                    is_fresh = true;
                }
            }
        }
        Err(Error::unavailable("other nodes kept appending to the document first"))
    }

    /// Stores the snapshots that `appended` made due. One that fails stays due.
    pub async fn store_snapshots(&mut self, storage: &dyn CollabStorage, appended: Appended) {
        let (Some(due), Some(OpenDoc { seen, content: Some((replayer, version)) })) =
            (appended.due.filter(Due::has_snapshots), &mut self.head)
        else {
            return;
        };
        let store = due.store(storage, seen, *replayer, &appended.entries);
        match Box::pin(appended.claim.scope(store)).await {
            Ok(cadence) => version.cadence = cadence,
            Err(Error::DocNotFound | Error::HistoryDiverged { .. }) => self.head = None,
            Err(error) => {
                tracing::warn!(uid = %seen.doc.uid, error = %error.for_log(), "a snapshot failed; the next append takes one");
            }
        }
    }

    async fn take_head(&mut self, storage: &dyn CollabStorage) -> Result<OpenDoc> {
        match self.head.take() {
            Some(head) => Ok(head),
            None => Box::pin(OpenDoc::load(storage, &self.id, self.binding)).await,
        }
    }

    /// Tries to append after `head`, which it puts back only if it still matches the log.
    async fn attempt(
        &mut self,
        storage: &dyn CollabStorage,
        policy: Policy,
        mut head: OpenDoc,
        batch: &mut Batch,
    ) -> Result<Appended, Miss> {
        let admitted = self.admit(storage, &mut head, batch).await;
        let start = head.seen.head();
        if admitted.is_err() || batch.entries.is_empty() {
            self.head = Some(head);
            let (head_seq, entries) = (admitted?, Arc::default());
            let claim = Claim::current();
            return Ok(Appended { head_seq, link: batch.link, start, entries, due: None, claim });
        }
        if batch.epoch.is_some() && batch.epoch != head.seen.epoch {
            return Err(Miss::Refused(Error::SeqConflict { head: start.seq }));
        }
        let (doc, epoch) = (batch.place(&head.seen.doc)?, head.seen.epoch);
        let (content, due) = match head.content {
            Some((replayer, version)) => {
                let (version, due) = apply(version, policy, batch).await?;
                (Some((replayer, version)), Some(due))
            }
            None => (None, None),
        };
        let (entries, restores) = (&batch.entries, batch.restores);
        let append = LinkedAppend {
            uid: Some(doc.uid),
            link: start.link,
            epoch,
            entries,
            restores,
            received: batch.received,
        };
        let link = match linked::append(storage, &doc.id, append).await {
            Ok(link) => link,
            Err(Error::SeqConflict { .. } | Error::HistoryDiverged { .. } | Error::DocNotFound) => {
                return Err(Miss::Outrun);
            }
            Err(error) => return Err(Miss::Failed(error)),
        };
        let head_seq = doc.head_seq;
        self.head = Some(OpenDoc { seen: LinkedInfo { doc, link, epoch }, content });
        let entries = mem::take(&mut batch.entries).into();
        Ok(Appended { head_seq, link, start, entries, due, claim: Claim::current() })
    }

    /// Checks all that needs no replay, and leaves only the new entries in `batch`.
    async fn admit(
        &mut self,
        storage: &dyn CollabStorage,
        head: &mut OpenDoc,
        batch: &mut Batch,
    ) -> Result<Seq> {
        let doc = &head.seen.doc;
        check_uid(doc, batch.uid)?;
        let commutes = head.content.as_ref().is_none_or(|(replayer, _)| replayer.commutes());
        if !batch.has_seqs && !commutes && matches!(self.binding, Binding::Service) {
            return Err(Error::Invalid(format!(
                "entries[0]: a `{}` entry needs a seq, because its patches depend on the version \
                 they were made for; the next seq is {}",
                doc.format,
                doc.head_seq.plus(1)
            )));
        }
        batch.check_seqs(doc.head_seq)?;
        let head_seq = match batch.overlaps(doc) {
            true => Box::pin(batch.skip_stored(storage, doc)).await?,
            false => doc.head_seq,
        };
        if !batch.entries.is_empty() {
            check_link(doc, batch.link, head.seen.link)?;
        }
        Ok(head_seq)
    }
}

/// Applies the batch to `version`, whose cadence will count on none of the snapshots taken.
async fn apply(mut version: Version, policy: Policy, batch: &mut Batch) -> Result<(Version, Due)> {
    let mut due = Due::new(policy, version.cadence);
    version.make_room_for(&batch.entries, due.held(&batch.entries, version.replica.size())).await?;
    let entries = mem::take(&mut batch.entries);
    let cost = due.cost(&entries, version.replica.size());
    let apply = move || {
        let applied = entries.iter().try_for_each(|entry| {
            version.seq = entry.seq;
            version.cadence.record(entry);
            due.apply(&mut version.replica, entry)
        });
        (entries, applied.map(|()| (version, due)))
    };
    let (entries, applied) = work::compute(cost, apply).await?;
    batch.entries = entries;
    applied
}

/// Waits a random while that grows with the races lost, so that rivals fall out of step.
async fn stand_back(races_lost: u64) {
    if races_lost > 0 {
        let millis = u64::from(world::random::<1>()[0]) % races_lost.min(50);
        tokio::time::sleep(Duration::from_millis(millis)).await;
    }
}
