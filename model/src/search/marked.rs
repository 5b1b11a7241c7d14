//! The units that are a passage's: those that spelt it, and their copies.
//!
//! An editor deletes text and writes it anew to split a line or change its type, and a restore writes
//! old text anew. A part of the passage that is copied so is still the passage's.

use std::{collections::BTreeMap, ops::Range};

use super::{ALIVE, EDGE, OBJECT, Piece, TextLog, scan::Occurrence};
use crate::Limit;

/// Fewer units than this may be alike by chance, unless they are all that an entry changed.
const SURE: usize = 4;
const CONTEXT: usize = 32;

/// By the number of a unit.
pub struct Marked(Vec<bool>);

/// Two lists of units in reading order, of which one may copy the other.
type Pair = [Vec<u32>; 2];

impl Marked {
    pub fn has(&self, unit: u32) -> bool {
        self.0[unit as usize]
    }

    pub fn has_any(&self, units: &Range<u32>) -> bool {
        self.0[units.start as usize..units.end as usize].contains(&true)
    }

    /// `entries` has the tick at which each ended, and `restores` the ticks of each restore and of the
    /// version that it brought back.
    pub(super) fn of(
        found: &[Occurrence],
        pieces: &[Piece],
        (entries, restores): (&[u32], &[[u32; 2]]),
        log: &mut TextLog,
    ) -> Result<Self, Limit> {
        let mut marked = Self(vec![false; log.units.len()]);
        for unit in found.iter().flat_map(|it| &it.units).cloned().flatten() {
            marked.0[unit as usize] = is_text(log.units[unit as usize]);
        }
        let mut has_grown = !found.is_empty();
        while std::mem::take(&mut has_grown) {
            log.spend((pieces.len() + log.units.len()) * (1 + 2 * restores.len()))?;
            for [added, removed] in marked.changes(pieces, entries, log).into_values() {
                has_grown |=
                    marked.follow(&added, &removed, log)? | marked.follow(&removed, &added, log)?;
            }
            for ticks in restores {
                let [now, then] = ticks.map(|tick| {
                    let alive = pieces.iter().filter(|piece| piece.life.contains(&tick));
                    Vec::from_iter(alive.flat_map(|piece| text_units(piece, log)))
                });
                if spelt(&now, log) == spelt(&then, log) {
                    has_grown |= marked.copy(&now, &then) | marked.copy(&then, &now);
                }
            }
        }
        Ok(marked)
    }

    /// What each entry added and removed, where some of that is marked.
    fn changes(&self, pieces: &[Piece], entries: &[u32], log: &TextLog) -> BTreeMap<usize, Pair> {
        let sources = |piece: &Piece| {
            let source = |tick: u32| {
                (tick > 1 && tick != ALIVE).then(|| entries.partition_point(|end| end + 1 < tick))
            };
            [piece.life.start, piece.life.end].map(source)
        };
        let marked = pieces.iter().filter(|piece| self.has_any(&piece.units));
        let mut changes =
            BTreeMap::from_iter(marked.flat_map(sources).flatten().map(|it| (it, Pair::default())));
        for piece in pieces {
            for (side, source) in sources(piece).into_iter().enumerate() {
                if let Some(pair) = source.and_then(|source| changes.get_mut(&source)) {
                    pair[side].extend(text_units(piece, log));
                }
            }
        }
        changes
    }

    /// Marks, for each marked run of `from`, the same text in `to` whose surroundings agree best.
    fn follow(&mut self, from: &[u32], to: &[u32], log: &mut TextLog) -> Result<bool, Limit> {
        let (source, target) = (spelt(from, log), spelt(to, log));
        if source == target {
            return Ok(self.copy(from, to));
        }
        let (mut runs, mut at) = (Vec::new(), 0);
        for run in from.chunk_by(|a, b| self.has(*a) == self.has(*b)) {
            runs.extend(self.has(run[0]).then_some(at..at + run.len()));
            at += run.len();
        }
        let mut has_grown = false;
        for run in runs {
            log.spend(target.len())?;
            let agreement = |start: &usize| {
                let before = source[..run.start].iter().rev().zip(target[..*start].iter().rev());
                let after = source[run.end..].iter().zip(&target[start + run.len()..]);
                let before = before.take(CONTEXT).take_while(|(a, b)| a == b).count();
                run.len() + before + after.take(CONTEXT).take_while(|(a, b)| a == b).count()
            };
            let alike =
                target.windows(run.len()).enumerate().filter(|(_, it)| **it == source[run.clone()]);
            if let Some(best) = alike
                .map(|(start, _)| start)
                .max_by_key(agreement)
                .filter(|it| agreement(it) >= SURE)
            {
                has_grown |= self.copy(&from[run], &to[best..]);
            }
        }
        Ok(has_grown)
    }

    /// Returns whether that marked any.
    fn copy(&mut self, from: &[u32], to: &[u32]) -> bool {
        let mut has_grown = false;
        for (from, to) in from.iter().zip(to) {
            if self.has(*from) {
                has_grown |= !std::mem::replace(&mut self.0[*to as usize], true);
            }
        }
        has_grown
    }
}

/// A line feed is none, since a format may keep its blocks in those.
fn is_text(unit: u16) -> bool {
    ![EDGE, OBJECT, b'\n'.into()].contains(&unit)
}

fn text_units(piece: &Piece, log: &TextLog) -> impl Iterator<Item = u32> {
    piece.units.clone().filter(|unit| is_text(log.units[*unit as usize]))
}

fn spelt(units: &[u32], log: &TextLog) -> Vec<u16> {
    units.iter().map(|unit| log.units[*unit as usize]).collect()
}
