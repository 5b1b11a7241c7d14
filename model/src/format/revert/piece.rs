//! An item in one place of the weave, with what has happened to it.

use std::{mem, sync::Arc};

use super::{Role, type_of};
use crate::{content::Attributes, value::Value};

/// The highest bits of a key tell copies of one text apart. No log has so many entries that ids use them.
const SOURCE_BITS: u32 = 60;

/// Moving an item removes its piece, and adds another with the same key.
#[derive(Clone)]
pub struct Piece {
    /// The source of a text's first byte or of an object. Any other node has a number of its own,
    /// which it keeps when an editor writes it again.
    pub key: u64,
    pub id: u64,
    pub role: Role,
    pub text: Arc<str>,
    pub parent: u64,
    pub properties: Attributes,
    /// It is text or an object within a line.
    pub is_inline: bool,
    /// The number of the merge that put it here.
    pub born: u32,
    /// An undone entry wrote it.
    pub is_written: bool,
    /// An undone entry wrote it, or put it here.
    pub is_added: bool,
    /// A kept entry has changed its properties.
    pub is_reformatted: bool,
    /// Once it is gone: whether an undone entry removed it.
    pub removal: Option<bool>,
    /// No later piece has its key.
    pub is_latest: bool,
    /// Most pieces have none.
    pub undone: Option<Box<Undone>>,
}

/// What undone entries did to a piece, besides adding or removing it.
#[derive(Clone, Default)]
pub struct Undone {
    /// Its properties and its parent, each before and after.
    pub edits: Vec<[Attributes; 2]>,
    pub moves: Vec<[u64; 2]>,
    /// The line that it began, until that was joined to the one before.
    pub joined: Option<u64>,
    /// The line that was split off after it.
    pub split: Option<u64>,
}

impl Piece {
    pub fn is_present(&self) -> bool {
        self.removal.is_none()
    }

    pub fn type_name(&self) -> &str {
        type_of(&self.properties)
    }

    pub fn undone(&mut self) -> &mut Undone {
        self.undone.get_or_insert_default()
    }

    /// Takes over from the latest piece with its key, which `stays` in its place or not.
    pub fn inherit(&mut self, earlier: &mut Self, stays: bool, by_undone: bool) {
        earlier.is_latest = false;
        (self.is_written, self.is_reformatted) = (earlier.is_written, earlier.is_reformatted);
        self.is_added = if stays { earlier.is_added } else { self.is_added || self.is_written };
        if stays {
            (self.born, self.undone) = (earlier.born, earlier.undone.take());
        } else if let Some(undone) = &mut earlier.undone {
            self.undone().edits = mem::take(&mut undone.edits);
        }
        if self.properties != earlier.properties {
            let edit = [earlier.properties.clone(), self.properties.clone()];
            if by_undone { self.undone().edits.push(edit) } else { self.is_reformatted = true }
        }
        if stays && by_undone && !self.is_inline && self.parent != earlier.parent {
            let parents = [earlier.parent, self.parent];
            self.undone().moves.push(parents);
        }
    }

    /// Its properties without what undone entries did to them, unless a kept one changed them since.
    pub fn wanted_properties(&self) -> Attributes {
        let edits = self.undone.iter().flat_map(|undone| undone.edits.iter().rev());
        edits.fold(self.properties.clone(), |now, [before, after]| {
            // The attributes of one type mean nothing to another.
            if self.role != Role::Text && type_of(&now) != type_of(after) {
                return now;
            }
            let names = before.iter().chain(after.iter()).map(|(name, _)| name);
            let still = names.filter(|name| now.get(name) == after.get(name));
            let former =
                |name: &Arc<str>| (name.clone(), before.get(name).cloned().unwrap_or(Value::Null));
            now.with(still.map(former))
        })
    }

    pub fn wanted_parent(&self) -> u64 {
        let moves = self.undone.iter().flat_map(|undone| undone.moves.iter().rev());
        moves.fold(self.parent, |now, [before, after]| if now == *after { *before } else { now })
    }
}

/// The keys for what has this source: its own, and those of its copies.
pub fn copies(source: u64) -> impl Iterator<Item = u64> {
    (0..=u64::MAX >> SOURCE_BITS).map(move |copy| source ^ copy << SOURCE_BITS)
}

fn source(piece: &Piece) -> u64 {
    piece.key % (1 << SOURCE_BITS)
}

/// Cuts the texts of both lists, so that two pieces have either the same bytes or none in common.
pub fn cut_alike(lists: [Vec<Piece>; 2]) -> [Vec<Piece>; 2] {
    let texts = lists.iter().flatten().filter(|piece| piece.role == Role::Text);
    let mut cuts =
        Vec::from_iter(texts.flat_map(|it| [source(it), source(it) + it.text.len() as u64]));
    cuts.sort_unstable();
    cuts.dedup();
    lists.map(|pieces| cut(pieces, &cuts))
}

fn cut(pieces: Vec<Piece>, cuts: &[u64]) -> Vec<Piece> {
    let mut parts = Vec::with_capacity(pieces.len());
    for piece in pieces {
        let (source, length) = (source(&piece), piece.text.len());
        let first =
            if length > 1 { cuts.partition_point(|cut| *cut <= source) } else { cuts.len() };
        let inside = cuts[first..].iter().take_while(|cut| **cut < source + length as u64);
        let inside = inside.map(|cut| (cut - source) as usize);
        let mut ends = inside.filter(|at| piece.text.is_char_boundary(*at)).peekable();
        if ends.peek().is_none() {
            parts.push(piece);
            continue;
        }
        let mut start = 0;
        for end in ends.chain([length]) {
            let (key, id) = (piece.key + start as u64, piece.id + start as u64);
            let mut part = Piece { key, id, text: piece.text[start..end].into(), ..piece.clone() };
            if let Some(undone) = &mut part.undone {
                undone.joined.take_if(|_| start > 0);
                undone.split.take_if(|_| end < length);
            }
            parts.push(part);
            start = end;
        }
    }
    parts
}
