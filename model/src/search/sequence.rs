//! A text that is edited at offsets, and that keeps what is deleted in its place.

use std::ops::Range;

use super::{Marked, malformed};
use crate::InputError;

/// The end of the lifetime of what the latest version has.
pub const ALIVE: u32 = u32::MAX;
const CHUNK: usize = 64;

/// Units of a [`TextLog`](super::TextLog) that stood together during some of its ticks.
#[derive(Clone)]
pub struct Piece {
    pub units: Range<u32>,
    pub life: Range<u32>,
}

impl Piece {
    fn width(&self) -> usize {
        if self.life.end == ALIVE { self.units.len() } else { 0 }
    }
}

#[derive(Default)]
struct Chunk {
    pieces: Vec<Piece>,
    width: usize,
}

#[derive(Default)]
pub struct Sequence {
    chunks: Vec<Chunk>,
    /// The chunk of the last edit and the width before it, since the next edit is mostly near.
    cursor: (usize, usize),
}

impl Sequence {
    /// Cuts a piece so that one starts at `at`, and gives its index in the cursor's chunk.
    fn cut(&mut self, at: usize) -> Result<usize, InputError> {
        if self.chunks.is_empty() {
            self.chunks = vec![Chunk::default()];
        }
        let (index, before) = &mut self.cursor;
        if self.chunks[*index].pieces.len() > 2 * CHUNK {
            let pieces = self.chunks[*index].pieces.split_off(CHUNK);
            let width = pieces.iter().map(Piece::width).sum();
            self.chunks[*index].width -= width;
            self.chunks.insert(*index + 1, Chunk { pieces, width });
        }
        while at < *before {
            *index -= 1;
            *before -= self.chunks[*index].width;
        }
        while at > *before + self.chunks[*index].width {
            if *index + 1 == self.chunks.len() {
                return Err(malformed());
            }
            *before += self.chunks[*index].width;
            *index += 1;
        }
        let (pieces, mut left, mut place) = (&mut self.chunks[*index].pieces, at - *before, 0);
        while left > 0 {
            let piece = &mut pieces[place];
            if left < piece.width() {
                let middle = piece.units.start + left as u32;
                let rest = Piece { units: middle..piece.units.end, life: piece.life.clone() };
                piece.units.end = middle;
                pieces.insert(place + 1, rest);
            }
            left -= pieces[place].width();
            place += 1;
        }
        Ok(place)
    }

    pub fn insert(&mut self, at: usize, units: Range<u32>, tick: u32) -> Result<(), InputError> {
        if !units.is_empty() {
            let place = self.cut(at)?;
            let chunk = &mut self.chunks[self.cursor.0];
            chunk.width += units.len();
            chunk.pieces.insert(place, Piece { units, life: tick..ALIVE });
        }
        Ok(())
    }

    /// Returns the units that it deleted.
    pub fn delete(
        &mut self,
        at: usize,
        count: usize,
        tick: u32,
    ) -> Result<Vec<Range<u32>>, InputError> {
        let (mut deleted, mut left) = (Vec::new(), count);
        if count == 0 {
            return Ok(deleted);
        }
        self.cut(at.saturating_add(count))?;
        let mut first = self.cut(at)?;
        for chunk in &mut self.chunks[self.cursor.0..] {
            for piece in
                chunk.pieces[std::mem::take(&mut first)..].iter_mut().filter(|it| it.width() > 0)
            {
                (left, chunk.width) = (left - piece.width(), chunk.width - piece.width());
                piece.life.end = tick;
                deleted.push(piece.units.clone());
                if left == 0 {
                    return Ok(deleted);
                }
            }
        }
        Err(malformed())
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece> {
        self.chunks.iter().flat_map(|chunk| &chunk.pieces)
    }

    /// The latest version's units.
    pub fn present(&self) -> impl Iterator<Item = Range<u32>> {
        self.pieces().filter(|piece| piece.width() > 0).map(|piece| piece.units.clone())
    }

    /// Each run of marked units in the latest version, with its offset. The last comes first.
    pub fn marked(&self, marked: &Marked) -> Vec<(usize, Vec<u32>)> {
        let mut runs = Vec::<(usize, Vec<u32>)>::new();
        for (at, unit) in self.present().flatten().enumerate().filter(|(_, unit)| marked.has(*unit))
        {
            match runs.last_mut().filter(|(start, run)| start + run.len() == at) {
                Some((_, run)) => run.push(unit),
                None => runs.push((at, vec![unit])),
            }
        }
        runs.reverse();
        runs
    }
}
