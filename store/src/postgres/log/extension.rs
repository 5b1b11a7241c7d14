//! New entries on their way into segments: chained, given their actors, and cut into runs.

use std::{mem, sync::Arc};

use annals_model::{
    Entry,
    chain::{self, Hash},
};

use super::{
    actors::{Actor, Cast},
    codec::Record,
    row::DocRow,
    segments::{MAX_BYTES, MAX_ENTRIES, Segment},
};
use crate::{Result, postgres::transaction::Tx, room::work};

/// Moves the head of `row` past `entry`, which must have passed `check_append`.
pub(super) fn chain(
    row: &mut DocRow,
    cast: &mut Arc<Cast>,
    entry: Entry,
    new_actors: &mut Vec<Actor>,
) -> Record {
    let (actor, digest) = cast.find(&entry).unwrap_or_else(|| {
        let (actor, digest) = Arc::make_mut(cast).enrol(row, &entry);
        let number = actor.number;
        new_actors.push(actor);
        (number, digest)
    });
    row.head_link = chain::link(row.head_link, &entry, digest);
    (row.doc.head_seq, row.doc.updated_at) = (entry.seq, entry.created_at);
    Record { seq: entry.seq, at: entry.created_at, actor, patches: entry.patches }
}

/// Entries that a document's head has passed, and that are yet to be stored.
pub(super) struct Extension {
    pub cast: Arc<Cast>,
    new_actors: Vec<Actor>,
    /// Each with the link after it.
    full_runs: Vec<(Vec<Record>, Hash)>,
    run: Vec<Record>,
    run_bytes: usize,
}

impl Extension {
    pub fn add(&mut self, row: &mut DocRow, entries: impl IntoIterator<Item = Entry>) {
        for entry in entries {
            self.run_bytes += entry.patches.as_str().len();
            self.run.push(chain(row, &mut self.cast, entry, &mut self.new_actors));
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

impl Tx {
    pub(super) async fn begin_extension(&mut self, row: &mut DocRow) -> Result<Extension> {
        self.spill_tail(row).await?;
        let cast = Arc::new(self.cast(row).await?);
        let (new_actors, full_runs, run) = Default::default();
        Ok(Extension { cast, new_actors, full_runs, run, run_bytes: 0 })
    }

    /// Stores the new actors, and the runs that have ended.
    pub(super) async fn store_extension(
        &mut self,
        row: &mut DocRow,
        extension: &mut Extension,
    ) -> Result<()> {
        let (actors, runs) =
            (mem::take(&mut extension.new_actors), mem::take(&mut extension.full_runs));
        if !actors.is_empty() {
            self.insert_actors(row, &actors).await?;
        }
        if runs.is_empty() {
            return Ok(());
        }
        let bytes = runs.iter().flat_map(|(run, _)| run).map(|it| it.patches.as_str().len()).sum();
        let encode = move || runs.iter().map(|(run, link)| Segment::of(run, *link)).collect();
        let segments: Result<Vec<_>> = work::compute(bytes, encode).await?;
        self.insert_segments(row, &segments?).await
    }
}
