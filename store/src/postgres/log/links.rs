//! Comparing a caller's link with the stored chain, and reading entries with their links.

use annals_model::{
    Budget, Entry, Seq,
    chain::{self, Hash},
};

use super::{
    actors,
    documents::DocRow,
    segments::{self, Segment},
};
use crate::{
    Error, Result,
    postgres::db::Tx,
    room::work,
    storage::{
        Entries, Range,
        linked::{LinkedEntries, Position, check_link},
    },
};

/// Passes a position that the log has. One that has been pruned cannot be told.
pub(crate) async fn check(tx: &mut Tx, row: &DocRow, given: Position) -> Result<()> {
    if given.link.is_none() {
        return Ok(());
    }
    if given.seq < row.doc.earliest_seq {
        return Err(Error::HistoryPruned { earliest: row.doc.earliest_seq });
    }
    if given.seq > row.doc.head_seq {
        return Err(Error::HistoryDiverged { head: row.doc.head_seq });
    }
    check_link(&row.doc, given.link, Some(at(tx, row, given.seq).await?))
}

/// The leading entries of `range` that fit the budget, if the range starts at the link `given`.
pub(crate) async fn entries(
    tx: &mut Tx,
    row: &DocRow,
    range: Range,
    given: Option<Hash>,
    budget: Budget,
) -> Result<LinkedEntries> {
    let (after, to) = range.resolve(&row.doc)?;
    let start = Position { seq: range.from.unwrap_or(after), link: given };
    let (entries, links, link) = match given {
        None => {
            let entries = segments::entries(tx, row, after, to, budget).await?;
            let link = at(tx, row, after.plus(entries.len() as u64)).await?;
            (entries, Vec::new(), link)
        }
        Some(given) => {
            let (entries, links) = follow(tx, row, (after, to), given, budget).await?;
            let link = links.last().copied().unwrap_or(given);
            // Only the right start leads to the head's link, which spares most followers a lookup.
            if link != row.head_link || start.seq.plus(links.len() as u64) != row.doc.head_seq {
                check(tx, row, start).await?;
            }
            (entries, links, link)
        }
    };
    let more = (entries.len() as u64) < to.since(after);
    let page = Entries { doc: row.doc.clone(), entries, more };
    Ok(LinkedEntries { page, link: Some(link), links })
}

async fn at(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<Hash> {
    if seq == row.doc.head_seq { Ok(row.head_link) } else { link_at(tx, row, seq).await }
}

/// The leading entries of `(after, to]`, and the links that they give after `link`.
async fn follow(
    tx: &mut Tx,
    row: &DocRow,
    (mut after, to): (Seq, Seq),
    mut link: Hash,
    mut budget: Budget,
) -> Result<(Vec<Entry>, Vec<Hash>)> {
    let mut authored = Vec::new();
    while after < to && !budget.is_spent() {
        let records = segments::records(tx, row, (after, to), budget).await?;
        let actors = actors::of_records(tx, row, &records).await?;
        for record in records {
            let (entry, author) = actors.entry(record)?;
            if !budget.admit(&entry) {
                break;
            }
            after = entry.seq;
            authored.push((entry, author));
        }
    }
    let bytes = authored.iter().map(|(entry, _)| entry.size()).sum();
    let step = move |(entry, author)| {
        link = chain::link(link, &entry, author);
        (entry, link)
    };
    work::compute(bytes, move || authored.into_iter().map(step).unzip()).await
}

/// The chain at `seq`, as the stored links and entries give it.
pub(crate) async fn link_at(tx: &mut Tx, row: &DocRow, seq: Seq) -> Result<Hash> {
    if seq == row.doc.earliest_seq {
        return Ok(row.floor_link);
    }
    let segment = segments::containing(tx, row, seq).await?;
    link_within(tx, row, &segment, seq).await
}

/// The chain at `seq`, which `segment` holds. A wrong one would not lead to the head's.
pub(super) async fn link_within(
    tx: &mut Tx,
    row: &DocRow,
    segment: &Segment,
    seq: Seq,
) -> Result<Hash> {
    if seq == segment.last_seq {
        return Ok(segment.link);
    }
    let before = segment.first_seq.minus(1);
    let mut link = if before > row.doc.earliest_seq {
        segments::containing(tx, row, before).await?.link
    } else {
        row.floor_link
    };
    let records = segment.records(before, seq)?;
    let actors = actors::of_records(tx, row, &records).await?;
    for record in records {
        let (entry, actor) = actors.entry(record)?;
        link = chain::link(link, &entry, actor);
    }
    Ok(link)
}
