//! Reading one document in many steps.

use annals_model::{
    Budget, DocId, DocInfo, Entry, NamedVersion, Page, PageRequest, Seq, Slice, Snapshot, Thread,
    ThreadKey, Timestamp, VersionName,
    archive::ChainLine,
    chain::ActorProof,
    governance::{KeptThread, Receipt},
    signature::Signed,
    timeline::{Contributor, Stretch},
};
use async_trait::async_trait;

use super::{
    CollabStorage, Entries, Range, check_uid, linked::LinkedInfo, replay_cache::CacheKind,
};
use crate::{Error, Result, room::gap_after};

/// One step of a long read: small enough that abandoning the read wastes little.
const STEP: Budget = Budget { entries: 4096, bytes: 1 << 20 };

/// One document as it was at one moment. A step gives that moment's data, or fails.
///
/// Every seq passed in must lie between the floor and the head of [`DocReader::doc`]. A reader
/// may hold a database connection, so drop it soon.
#[async_trait]
pub trait DocReader: Send {
    fn doc(&self) -> &DocInfo;

    /// The time of the last entry that was pruned, if the storage remembers it. Without it, the
    /// version at the floor cannot be found by time.
    fn floor_time(&self) -> Option<Timestamp> {
        None
    }

    /// The greatest snapshot at or before `seq`.
    async fn snapshot_at(&mut self, seq: Seq) -> Result<Snapshot>;

    /// The first few snapshots after `after`, in order. Empty only if there are none.
    async fn snapshots_after(&mut self, after: Seq) -> Result<Vec<Snapshot>>;

    /// The leading entries of `(after, to]` that fit the budget.
    async fn entries(&mut self, after: Seq, to: Seq, budget: Budget) -> Result<Vec<Entry>>;

    /// The last entry written at or before `time`, or the floor if no kept one was.
    ///
    /// Times never run backwards in a log, so the default finds it by bisection.
    async fn last_written_by(&mut self, time: Timestamp) -> Result<Seq> {
        let (mut found, mut too_late) = (self.doc().earliest_seq, self.doc().head_seq.plus(1));
        while too_late.since(found) > 1 {
            let middle = found.plus(too_late.since(found) / 2);
            let probe = self.entries(middle.minus(1), middle, Budget::entries(1)).await?.pop();
            if probe.ok_or_else(|| gap_after(middle.minus(1)))?.created_at <= time {
                found = middle;
            } else {
                too_late = middle;
            }
        }
        Ok(found)
    }

    /// Some stretches of the log, oldest first, of which the last ends at `to`. That lies above the floor.
    #[doc(hidden)]
    async fn stretches_before(&mut self, to: Seq) -> Result<Vec<Stretch<Contributor>>> {
        let floor = self.doc().earliest_seq;
        last_stretches(self, floor, to).await
    }

    /// What [`CollabStorage::cache`] must be told. `None` if the storage keeps no such thing.
    #[doc(hidden)]
    fn basis(&self) -> Option<LinkedInfo> {
        None
    }

    /// How many snapshots lie before `seq`. Only a storage with a [`DocReader::basis`] tells.
    #[doc(hidden)]
    async fn count_snapshots(&mut self, _seq: Seq) -> Result<Option<u64>> {
        Ok(None)
    }

    /// The JSON of the last cached replay that ends at or before `seq`.
    #[doc(hidden)]
    async fn cached(&mut self, _kind: CacheKind, _seq: Seq) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }

    /// The ends of the document's hash chain, if the storage keeps one. Fails on forged ends.
    fn chain(&self) -> Result<Option<ChainLine>> {
        Ok(None)
    }

    /// The receipts of the redactions that have changed that chain, oldest first.
    #[doc(hidden)]
    async fn redactions(&mut self) -> Result<Vec<Signed<Receipt>>> {
        Ok(Vec::new())
    }

    /// As [`DocReader::entries`], with what the chain needs of each author where there is one.
    async fn chained_entries(
        &mut self,
        after: Seq,
        to: Seq,
        budget: Budget,
    ) -> Result<Vec<(Entry, Option<ActorProof>)>> {
        Ok(self.entries(after, to, budget).await?.into_iter().map(|entry| (entry, None)).collect())
    }

    async fn comments(&mut self, page: PageRequest<ThreadKey>) -> Result<Page<Thread, ThreadKey>>;

    /// Some of the threads that legal holds have kept, oldest first. The default has no holds.
    async fn kept_threads(&mut self, _after: Option<u64>) -> Result<Page<KeptThread, u64>> {
        Ok(Page::empty())
    }

    /// The named version that follows `after` by name, or the first. None lies past the head.
    ///
    /// The default suits an adapter without named versions.
    async fn version_after(&mut self, _after: Option<VersionName>) -> Result<Option<NamedVersion>> {
        Ok(None)
    }
}

