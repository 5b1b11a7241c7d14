//! Undoing some entries with one new entry.

use annals_model::{
    Capabilities, DocId, Entry, EntryFilter, Json, Patches, Plan, Purpose, Replayer, Revert,
    Reverted, Seq, Submission, chain::Hasher, format::revert::CLIENT,
};

use super::{
    Documents,
    restore::MAX_RACES,
    tracked_replay::{state_at, stopped_at},
};
use crate::{
    Error, Result,
    fair::memory::{self, cost::Tracking, extent},
    room::{Batch, work},
    storage::{DocReader, Range, check_uid, linked, next_entries},
    world,
};

/// A revert holds a list of the content beside its tracker, and then another with its outcome.
const MEMORY_FACTOR: usize = 3;

/// The entry that undoes some others.
struct Undoing {
    /// The version before the first of them.
    base: Seq,
    present: Json,
    patches: Patches,
}

impl Documents {
    /// Appends one entry that undoes those that match, and keeps all others.
    pub async fn revert(&self, id: &DocId, request: &Revert) -> Result<Reverted> {
        if request.of == EntryFilter::default() {
            return Err(Error::invalid(
                "of: give one or more of userId, agent, clientId, from and to",
            ));
        }
        memory::patiently(|| async {
            let _turn = self.sequencers.turns.take(self.tenant).await?;
            for _ in 0..MAX_RACES {
                if let Some(reverted) = self.try_revert(id, request).await? {
                    return Ok(reverted);
                }
            }
            Err(Error::unavailable("other nodes kept appending to the document first"))
        })
        .await
    }

    /// `None` if the log moved on first, or its past was changed.
    async fn try_revert(&self, id: &DocId, request: &Revert) -> Result<Option<Reverted>> {
        // This node's writers wait, or a busy document would always outrun a revert.
        let front = if request.dry_run { None } else { Some(self.queue_for(id).await) };
        let linked::LinkedInfo { doc, link, epoch } = linked::info(&*self.storage, id).await?;
        check_uid(&doc, request.uid)?;
        let capable =
            doc.format.replayer().ok().flatten().and_then(|it| Some((it, it.capabilities()?)));
        let (replayer, capabilities) =
            capable.ok_or_else(|| Error::NotReplayable(doc.format.clone()))?;
        let (head, conflict) =
            (request.if_head.unwrap_or(doc.head_seq), Error::SeqConflict { head: doc.head_seq });
        let mut reader = self.reader(id).await?;
        check_uid(reader.doc(), Some(doc.uid))?;
        // The log is past `ifHead`. If the entry after it is this very revert, that is the answer.
        let (front, first) = match head != doc.head_seq {
            false => (front, None),
            true if request.dry_run
                || !(reader.doc().earliest_seq..doc.head_seq).contains(&head) =>
            {
                return Err(conflict);
            }
            true => {
                drop(front);
                let next = next_entries(&mut *reader, head, head.plus(1)).await?.pop();
                let is_revert = |it: &Entry| {
                    it.client_id.is_erased()
                        || (it.client_id.as_str(), &it.user_id) == (CLIENT, &request.user_id)
                };
                let Some(first) = next.filter(is_revert) else { return Err(conflict) };
                (None, Some(first))
            }
        };
        let undoing = undoing(&mut *reader, replayer, capabilities, &request.of, head).await?;
        drop(reader);
        if first
            .as_ref()
            .is_some_and(|first| Some(&first.patches) != undoing.as_ref().map(|it| &it.patches))
        {
            return Err(conflict);
        }
        let Some(Undoing { base, present, patches }) = undoing else {
            return Ok(Some(Reverted {
                head_seq: head,
                changes: Vec::new(),
                properties: Vec::new(),
            }));
        };
        let (client_id, user_id) = (CLIENT.parse()?, request.user_id.clone());
        let entry =
            Entry { seq: head.next()?, client_id, user_id, created_at: world::now(), patches };
        let (submission, head_seq) =
            (Submission::from(entry.clone()), if request.dry_run { head } else { entry.seq });
        let changes = work::blocking(move || {
            let mut tracker = (capabilities.track)(&present, Purpose::Diff)?;
            tracker.apply(&entry).and_then(|()| tracker.diff())
        });
        let (changes, properties) =
            changes.await?.map_err(|refusal| Error::refused_patch(head.plus(1), refusal))?;
        match front {
            None => self.witness_read(&doc, base).await?,
            Some(front) => {
                let batch = Batch::new(Some(doc.uid), vec![submission])?.after_link(link)?;
                match self.append_from(front, batch.restoring(base, epoch)).await {
                    Err(Error::SeqConflict { .. }) => return Ok(None),
                    appended => appended?,
                };
            }
        }
        Ok(Some(Reverted { head_seq, changes, properties }))
    }
}

/// `None` if nothing is left to undo in the version `head`. The same log gives the same patches.
async fn undoing(
    reader: &mut dyn DocReader,
    replayer: Replayer,
    capabilities: Capabilities,
    filter: &EntryFilter,
    head: Seq,
) -> Result<Option<Undoing>> {
    let (mut read, _) = Range { from: filter.from, to: filter.to }.resolve(reader.doc())?;
    let (mut base, mut plan) = (None, Plan::default());
    while read < head {
        let page = next_entries(reader, read, head).await?;
        base = base.or_else(|| Some(page.iter().find(|entry| filter.matches(entry))?.seq.minus(1)));
        page.iter()
            .filter(|entry| base.is_some_and(|base| entry.seq > base))
            .for_each(|entry| plan.expect(entry));
        read = read.plus(page.len() as u64);
    }
    let Some(base) = base else { return Ok(None) };
    let (format, start) = (replayer.name(), state_at(reader, replayer, base).await?);
    let mut cost = Tracking::new(&format, Purpose::Diff, extent::of_state(&format, &start).await?);
    let need = |cost: &Tracking| memory::need(cost.tracker() + MEMORY_FACTOR * cost.answer());
    need(&cost).await?;
    let mut reverter =
        work::blocking(move || (capabilities.reverter)(&start)).await?.map_err(stopped_at(base))?;
    reverter.plan(plan, base);
    read = base;
    while read < head {
        let (page, filter) = (next_entries(reader, read, head).await?, filter.clone());
        read = read.plus(page.len() as u64);
        cost.add(
            &page,
            extent::of_patches(&format, page.iter().map(|it| it.patches.clone()).collect()).await?,
        );
        need(&cost).await?;
        let follow = move || {
            let applied = |entry: &Entry| {
                reverter.apply(entry, filter.matches(entry)).map_err(stopped_at(entry.seq))
            };
            page.iter().try_for_each(applied).map(|()| reverter)
        };
        reverter = work::blocking(follow).await??;
    }
    let (present, filter) = (state_at(reader, replayer, head).await?, Json::of(filter)?);
    let finish = move || {
        let hash =
            Hasher::new("annals.revert.1").text(present.as_str()).text(filter.as_str()).finish();
        let patches =
            reverter.finish(u64::from_le_bytes(std::array::from_fn(|index| hash.0[index])))?;
        Ok(patches.map(|patches| Undoing { base, present, patches }))
    };
    work::blocking(finish).await?
}
