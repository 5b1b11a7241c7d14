//! Finding every place of a passage in one document.

use annals_model::{
    InputError, PageRequest, Seq, Snapshot, Thread,
    search::{Finder, Findings, Passage, Place, PlaceKind, in_thread},
};

use crate::{
    Error, Result,
    fair::memory::{self, cost, extent},
    postgres::log::reader::TxReader,
    room::{Version, work},
    storage::{DocReader, next_entries},
};

/// What is stored was checked on its way in. The format's reason can quote content, so it is left out.
pub(crate) fn unreadable(error: InputError) -> Error {
    match error {
        InputError::TooLarge(limit) => Error::TooLarge(limit),
        InputError::Invalid(_) => Error::Corrupt("the log does not replay".into()),
    }
}

/// A search of the log from the last snapshot up to `from`, to the head.
pub(crate) async fn follow(
    reader: &mut TxReader,
    passage: &Passage,
    from: Seq,
) -> Result<(Finder, Findings)> {
    let (format, head) = (reader.doc().format.clone(), reader.doc().head_seq);
    let (base, own, passage) = (reader.snapshot_at(from).await?, format.clone(), passage.clone());
    let (mut read, mut held) = (base.seq, extent::of_state(&format, &base.state).await?);
    memory::need(cost::searching(&format, held)).await?;
    let open = move || Finder::new(&own, &passage, &base);
    let mut finder = work::compute(8 * held.bytes, open).await?.map_err(unreadable)?;
    while read < head {
        let page = next_entries(reader, read, head).await?;
        let more =
            extent::of_patches(&format, page.iter().map(|it| it.patches.clone()).collect()).await?;
        // Without replay, nothing of an entry is kept.
        (read, held) = (
            read.plus(page.len() as u64),
            if reader.replayer().is_some() { held + more } else { more },
        );
        memory::need(cost::searching(&format, held)).await?;
        let apply = move || page.iter().try_for_each(|entry| finder.apply(entry)).map(|()| finder);
        finder = work::compute(8 * more.bytes, apply).await?.map_err(unreadable)?;
    }
    let finish = move || finder.findings().map(|findings| (finder, findings));
    work::compute(8 * held.bytes, finish).await?.map_err(unreadable)
}

async fn in_state(reader: &mut TxReader, passage: &Passage, state: Snapshot) -> Result<Vec<Place>> {
    let (format, passage) = (reader.doc().format.clone(), passage.clone());
    memory::need(cost::searching(&format, extent::of_state(&format, &state.state).await?)).await?;
    let bytes = 8 * state.state.size();
    work::compute(bytes, move || Finder::in_state(&format, &passage, &state))
        .await?
        .map_err(unreadable)
}

/// Whether the latest version or a thread may have it. It reads little of a long log.
pub(super) async fn may_have(reader: &mut TxReader, passage: &Passage) -> Result<bool> {
    let (finder, findings) = follow(reader, passage, reader.doc().head_seq).await?;
    Ok(may_be_present(&finder, &findings) || !in_threads(reader, passage).await?.is_empty())
}

pub(super) fn may_be_present(finder: &Finder, findings: &Findings) -> bool {
    finder.has_undated_values() || finder.places(findings).iter().any(|place| place.present)
}

/// Every place, given a search of the whole log. It hands that back.
pub(crate) async fn places(
    reader: &mut TxReader,
    passage: &Passage,
    searched: (Finder, Findings),
) -> Result<((Finder, Findings), Vec<Place>)> {
    let bytes = reader.doc().head_seq.since(reader.doc().earliest_seq) as usize;
    let list = move || (searched.0.places(&searched.1), searched);
    let (mut places, searched) = work::compute(bytes, list).await?;
    match reader.replayer() {
        Some(replayer) if searched.0.has_undated_values() => {
            let head = reader.doc().head_seq;
            let latest = Version::read(reader, replayer, head).await?.into_snapshot().await?;
            let values = in_state(reader, passage, latest)
                .await?
                .into_iter()
                .filter(|it| it.kind == PlaceKind::Value);
            values.for_each(|place| merge(&mut places, Place { present: true, ..place }));
        }
        Some(_) => {}
        None => in_snapshots(reader, passage, &mut places).await?,
    }
    let mut after = None;
    while let Some(version) = reader.version_after(after).await? {
        let found =
            in_state(reader, passage, Snapshot { seq: version.seq, state: version.state }).await?;
        let named = |it: Place| Place::named(version.name.as_str(), Some(version.seq), it.excerpt);
        places.extend(found.into_iter().next().map(named));
        after = Some(version.name);
    }
    places.extend(in_threads(reader, passage).await?);
    Ok((searched, places))
}

/// A value with the same surroundings is one place.
fn merge(places: &mut Vec<Place>, later: Place) {
    let is_full = places.len() >= 2 * Place::MOST && !later.present;
    match places.iter_mut().find(|it| (it.kind, &it.excerpt) == (later.kind, &later.excerpt)) {
        Some(same) => {
            (same.last_seq, same.present) =
                (same.last_seq.max(later.last_seq), same.present || later.present)
        }
        None if is_full => {}
        None => places.push(later),
    }
}

/// Without replay, the latest version is the last snapshot and the entries after it.
async fn in_snapshots(
    reader: &mut TxReader,
    passage: &Passage,
    places: &mut Vec<Place>,
) -> Result<()> {
    let last = reader.snapshot_at(reader.doc().head_seq).await?.seq;
    let mut after = reader.doc().earliest_seq;
    places.iter_mut().for_each(|it| it.present = it.last_seq > Some(last) || last == after);
    while after < last {
        for snapshot in reader.snapshots_after(after).await? {
            after = snapshot.seq;
            for place in in_state(reader, passage, snapshot).await? {
                merge(places, Place { present: after == last, ..place });
            }
        }
    }
    Ok(())
}

async fn in_threads(reader: &mut TxReader, passage: &Passage) -> Result<Vec<Place>> {
    let (mut places, mut next) = (Vec::new(), Some(None));
    while let Some(after) = next.filter(|_| places.len() < Place::MOST) {
        let (page, passage) = (reader.comments(PageRequest::after(after)).await?, passage.clone());
        let place = move |it: &Thread| {
            Some(Place::named(it.id().as_str(), None, in_thread(&passage, it.json())?))
        };
        let bytes = page.items.iter().map(|it| 8 * it.json().size()).sum();
        places.extend(
            work::compute(bytes, move || Vec::from_iter(page.items.iter().filter_map(place)))
                .await?,
        );
        next = page.next.map(Some);
    }
    Ok(places)
}
