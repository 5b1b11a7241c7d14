//! What a blame knows at one version, so that a later blame can go on from there.

use std::{collections::HashMap, ops::Range, sync::Arc};

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::{
    Attribution, Part, Stamp, first_id,
    matching::{Match, Rules, Texts},
    removals::Removals,
    stamp_of,
};
use crate::{
    AgentId, Seq, Timestamp, UserId,
    content::{
        Edit,
        flat::{Flat, number},
    },
};

/// The stamps from here on stand for the edits of the origins that a blame went on from.
pub(super) const EARLIER: Stamp = 1 << 31;

/// Who wrote each part of one version, and of what was removed shortly before it.
///
/// Its size follows the document and not the history. Numbers are differences from the row before,
/// so that it compresses well.
#[derive(Debug, Serialize, Deserialize)]
pub struct Origins {
    seq: Seq,
    authors: Vec<Author>,
    /// The seq, the time in milliseconds, and the index of the author.
    edits: Vec<(u64, i64, usize)>,
    version: Sourced,
    removals: Removals<Sourced>,
}

type Author = (Option<UserId>, Option<AgentId>, Option<Arc<[UserId]>>);

/// A flat text with the source of each byte.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Sourced {
    text: String,
    seams: Vec<usize>,
    /// The length, the writer's stamp, the rest of the source, and the placer's stamp less the writer's.
    runs: Vec<(usize, i64, u32, i64)>,
}

impl Sourced {
    fn of(flat: &Flat, parts: impl Iterator<Item = Part>, stamps: &HashMap<Stamp, Stamp>) -> Self {
        let (saved, mut last) = (|stamp| i64::from(*stamps.get(&stamp).unwrap_or(&stamp)), 0);
        let run = |Part { range, source, placed, .. }| {
            let writer = saved(stamp_of(source));
            let step = writer - std::mem::replace(&mut last, writer);
            (range.len(), step, source as u32, saved(placed) - writer)
        };
        Self { text: flat.text.clone(), seams: flat.seams.clone(), runs: parts.map(run).collect() }
    }

    /// Each run's bytes, source and placer.
    fn runs(&self) -> impl Iterator<Item = (Range<usize>, u64, Stamp)> {
        self.runs.iter().scan((0, 0), |(end, writer), (len, step, rest, placed)| {
            (*end, *writer) = (*end + len, *writer + step);
            let source = first_id(*writer as Stamp) | u64::from(*rest);
            Some((*end - len..*end, source, (*writer + placed) as Stamp))
        })
    }

    /// Its ids are the sources.
    fn flat(&self) -> Flat {
        let mut flat = Flat::default();
        (flat.text, flat.seams) = (self.text.clone(), self.seams.clone());
        self.runs().for_each(|(range, source, _)| number(&mut flat.ids, range.start, source));
        flat
    }
}

impl Origins {
    /// A tracker that goes on from origins must start this many entries before them, or at the floor.
    /// Yjs needs the deleted text of those entries to recognize an undo.
    pub const OVERLAP: u64 = 2048;

    pub fn seq(&self) -> Seq {
        self.seq
    }

    /// How many entries it names.
    pub(super) fn entries(&self) -> usize {
        self.edits.len()
    }
}

/// The parts of a text whose ids are its sources.
fn own_parts(flat: &Flat) -> impl Iterator<Item = Part> {
    flat.ids_in(flat.all()).map(|(range, id)| Part { range, id, source: id, placed: stamp_of(id) })
}

impl Attribution {
    /// `latest` is the whole of the version `seq`.
    pub(crate) fn origins(&self, seq: Seq, latest: &Flat) -> Origins {
        let parts = || self.parts(latest, latest.all());
        let all = parts().chain(self.removals.texts().flat_map(own_parts));
        let stamps = all.flat_map(|part| [stamp_of(part.source), part.placed]);
        let mut named = Vec::from_iter(stamps.filter_map(|it| Some((self.edit(it)?.seq, it))));
        named.sort_unstable();
        named.dedup();

        let (mut authors, mut last) = (IndexSet::new(), (Seq::ZERO, 0));
        let edits = named.iter().filter_map(|(_, stamp)| self.edit(*stamp)).map(|edit| {
            let (author, _) = authors.insert_full((&edit.user_id, &edit.agent, &edit.candidates));
            let (seq, millis) = std::mem::replace(&mut last, (edit.seq, edit.at.millis()));
            (edit.seq.since(seq), edit.at.millis() - millis, author)
        });
        let edits = edits.collect();
        let stamps = named.iter().map(|(_, stamp)| *stamp).zip(EARLIER..).collect();
        Origins {
            seq,
            authors: authors.iter().map(|it| (it.0.clone(), it.1.clone(), it.2.clone())).collect(),
            edits,
            version: Sourced::of(latest, parts(), &stamps),
            removals: self.removals.map(|flat| Sourced::of(flat, own_parts(flat), &stamps)),
        }
    }

    /// Replaces all that it knows of `latest`, which is the version that `origins` are of.
    pub(crate) fn resume(&mut self, origins: &Origins, latest: &Flat) {
        let edits = origins.edits.iter().scan((Seq::ZERO, 0), |(seq, millis), edit| {
            (*seq, *millis) = (seq.plus(edit.0), *millis + edit.1);
            let (user_id, agent, candidates) = origins.authors[edit.2].clone();
            let at = Timestamp::from_millis(*millis).ok()?;
            Some(Edit { seq: *seq, user_id, agent, at, candidates })
        });
        self.earlier = edits.collect();
        self.removals = origins.removals.map(Sourced::flat).indexed();

        // Later entries can show which editor a Yjs document has, and so change how it is read.
        let matches = match origins.version.text == latest.text {
            true => vec![Match { old: 0, new: 0, len: latest.text.len() }],
            false => {
                Texts { old: &origins.version.flat(), new: latest }.explain(&[], Rules::COMPARED)
            }
        };
        let runs = Vec::from_iter(origins.version.runs());
        for found in matches {
            let old = found.old_range();
            let later = &runs[runs.partition_point(|(run, ..)| run.end <= old.start)..];
            for (run, source, placed) in later.iter().take_while(|(run, ..)| run.start < old.end) {
                let start = run.start.max(old.start);
                let new = found.at_old(start..run.end.min(old.end)).new_range();
                for (range, id) in latest.ids_in(new.clone()) {
                    let offset = start - run.start + range.start - new.start;
                    self.assign(id, range.len(), source + offset as u64, *placed);
                }
            }
        }
    }
}