/// One step of reading `(after, to]`: its leading entries, at least one unless it is empty.
pub(crate) async fn next_entries(
    reader: &mut dyn DocReader,
    after: Seq,
    to: Seq,
) -> Result<Vec<Entry>> {
    if after >= to {
        return Ok(Vec::new());
    }
    let entries = reader.entries(after, to, STEP).await?;
    match entries.first() {
        Some(first) if first.seq.since(after) == 1 => Ok(entries),
        _ => Err(gap_after(after)),
    }
}

/// The stretches of the last few thousand entries of `(after, to]`.
pub(crate) async fn last_stretches<R: DocReader + ?Sized>(
    reader: &mut R,
    after: Seq,
    to: Seq,
) -> Result<Vec<Stretch<Contributor>>> {
    let (mut at, mut stretches) = (after.max(to.minus(STEP.entries as u64)), Vec::new());
    while at < to {
        let entries = reader.entries(at, to, STEP).await?;
        at = entries.last().ok_or_else(|| gap_after(at))?.seq;
        stretches.extend(Stretch::of_entries(&entries));
    }
    Ok(stretches)
}

/// A reader for any adapter: one call for each step.
pub(super) struct Stepwise<'a, S: ?Sized> {
    pub storage: &'a S,
    pub doc: DocInfo,
}

#[async_trait]
impl<S: CollabStorage + ?Sized> DocReader for Stepwise<'_, S> {
    fn doc(&self) -> &DocInfo {
        &self.doc
    }

    async fn snapshot_at(&mut self, seq: Seq) -> Result<Snapshot> {
        let slice = self.storage.history(&self.doc.id, Range::new(seq, seq), Budget::NONE).await?;
        let slice = slice.ok_or(Error::DocNotFound)?;
        check_uid(&slice.doc, Some(self.doc.uid))?;
        Ok(slice.snapshot)
    }

    async fn snapshots_after(&mut self, after: Seq) -> Result<Vec<Snapshot>> {
        // The contract only looks backwards, so bisect for the first snapshot after `after`.
        let mut first = self.snapshot_at(self.doc.head_seq).await?;
        let mut none_up_to = after;
        while first.seq.since(none_up_to) > 1 {
            let middle = none_up_to.plus(first.seq.since(none_up_to) / 2);
            match self.snapshot_at(middle).await? {
                earlier if earlier.seq > after => first = earlier,
                _ => none_up_to = middle,
            }
        }
        Ok(if first.seq > after { vec![first] } else { Vec::new() })
    }

    async fn entries(&mut self, after: Seq, to: Seq, budget: Budget) -> Result<Vec<Entry>> {
        let page = self.storage.entries(&self.doc.id, Range::new(after, to), budget).await?;
        let page = page.ok_or(Error::DocNotFound)?;
        check_uid(&page.doc, Some(self.doc.uid))?;
        Ok(page.entries)
    }

    async fn comments(&mut self, page: PageRequest<ThreadKey>) -> Result<Page<Thread, ThreadKey>> {
        let page = self.storage.list_comments(&self.doc.id, page).await?;
        let doc = self.storage.info(&self.doc.id).await?.ok_or(Error::DocNotFound)?;
        check_uid(&doc, Some(self.doc.uid))?;
        Ok(page)
    }

    async fn version_after(
        &mut self,
        mut after: Option<VersionName>,
    ) -> Result<Option<NamedVersion>> {
        let id = &self.doc.id;
        let found = loop {
            let page = match self.storage.list_versions(id, PageRequest { after, limit: 1 }).await {
                Err(Error::Unsupported(_)) => return Ok(None),
                page => page?.ok_or(Error::DocNotFound)?,
            };
            let Some(next) = page.items.into_iter().next() else { break None };
            // It may have been deleted since, or be of an entry that this reader does not have.
            match self.storage.named_version(id, &next.name).await? {
                Some(version) if version.seq <= self.doc.head_seq => break Some(version),
                _ => after = Some(next.name),
            }
        };
        check_uid(&self.storage.info(id).await?.ok_or(Error::DocNotFound)?, Some(self.doc.uid))?;
        Ok(found)
    }
}

pub(super) async fn entries_from_history<S: CollabStorage + ?Sized>(
    storage: &S,
    id: &DocId,
    range: Range,
    budget: Budget,
) -> Result<Option<Entries>> {
    // The budget cannot be passed on: the entries before the range would use it up.
    let one_past_budget = range.from.map(|from| from.plus(budget.entries as u64).plus(1));
    let narrowed = Range { to: range.to.into_iter().chain(one_past_budget).min(), ..range };
    let Some(Slice { doc, entries, .. }) = storage.history(id, narrowed, Budget::UNLIMITED).await?
    else {
        return Ok(None);
    };
    let (after, _) = range.resolve(&doc)?;
    let (entries, more) = budget.take(entries.iter().filter(|entry| entry.seq > after));
    Ok(Some(Entries { doc, entries, more }))
}
