//! One pass over all text ever written, which finds the passage in every version at once.
//!
//! A match that is under way holds for a span of ticks. The next piece continues or ends it during the
//! ticks of its own lifetime, and leaves it as it is during the others.

use std::{collections::BTreeMap, ops::Range};

use super::{
    Piece, TextLog,
    passage::{Progress, characters},
};
use crate::Limit;

/// What a stored match counts as, in the work of a search.
const MATCH_WORK: usize = 200;

/// The passage, as some units spelt it during some ticks.
pub(super) struct Occurrence {
    pub life: Range<u32>,
    pub units: Vec<Range<u32>>,
    /// The indexes of its first and its last piece.
    pub pieces: [usize; 2],
}

#[derive(Clone)]
struct Partial {
    progress: Progress,
    units: Vec<Range<u32>>,
    first_piece: usize,
}

/// By the first of the ticks that they hold for, with the end of those. No two spans overlap.
type Partials = BTreeMap<u32, (u32, Vec<Partial>)>;

struct Scanner<'a> {
    log: &'a TextLog,
    found: Vec<Occurrence>,
    work: usize,
}

pub(super) fn scan(pieces: &[Piece], log: &mut TextLog) -> Result<Vec<Occurrence>, Limit> {
    let (mut scanner, mut open) = (Scanner { log, found: Vec::new(), work: 0 }, Partials::new());
    for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| !piece.life.is_empty()) {
        let Range { start: mut covered, end } = piece.life;
        let begun = scanner.begin(index, piece)?;
        let mut keep = Vec::new();
        for (life, partials) in take_within(&mut open, &piece.life) {
            keep.push((covered..life.start, begun.clone()));
            covered = life.end;
            let continued = partials
                .into_iter()
                .filter_map(|it| scanner.extend(it, index, piece.units.clone(), &life));
            let partials = Vec::from_iter(continued.chain(begun.iter().cloned()));
            keep.push((life, partials));
        }
        if !begun.is_empty() {
            keep.push((covered..end, begun));
        }
        for (life, partials) in
            keep.into_iter().filter(|(life, it)| !life.is_empty() && !it.is_empty())
        {
            scanner.work += partials.iter().map(|it| 8 + it.units.len()).sum::<usize>();
            open.insert(life.start, (life.end, partials));
        }
        Limit::SearchWork.check(scanner.work)?;
    }
    let Scanner { found, work, .. } = scanner;
    log.spend(work).map(|()| found)
}

/// Removes the parts of spans that lie within `life`, and gives them in order.
fn take_within(open: &mut Partials, life: &Range<u32>) -> Vec<(Range<u32>, Vec<Partial>)> {
    let mut taken = Vec::new();
    while let Some((&start, &(end, _))) = open.range(..life.end).next_back()
        && end > life.start
    {
        let (_, partials) = open.remove(&start).expect("it was just found");
        if end > life.end {
            open.insert(life.end, (end, partials.clone()));
        }
        if start < life.start {
            open.insert(start, (life.start, partials.clone()));
        }
        taken.push((start.max(life.start)..end.min(life.end), partials));
    }
    taken.reverse();
    taken
}

impl Scanner<'_> {
    /// The matches that begin in a piece and are still open at its end.
    fn begin(&mut self, index: usize, piece: &Piece) -> Result<Vec<Partial>, Limit> {
        let (log, mut begun) = (self.log, Vec::new());
        for (range, character) in characters(log.read(piece.units.clone())) {
            if log.passage.start(character).is_some() {
                let partial = Partial {
                    progress: Progress::default(),
                    units: Vec::new(),
                    first_piece: index,
                };
                let units = piece.units.start + range.start as u32..piece.units.end;
                begun.extend(self.extend(partial, index, units, &piece.life));
                Limit::SearchWork.check(self.work)?;
            }
        }
        Ok(begun)
    }

    /// `None` if the match fails or is complete.
    fn extend(
        &mut self,
        mut partial: Partial,
        piece: usize,
        units: Range<u32>,
        life: &Range<u32>,
    ) -> Option<Partial> {
        let (passage, mut end) = (&self.log.passage, units.start);
        for (range, character) in characters(self.log.read(units.clone())) {
            self.work += 1;
            partial.progress = passage.advance(partial.progress, character)?;
            end = units.start + range.end as u32;
            if passage.is_complete(partial.progress) {
                break;
            }
        }
        match partial.units.last_mut().filter(|last| last.end == units.start) {
            Some(last) => last.end = end,
            None => partial.units.push(units.start..end),
        }
        if !passage.is_complete(partial.progress) {
            return Some(partial);
        }
        self.work += MATCH_WORK;
        let Partial { units, first_piece, .. } = partial;
        self.found.push(Occurrence { life: life.clone(), units, pieces: [first_piece, piece] });
        None
    }
}
