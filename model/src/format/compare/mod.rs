//! Finding what differs between two states, where no log tells, in bounded time.

#[cfg(test)]
mod tests;
mod text;
mod tree;

use std::{
    hash::Hash,
    ops::Range,
    time::{Duration, Instant},
};

use similar::{Algorithm, DiffTag, algorithms};

pub(crate) use self::text::is_word_boundary;
pub(super) use self::tree::Fingerprint;

/// A range of the old sequence that gave way to a range of the new one. Either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The time that a job may spend searching for what two sequences share.
///
/// Once it is spent, hunks are still right, but may cover more than what differs.
pub struct Comparer {
    left: Duration,
}

impl Comparer {
    /// For states of `bytes` in all: two seconds, and one more for each 8 MB.
    pub fn for_size(bytes: usize) -> Self {
        Self { left: Duration::from_secs(2) + Duration::from_micros(bytes as u64 / 8) }
    }

    /// Adds the time for another state.
    pub fn allow(&mut self, bytes: usize) {
        self.left += Duration::from_micros(1000 + bytes as u64 / 8);
    }

    pub fn is_spent(&self) -> bool {
        self.left.is_zero()
    }

    /// The hunks in order. No two of them touch.
    pub fn items<T: Hash + Eq>(&mut self, old: &[T], new: &[T]) -> Vec<Hunk> {
        let (started, mut capture) = (Instant::now(), algorithms::Capture::new());
        let (all_old, all_new, deadline) = (0..old.len(), 0..new.len(), Some(started + self.left));
        let Ok(()) = algorithms::diff_deadline(
            Algorithm::Myers,
            &mut capture,
            old,
            all_old,
            new,
            all_new,
            deadline,
        );
        self.left = self.left.saturating_sub(started.elapsed());

        let (mut hunks, mut from) = (Vec::new(), (0, 0));
        let kept = capture.ops().iter().filter(|op| op.tag() == DiffTag::Equal);
        let kept = kept.map(|op| (op.old_range(), op.new_range()));
        for (old, new) in kept.chain([(old.len()..old.len(), new.len()..new.len())]) {
            if from != (old.start, new.start) {
                hunks.push(Hunk { old: from.0..old.start, new: from.1..new.start });
            }
            from = (old.end, new.end);
        }
        hunks
    }
}
