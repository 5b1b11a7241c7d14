//! Following one document's log in search of a passage.

use std::{
    collections::{HashMap, hash_map},
    ops::Range,
};

use super::{
    ALIVE, Fill, Marked, Node, Passage, Piece, Place, PlaceKind, Quotation, Redactor, TextLog,
    Tracer,
    place::CONTEXT,
    scan::{Occurrence, scan},
    values::{self, Known},
};
use crate::{
    Entry, FormatName, InputError, Json, Patches, ReceiptId, Seq, Snapshot, UserId, chain::Hash,
};

pub struct Finder {
    /// `None` for a format that Annals does not replay, of which every string is a value.
    pub(super) tracer: Option<Box<dyn Tracer>>,
    pub(super) log: TextLog,
    pub(super) base: Seq,
    /// The tick at which the snapshot and each entry ended.
    ends: Vec<u32>,
    /// Each user, with the first of the sources that they made in a row.
    users: Vec<(usize, Option<UserId>)>,
    restores: Vec<[u32; 2]>,
}

/// What the entries so far have.
pub struct Findings {
    pub(super) pieces: Vec<Piece>,
    occurrences: Vec<Occurrence>,
}

impl Finder {
    pub fn new(
        format: &FormatName,
        passage: &Passage,
        base: &Snapshot,
    ) -> Result<Self, InputError> {
        Self::with_log(format, TextLog::new(passage.clone()), base)
    }

    fn with_log(
        format: &FormatName,
        mut log: TextLog,
        base: &Snapshot,
    ) -> Result<Self, InputError> {
        let (mut tracer, json) = (super::tracer(format), base.state.as_str());
        if let Some(tracer) = &mut tracer {
            tracer.open(&Node::read(json, &mut 0), &mut log)?;
        }
        values::search(
            json,
            if tracer.is_some() { Known::Format } else { Known::Nothing },
            &mut log,
        );
        Ok(Self {
            tracer,
            log,
            base: base.seq,
            ends: vec![0],
            users: vec![(0, None)],
            restores: Vec::new(),
        })
    }

    /// The last version that it has been given.
    pub fn seq(&self) -> Seq {
        self.base.plus(self.log.source.into())
    }

    /// Follows the next stored entry. After an error it must be dropped.
    pub fn apply(&mut self, entry: &Entry) -> Result<(), InputError> {
        let (log, json, before) =
            (&mut self.log, entry.patches.as_str(), self.ends[self.ends.len() - 1]);
        log.source += 1;
        if let Some(tracer) = &mut self.tracer {
            let patches = Node::read(json, &mut 0);
            let (patches, record) = patches
                .items()
                .split_at(patches.items().len().saturating_sub(tracer.recorded(entry)));
            for patch in patches {
                log.tick += 2;
                tracer.apply(patch, log)?;
            }
            record.iter().for_each(|patch| log.skip(patch));
        }
        log.tick = log.tick.max(before + 2);
        values::search(
            json,
            if self.tracer.is_some() { Known::Format } else { Known::Nothing },
            log,
        );
        if let Some(meta) = entry.patches.meta() {
            // Its positions are its own, so a redactor searches it again.
            let kept = log.hit_locations.len();
            values::search(meta.as_str(), Known::Meta, log);
            log.hit_locations.truncate(kept);
        }
        log.spend(2 * (log.tick - before) as usize)?;
        self.ends.push(log.tick);
        if self.users.last().is_none_or(|(_, user)| *user != entry.user_id) {
            self.users.push((self.ends.len() - 1, entry.user_id.clone()));
        }
        let restored = entry.restored_from().filter(|seq| *seq >= self.base);
        let then = restored.and_then(|seq| self.ends.get(seq.since(self.base) as usize));
        self.restores.extend(then.map(|then| [log.tick + 1, then + 1]));
        Ok(())
    }

    pub fn findings(&mut self) -> Result<Findings, InputError> {
        let pieces = self.tracer.as_mut().map_or(Vec::new(), |tracer| tracer.pieces(&mut self.log));
        Ok(Findings { occurrences: scan(&pieces, &mut self.log)?, pieces })
    }

    /// 0 for the snapshot, and `n` for the `n`th entry.
    fn source_at(&self, tick: u32) -> usize {
        self.ends.partition_point(|end| end + 1 < tick)
    }

    /// The versions that had what lived so long. One that no entry ended with counts for its entry.
    pub(super) fn versions(&self, life: &Range<u32>) -> (Seq, Seq) {
        let [first, end] = [life.start, life.end].map(|tick| self.source_at(tick) as u64);
        (self.base.plus(first), self.base.plus(end.saturating_sub(1).max(first)))
    }

    fn place(&self, kind: PlaceKind, life: &Range<u32>, excerpt: Quotation) -> Place {
        let ((first, last), source) = (self.versions(life), self.source_at(life.start));
        let (_, user_id) =
            self.users[self.users.partition_point(|(first, _)| *first <= source) - 1].clone();
        let (first_seq, last_seq) = (Some(first), Some(last));
        Place {
            kind,
            name: None,
            present: life.end == ALIVE,
            first_seq,
            last_seq,
            user_id,
            excerpt,
        }
    }

