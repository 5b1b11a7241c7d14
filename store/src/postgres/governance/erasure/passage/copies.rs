//! Masking a passage in a document's snapshots, named versions and threads. Each function counts
//! what it changes, and without `unheld` only counts.

use annals_model::{
    Json, NamedVersion, PageRequest, Seq, Snapshot,
    changes::EventType,
    search::{Fill, Finder, Passage, Redactor, mask_thread},
};

use super::plan::{unless_it_breaks, would_break};
use crate::{
    Result,
    fair::memory::{self, cost, extent},
    postgres::{
        governance::{erasure::reindex, search::document::unreadable},
        log::{Unheld, changes, comments, proof, reader::TxReader, rewrite, versions},
    },
    room::{Version, work},
    storage::DocReader,
};

async fn masked_alone(
    reader: &mut TxReader,
    passage: &Passage,
    state: Snapshot,
) -> Result<Option<Json>> {
    let (format, passage) = (reader.row.doc.format.clone(), passage.clone());
    memory::need(cost::searching(&format, extent::of_state(&format, &state.state).await?)).await?;
    let bytes = 8 * state.state.size();
    let mask = move || Finder::replace_in_state(&format, &passage, &state, Fill::Mask);
    work::compute(bytes, mask).await?.map_err(unreadable)
}

/// Comes after the entries, since it replays those. `floor` is the first snapshot if that changes,
/// and `latest` is what the replay must end with.
pub(super) async fn snapshots(
    reader: &mut TxReader,
    (passage, redactor): (&Passage, &Redactor),
    (floor, latest): (Option<Snapshot>, Option<Version>),
    unheld: Option<Unheld>,
) -> Result<u64> {
    let (doc, replayer) = (reader.row.doc.clone(), reader.replayer());
    let first = redactor.first_seq().unwrap_or(Seq::MAX);
    // A client's own snapshot may carry deleted text, which a replayed one never does.
    let keeps_deleted = doc.format.capabilities().is_some_and(|it| it.keeps_deleted);
    let mut replay = match replayer.filter(|_| unheld.is_some() && first < Seq::MAX) {
        Some(replayer) => {
            let start = match floor.clone() {
                Some(floor) => floor,
                None => reader.snapshot_at(first.minus(1).max(doc.earliest_seq)).await?,
            };
            Some(unless_it_breaks(Version::open(replayer, start).await)?)
        }
        None => None,
    };
    let (mut count, mut after) = (0, None);
    loop {
        let mut pack = rewrite::next_pack(&mut reader.tx, &reader.row, after).await?;
        let (Some(last), mut is_changed) = (pack.last().map(|it| it.seq), false) else { break };
        for snapshot in &mut pack {
            let seq = snapshot.seq;
            let masked = if seq == doc.earliest_seq {
                floor.clone().map(|floor| floor.state)
            } else if replayer.is_none() {
                masked_alone(reader, passage, snapshot.clone()).await?
            } else if redactor.may_change(seq) || keeps_deleted && seq >= first {
                let Some(version) = replay.take() else {
                    count += u64::from(redactor.may_change(seq));
                    continue;
                };
                let (version, state) =
                    unless_it_breaks(version.read_on(reader, seq).await)?.with_state().await?;
                replay = Some(version);
                Some(state)
            } else {
                None
            };
            if let Some(state) = masked {
                count += u64::from(replayer.is_none() || redactor.may_change(seq));
                (snapshot.state, is_changed) = (state, true);
            }
        }
        if let Some(unheld) = unheld.filter(|_| is_changed) {
            rewrite::replace_pack(&mut reader.tx, &mut reader.row, pack, unheld).await?;
        }
        after = Some(last);
    }
    if let Some((replay, latest)) = replay.zip(latest) {
        let replayed = unless_it_breaks(replay.read_on(reader, doc.head_seq).await)?;
        if !proof::matches(replayed, latest.into_snapshot().await?.state).await?.1 {
            return Err(would_break());
        }
    }
    Ok(count)
}

/// Comes after the snapshots.
pub(super) async fn named_versions(
    reader: &mut TxReader,
    (passage, redactor): (&Passage, &Redactor),
    unheld: Option<Unheld>,
) -> Result<u64> {
    let (mut count, mut after) = (0, None);
    while let Some(version) = reader.version_after(after).await? {
        let (seq, state) = (version.seq, version.state.clone());
        after = Some(version.name.clone());
        let masked = match reader.replayer().filter(|_| seq >= reader.row.doc.earliest_seq) {
            Some(_) if !redactor.may_change(seq) => None,
            Some(_) if unheld.is_none() => Some(state),
            Some(replayer) => {
                Some(Version::read(reader, replayer, seq).await?.into_snapshot().await?.state)
            }
            None => masked_alone(reader, passage, Snapshot { seq, state }).await?,
        };
        count += u64::from(masked.is_some());
        if let Some((state, unheld)) = masked.zip(unheld) {
            let TxReader { tx, row } = reader;
            versions::delete(tx, row, &version.name, unheld).await?;
            versions::add(tx, row, NamedVersion { state, ..version }).await?;
        }
    }
    Ok(count)
}

pub(super) async fn threads(
    reader: &mut TxReader,
    passage: &Passage,
    unheld: Option<Unheld>,
) -> Result<u64> {
    let (TxReader { tx, row }, mut count, mut next) = (reader, 0, Some(None));
    while let Some(after) = next {
        let page = comments::page(tx, row, PageRequest::after(after)).await?;
        for thread in &page.items {
            let passage = passage.clone();
            let masked =
                comments::examine(thread, move |thread| mask_thread(&passage, thread)).await??;
            count += u64::from(masked.is_some());
            let Some((masked, unheld)) = masked.zip(unheld) else { continue };
            let is_marked = reindex::is_marked(tx, row.key, thread.id()).await?;
            comments::take(tx, row, thread.id(), unheld).await?;
            comments::add(tx, row, &masked).await?;
            if is_marked {
                reindex::mark(tx, row.key, thread.id()).await?;
            }
            changes::note(tx, row, EventType::CommentSaved, None, Some(thread.id())).await?;
        }
        next = page.next.map(Some);
    }
    Ok(count)
}
