//! New entries on their way into segments: chained, given their actors, and cut into runs.

use std::{mem, sync::Arc};

use annals_model::{
    Entry,
    chain::{self, Hash},
};

use super::{
    actors::{self, Actor, KnownActors},
    codec::Record,
    documents::DocRow,
    segments::{self, MAX_BYTES, MAX_ENTRIES, Segment},
    tail,
};
use crate::{Result, postgres::db::Tx, room::work};

/// Moves the head of `row` past `entry`, which must have passed `check_append`.
pub(super) fn chain(
    row: &mut DocRow,
    known: &mut Arc<KnownActors>,
    entry: Entry,
    new_actors: &mut Vec<Actor>,
) -> Record {
    let (actor, digest) = known.find(&entry).unwrap_or_else(|| {
        let (actor, digest) = Arc::make_mut(known).add_actor(row, &entry);
        let number = actor.number;
        new_actors.push(actor);
        (number, digest)
    });
    row.head_link = chain::link(row.head_link, &entry, digest);
    (row.doc.head_seq, row.doc.updated_at) = (entry.seq, entry.created_at);
    Record { seq: entry.seq, at: entry.created_at, actor, patches: entry.patches }
}

/// Entries that a document's head has passed, and that are yet to be stored.
pub(crate) struct PendingEntries {
    pub known: Arc<KnownActors>,
    new_actors: Vec<Actor>,
    /// Each with the link after it.
    full_runs: Vec<(Vec<Record>, Hash)>,
    run: Vec<Record>,
    run_bytes: usize,
}

impl PendingEntries {
    pub fn add(&mut self, row: &mut DocRow, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            self.run_bytes += entry.patches.size();
            self.run.push(chain(row, &mut self.known, entry, &mut self.new_actors));
            if self.run.len() == MAX_ENTRIES || self.run_bytes >= MAX_BYTES {
                self.end_run(row);
            }
        }
    }

    /// Makes a segment of the last run, however short.
    pub fn end_run(&mut self, row: &DocRow) {
        if !self.run.is_empty() {
            self.full_runs.push((mem::take(&mut self.run), row.head_link));
            self.run_bytes = 0;
        }
    }
}

pub(crate) async fn begin(tx: &mut Tx, row: &mut DocRow) -> Result<PendingEntries> {
    tail::spill(tx, row).await?;
    let known = Arc::new(actors::known(tx, row).await?);
    let (new_actors, full_runs, run) = Default::default();
    Ok(PendingEntries { known, new_actors, full_runs, run, run_bytes: 0 })
}

/// Stores the new actors, and the runs that have ended.
pub(crate) async fn store(
    tx: &mut Tx,
    row: &mut DocRow,
    pending: &mut PendingEntries,
) -> Result<()> {
    let (actors, runs) = (mem::take(&mut pending.new_actors), mem::take(&mut pending.full_runs));
    if !actors.is_empty() {
        actors::insert(tx, row, &actors).await?;
    }
    if runs.is_empty() {
        return Ok(());
    }
    let bytes = runs.iter().flat_map(|(run, _)| run).map(|it| it.patches.size()).sum();
    let encode = move || runs.iter().map(|(run, link)| Segment::of(run, *link)).collect();
    let segments: Result<Vec<_>> = work::compute(bytes, encode).await?;
    segments::insert(tx, row, &segments?).await
}
