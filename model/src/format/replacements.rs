//! What the positions in an entry's patches tell of it: whether it may be a drag or an undo.

use std::collections::VecDeque;

use crate::{UserId, attribution::Undo};

const MOST_DELETIONS: usize = 64;

/// Some positions gave way to so many others.
#[derive(Clone, Copy)]
pub struct Replacement {
    pub from: usize,
    pub to: usize,
    pub inserted: usize,
}

/// Whether they delete in one place and insert as much in another. A key does both in one place.
pub fn is_move(replacements: &[Replacement]) -> bool {
    let &[one, other] = replacements else { return false };
    let (gone, come) = if one.inserted == 0 { (one, other) } else { (other, one) };
    let is_apart = gone.from != come.from && gone.from != come.from.saturating_add(come.inserted);
    (gone.inserted, come.from) == (0, come.to)
        && gone.to.checked_sub(gone.from) == Some(come.inserted)
        && is_apart
}

/// Where users have deleted something and inserted nothing since. Others' text may have widened
/// such a place into a range.
///
/// An editor's undo inserts what its user deleted, where it was deleted. It does so even if another
/// user has moved a copy of that elsewhere since.
#[derive(Default)]
pub struct Deletions(VecDeque<(Option<UserId>, usize, usize)>);

impl Deletions {
    /// Follows one entry.
    pub fn follow(&mut self, user: &Option<UserId>, replacements: &[Replacement]) -> Undo {
        let mut undo = Undo::No;
        for &Replacement { from, to, inserted } in replacements {
            let is_here =
                |(own, start, end): &(_, usize, usize)| own == user && *start <= to && from <= *end;
            let refilled = self.0.iter().rposition(is_here).filter(|_| inserted > 0);
            if refilled.and_then(|index| self.0.remove(index)).is_some() {
                undo = Undo::Possible;
            }
            let moved =
                |at: usize| at.saturating_sub(to).saturating_add(from).saturating_add(inserted);
            for (_, start, end) in &mut self.0 {
                *start = if *start <= to { from.min(*start) } else { moved(*start) };
                *end = if *end < from { *end } else { moved(*end) };
            }
            if from < to {
                self.0.drain(..self.0.len().saturating_sub(MOST_DELETIONS - 1));
                self.0.push_back((user.clone(), from, moved(to)));
            }
        }
        undo
    }
}