    /// Oldest first, and at most [`Place::MOST`] of each kind beside the one that lasted longest.
    ///
    /// A value is present only where the format tells its lifetime; see [`Finder::has_undated_values`].
    pub fn places(&self, findings: &Findings) -> Vec<Place> {
        let mut found = Vec::from_iter(&findings.occurrences);
        found.sort_by_key(|it| it.life.start);
        // Text that begins with the same unit is one place, and so is text that an entry wrote anew.
        let (mut merged, mut by_unit, mut by_end) =
            (Vec::<(&Occurrence, Range<u32>)>::new(), HashMap::new(), HashMap::new());
        for it in found {
            let rewritten = || by_end.remove(&self.source_at(it.life.start));
            let index =
                by_unit.get(&it.units[0].start).copied().or_else(rewritten).unwrap_or_else(|| {
                    merged.push((it, it.life.clone()));
                    merged.len() - 1
                });
            merged[index].1.end = merged[index].1.end.max(it.life.end);
            by_unit.insert(it.units[0].start, index);
            if self.source_at(it.life.end) > self.source_at(it.life.start) {
                by_end.insert(self.source_at(it.life.end), index);
            }
        }
        let (mut values, mut by_excerpt) = (Vec::<(&Quotation, Range<u32>)>::new(), HashMap::new());
        for hit in &self.log.hits {
            match by_excerpt.entry(&hit.excerpt) {
                hash_map::Entry::Vacant(entry) => {
                    entry.insert(values.len());
                    values.push((&hit.excerpt, hit.life.clone()));
                }
                hash_map::Entry::Occupied(entry) => {
                    let life = &mut values[*entry.get()].1;
                    *life = life.start.min(hit.life.start)..life.end.max(hit.life.end);
                }
            }
        }
        values.sort_by_key(|(_, life)| life.start);
        let texts = listed(merged).map(|(it, life)| {
            self.place(PlaceKind::Text, &life, self.excerpt(it, &findings.pieces))
        });
        texts
            .chain(listed(values).map(|(it, life)| self.place(PlaceKind::Value, &life, it.clone())))
            .collect()
    }

    /// Whether only a search of the latest version can tell which values are present.
    pub fn has_undated_values(&self) -> bool {
        self.log.hits.iter().any(|hit| !hit.is_life_known)
    }

    fn excerpt(&self, found: &Occurrence, pieces: &[Piece]) -> Quotation {
        let ([first, last], log) = (found.pieces, &self.log);
        let is_there = |piece: &&Piece| piece.life.contains(&found.life.start);
        let own = pieces[first].units.start..found.units[0].start;
        let before = pieces[..first].iter().rev().filter(is_there).map(|it| it.units.clone());
        let before = std::iter::once(own).chain(before).flat_map(|it| log.read(it).iter().rev());
        let mut units = Vec::from_iter(before.take(CONTEXT).copied());
        units.reverse();
        let start = units.len();
        units.extend(found.units.iter().flat_map(|it| log.read(it.clone())));
        let (end, own) =
            (units.len(), found.units[found.units.len() - 1].end..pieces[last].units.end);
        let after = pieces[last + 1..].iter().filter(is_there).map(|it| it.units.clone());
        units.extend(std::iter::once(own).chain(after).flat_map(|it| log.read(it)).take(CONTEXT));
        Quotation::within(&units, start..end)
    }

    pub fn mark(&mut self, findings: &Findings) -> Result<Marked, InputError> {
        let history = (&self.ends[..], &self.restores[..]);
        Ok(Marked::of(&findings.occurrences, &findings.pieces, history, &mut self.log)?)
    }

    /// The patches that delete what is marked from the latest version's text, if that has any.
    pub fn deletion(&self, marked: &Marked, entropy: u64) -> Result<Option<Patches>, InputError> {
        self.tracer.as_ref().map_or(Ok(None), |tracer| tracer.deletion(&self.log, marked, entropy))
    }

    /// Where the passage stands in one state.
    pub fn in_state(
        format: &FormatName,
        passage: &Passage,
        state: &Snapshot,
    ) -> Result<Vec<Place>, InputError> {
        let mut finder = Self::new(format, passage, state)?;
        let findings = finder.findings()?;
        Ok(finder.places(&findings))
    }

    /// One state with `fill` in place of the passage. `None` if it does not have that.
    pub fn replace_in_state(
        format: &FormatName,
        passage: &Passage,
        state: &Snapshot,
        fill: Fill,
    ) -> Result<Option<Json>, InputError> {
        let mut finder = Self::new(format, passage, state)?;
        let findings = finder.findings()?;
        let marked = finder.mark(&findings)?;
        Redactor::new(finder, &findings, marked).snapshot(&state.state, fill)
    }

    /// The passage of a receipt, if `state` has it. `is_it` judges the [facts](Passage::facts) of each
    /// text of that length. Any JSON can be given as a state of `opaque`.
    pub fn recognise(
        format: &FormatName,
        state: &Snapshot,
        wanted: (usize, ReceiptId),
        is_it: &dyn Fn(Hash) -> bool,
    ) -> Result<Option<Passage>, InputError> {
        let mut log = TextLog::new("-".parse()?);
        log.all_values = Some(Vec::new());
        let Self { tracer, mut log, .. } = Self::with_log(format, log, state)?;
        let pieces = tracer.map_or(Vec::new(), |mut tracer| tracer.pieces(&mut log));
        let text = pieces.into_iter().flat_map(|piece| log.read(piece.units)).copied().collect();
        let mut texts = [text].into_iter().chain(log.all_values.into_iter().flatten());
        Ok(texts.find_map(|units: Vec<u16>| Passage::recognise(&units, wanted, is_it)))
    }
}

/// The first few, and the one that lasted longest.
fn listed<T>(mut all: Vec<(T, Range<u32>)>) -> impl Iterator<Item = (T, Range<u32>)> {
    let rest = all.split_off(all.len().min(Place::MOST));
    all.into_iter().chain(rest.into_iter().max_by_key(|(_, life)| life.end))
}
