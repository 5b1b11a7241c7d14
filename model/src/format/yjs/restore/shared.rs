//! What two versions of one list have in common.

use std::{collections::BTreeMap, ops::Range};

use crate::format::yjs::{
    layout::Piece,
    wire::{Block, Content, Id, Shape},
};

/// A unit of a list of pieces.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub piece: usize,
    pub unit: u32,
}

impl Position {
    pub fn plus(self, units: u32) -> Self {
        Self { unit: self.unit + units, ..self }
    }
}

/// Units that can stay. They lie within one piece of each version.
pub struct Shared {
    pub now: Position,
    pub then: Position,
    pub units: u32,
}

/// The units that have the same ids and content in both lists, in order.
pub fn in_common(now: &[Piece], then: &[Piece]) -> Vec<Shared> {
    let by_last: BTreeMap<Id, _> = runs(now).map(|it| (now[it.0].block.last(), it)).collect();
    let (mut found, mut done) = (Vec::new(), Position::default());
    for (then_index, then_run) in runs(then) {
        let was = &*then[then_index].block;
        for (_, &(now_index, now_run)) in by_last.range(was.id..) {
            let is = &*now[now_index].block;
            if is.id > was.last() {
                break;
            }
            let Some(clocks) = equal_clocks(is, was).filter(|_| now_run == then_run) else {
                continue;
            };
            let at = |piece, block: &Block| Position { piece, unit: clocks.start - block.id.clock };
            let (now, then, units) = (at(now_index, is), at(then_index, was), clocks.len() as u32);
            // Only an imported version that is of another Yjs document can be out of order.
            if now >= done {
                done = now.plus(units);
                found.push(Shared { now, then, units });
            }
        }
    }
    found
}

/// The index of each present piece and, for a text, the map that it follows.
///
/// In Lexical, a map and the text after it are one node. An open editor cannot follow an update
/// that hands a text to another map, so such text is written again.
fn runs(pieces: &[Piece]) -> impl Iterator<Item = (usize, Option<Id>)> {
    let present = pieces.iter().enumerate().filter(|(_, piece)| piece.is_present());
    present.scan(None, |map, (index, piece)| {
        let is_text = matches!(piece.block.content, Content::Text(_));
        if !is_text {
            *map = (piece.shape() == Some(Shape::Map)).then_some(piece.block.id);
        }
        Some((index, map.filter(|_| is_text)))
    })
}

/// Of two blocks whose ids overlap. An edit inside a surrogate pair has replaced its halves.
fn equal_clocks(is: &Block, was: &Block) -> Option<Range<u32>> {
    let mut clocks = is.id.clock.max(was.id.clock)..is.end().min(was.end());
    let within = |block: &Block, clocks: &Range<u32>| {
        (clocks.start - block.id.clock) as usize..(clocks.end - block.id.clock) as usize
    };
    let is_equal = match (&is.content, &was.content) {
        (Content::Text(now), Content::Text(then)) => {
            let differs = |clock: u32| {
                now[(clock - is.id.clock) as usize] != then[(clock - was.id.clock) as usize]
            };
            clocks.start += u32::from(differs(clocks.start));
            clocks.end -= u32::from(!clocks.is_empty() && differs(clocks.end - 1));
            let (now, then) = (&now[within(is, &clocks)], &then[within(was, &clocks)]);
            now == then && char::decode_utf16(now.iter().copied()).all(|unit| unit.is_ok())
        }
        (Content::Values(now), Content::Values(then)) => {
            now[within(is, &clocks)] == then[within(was, &clocks)]
        }
        (now, then) => now == then,
    };
    (is_equal && !clocks.is_empty()).then_some(clocks)
}
