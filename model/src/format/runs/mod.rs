//! Text that remembers where each character came from.

#[cfg(test)]
mod tests;
mod tree;

use std::mem;

use self::tree::{Node, Tree};
use super::Purpose;
use crate::{
    InputError,
    outline::{Edit, Marks, Origin, Run},
};

/// Cutting a piece copies it, so none is longer than this many bytes.
const LONGEST_PIECE: usize = 512;

/// Attributed text. Offsets count the UTF-16 units of what is not deleted.
///
/// An edit takes logarithmic time. After an error the text must be dropped.
#[derive(Clone, Debug, Default)]
pub struct Runs(Tree);

impl Runs {
    pub fn new(text: &str, origin: &Origin) -> Self {
        Self::placed(text, origin, None)
    }

    /// Numbers the bytes of `text` from `place`. They keep their numbers wherever they go.
    pub fn placed(mut text: &str, origin: &Origin, mut place: Option<usize>) -> Self {
        let mut tree = Tree::default();
        while !text.is_empty() {
            let (piece, rest) = text.split_at(text.floor_char_boundary(LONGEST_PIECE));
            tree = Node::new(piece, origin.clone()).placed(place).between(tree, Tree::default());
            place = place.map(|place| place + piece.len());
            text = rest;
        }
        Self(tree)
    }

    /// The length in UTF-16 units, less what is deleted.
    pub fn width(&self) -> usize {
        self.0.width()
    }

    /// Inserts after any deleted text at `at`, so that a replacement reads old, then new.
    pub fn insert(&mut self, at: usize, text: &str, edit: &Edit) -> Result<(), InputError> {
        let after = self.split_off(at)?;
        let origin = Origin::Inserted(edit.clone());
        if (1..=LONGEST_PIECE).contains(&text.len()) {
            self.0 = Node::new(text, origin).between(mem::take(&mut self.0), after.0);
        } else {
            self.append(Self::new(text, &origin));
            self.append(after);
        }
        Ok(())
    }

    pub fn delete(
        &mut self,
        at: usize,
        count: usize,
        edit: &Edit,
        purpose: Purpose,
    ) -> Result<(), InputError> {
        let after = self.split_off(at.saturating_add(count))?;
        let mut range = self.split_off(at)?;
        range.delete_all(edit, purpose);
        self.append(range);
        self.append(after);
        Ok(())
    }

    /// For a diff, the snapshot's text stays in place as deleted. All other text is dropped.
    pub fn delete_all(&mut self, edit: &Edit, purpose: Purpose) {
        self.0 = mem::take(&mut self.0).retain(&|piece| {
            let stays = purpose == Purpose::Diff && piece.origin == Origin::Base;
            if stays {
                (piece.origin, piece.width) = (Origin::Deleted(edit.clone()), 0);
            }
            stays
        });
    }

    /// Takes the text from `at` on. Deleted text at the cut stays behind.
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

    /// All text in order, deleted text included. Neighbours may have the same origin.
    pub fn pieces(&self) -> impl Iterator<Item = (&str, &Origin)> {
        self.0.pieces().map(|piece| (&*piece.text, &piece.origin))
    }

    /// As [`pieces`](Self::pieces), with the number of each one's first byte.
    pub fn placed_pieces(&self) -> impl Iterator<Item = (&str, &Origin, Option<usize>)> {
        self.0.pieces().map(|piece| (&*piece.text, &piece.origin, piece.place))
    }

    /// Gives all numbered text another origin.
    pub fn credit_placed(&mut self, origin: &Origin) {
        self.0 = mem::take(&mut self.0).retain(&|piece| {
            if piece.place.is_some() {
                piece.origin = origin.clone();
            }
            true
        });
    }

    /// The longest runs of one origin, for an outline.
    pub fn marked(&self, marks: &Marks) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for (text, origin) in self.pieces() {
            match runs.last_mut() {
                Some(last) if last.origin == *origin => last.text.push_str(text),
                _ => runs.push(Run {
                    text: text.to_owned(),
                    marks: marks.clone(),
                    origin: origin.clone(),
                }),
            }
        }
        runs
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
