//! Text whose bytes keep their ids wherever they go.

#[cfg(test)]
mod tests;
mod tree;

use std::mem;

use self::tree::{Node, Tree};
use crate::InputError;

/// Cutting a piece copies it, so none is longer than this many bytes.
const LONGEST_PIECE: usize = 512;

/// Offsets count UTF-16 units. An edit takes logarithmic time. After an error it must be dropped.
#[derive(Clone, Debug, Default)]
pub struct Runs(Tree);

impl Runs {
    /// Numbers the bytes of `text` from `id`.
    pub fn new(mut text: &str, mut id: u64) -> Self {
        let mut tree = Tree::default();
        while !text.is_empty() {
            let (piece, rest) = text.split_at(text.floor_char_boundary(LONGEST_PIECE));
            tree = Node::new(piece, id).between(tree, Tree::default());
            (text, id) = (rest, id + piece.len() as u64);
        }
        Self(tree)
    }

    pub fn width(&self) -> usize {
        self.0.width()
    }

    /// Takes out `count` units at `at`, and puts `text` there with the ids from `id`.
    pub fn splice(
        &mut self,
        at: usize,
        count: usize,
        text: &str,
        id: u64,
    ) -> Result<Self, InputError> {
        let after = self.split_off(at.saturating_add(count))?;
        let removed = self.split_off(at)?;
        if (1..=LONGEST_PIECE).contains(&text.len()) {
            self.0 = Node::new(text, id).between(mem::take(&mut self.0), after.0);
        } else {
            self.append(Self::new(text, id));
            self.append(after);
        }
        Ok(removed)
    }

    /// Takes the text from `at` on.
    pub fn split_off(&mut self, at: usize) -> Result<Self, InputError> {
        if at > self.width() {
            return Err(past_the_end(at, self.width()));
        }
        let (before, after) = mem::take(&mut self.0).split(at).ok_or_else(|| inside_a_pair(at))?;
        self.0 = before;
        Ok(Self(after))
    }

    pub fn append(&mut self, other: Self) {
        self.0 = mem::take(&mut self.0).concat(other.0);
    }

    /// The piece that has the unit `at` and those after it, with the offset of the first.
    pub fn pieces_from(&self, at: usize) -> (usize, impl Iterator<Item = (&str, u64)>) {
        let (start, pieces) = self.0.pieces_from(at);
        (start, pieces.map(|piece| (&*piece.text, piece.id)))
    }

    /// The length of the text between the quotes of a JSON string.
    pub fn escaped_len(&self) -> usize {
        self.pieces().map(|(text, _)| super::text::escaped_len(text)).sum()
    }

    pub fn string(&self) -> String {
        self.pieces().map(|(text, _)| text).collect()
    }

    /// All text in order, each piece with the id of its first byte.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, u64)> {
        self.0.pieces().map(|piece| (&*piece.text, piece.id))
    }
}

pub(super) fn past_the_end(offset: usize, width: usize) -> InputError {
    InputError::Invalid(format!(
        "offset {offset} is past the end of the text, which is {width} UTF-16 units long"
    ))
}

pub(super) fn inside_a_pair(offset: usize) -> InputError {
    InputError::Invalid(format!("offset {offset} splits a surrogate pair"))
}
