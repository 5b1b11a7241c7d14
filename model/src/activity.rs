//! Who edited a document when, and how much, summed from one pass over its log in bounded memory.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{Entry, FormatName, Seq, Timestamp, UserId, millis};

/// A longer pause, in milliseconds, ends a sitting.
pub const PAUSE: i64 = 30 * millis::MINUTE;

/// Further authors of one stretch count only in its totals.
const MOST_SHARES: usize = 100;

/// The entries after the version `from`, up to and including `to`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stretch {
    pub from: Seq,
    pub to: Seq,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
    /// The characters that they insert, whoever wrote them. It stays 0 on a format whose patches are not text.
    pub inserted: u64,
    /// How many of them each author made, in the order of their first ones.
    pub shares: Vec<(Option<UserId>, u64)>,
}

impl Stretch {
    fn before(entry: &Entry) -> Self {
        let (seq, at) = (entry.seq.minus(1), entry.created_at);
        Self { from: seq, to: seq, first_at: at, last_at: at, inserted: 0, shares: Vec::new() }
    }

    fn extend(&mut self, entry: &Entry, inserted: u64) {
        (self.to, self.last_at) = (entry.seq, entry.created_at);
        self.inserted += inserted;
        self.credit(&entry.user_id, 1);
    }

    /// Takes in the stretch that follows it.
    fn absorb(&mut self, next: &Self) {
        (self.to, self.last_at) = (next.to, next.last_at);
        self.inserted += next.inserted;
        next.shares.iter().for_each(|(user, entries)| self.credit(user, *entries));
    }

    fn credit(&mut self, user: &Option<UserId>, entries: u64) {
        match self.shares.iter().position(|(other, _)| other == user) {
            Some(index) => self.shares[index].1 += entries,
            None if self.shares.len() < MOST_SHARES => self.shares.push((user.clone(), entries)),
            None => {}
        }
    }

    pub fn entries(&self) -> u64 {
        self.to.since(self.from)
    }
}

/// The entries after the version `from`, up to and including `to`, grouped in two ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Activity {
    pub from: Seq,
    pub to: Seq,
    /// At most [`Activity::BARS`], of about the same length.
    pub bars: Vec<Stretch>,
    /// The last [`Activity::SITTINGS`] stretches that have no [`PAUSE`] in them, oldest first.
    pub sittings: VecDeque<Stretch>,
}

impl Activity {
    pub const BARS: u64 = 120;
    pub const SITTINGS: usize = 50;
}

/// The activity of the entries so far. It does not depend on where the log will end, so it can be
/// kept and continued.
#[derive(Debug, Serialize, Deserialize)]
pub struct ActivityTally {
    from: Seq,
    /// Each but the last has `width` entries.
    bins: Vec<Stretch>,
    width: u64,
    sittings: VecDeque<Stretch>,
}

impl ActivityTally {
    /// So a bar has at least 8 bins, or one for each entry.
    const MOST_BINS: usize = 16 * Activity::BARS as usize;

    pub fn new(from: Seq) -> Self {
        Self { from, bins: Vec::new(), width: 1, sittings: VecDeque::new() }
    }

    /// The last entry that it has counted.
    pub fn to(&self) -> Seq {
        self.bins.last().map_or(self.from, |last| last.to)
    }

    /// Counts the next entry.
    pub fn record(&mut self, format: &FormatName, entry: &Entry) {
        if self.bins.last().is_none_or(|last| last.entries() == self.width) {
            if self.bins.len() == Self::MOST_BINS {
                self.width *= 2;
                self.merge(self.width, 1);
            }
            self.bins.push(Stretch::before(entry));
        }
        let has_ended = |last: &Stretch| entry.created_at > last.last_at.plus_millis(PAUSE);
        if self.sittings.back().is_none_or(has_ended) {
            self.sittings.push_back(Stretch::before(entry));
        }
        if self.sittings.len() > Activity::SITTINGS {
            self.sittings.pop_front();
        }
        let inserted = format
            .capabilities()
            .map_or(0, |it| entry.patches.each().map(it.inserted).sum::<usize>() as u64);
        for stretch in self.bins.last_mut().into_iter().chain(self.sittings.back_mut()) {
            stretch.extend(entry, inserted);
        }
    }

    pub fn finish(mut self) -> Activity {
        let (from, to) = (self.from, self.to());
        self.merge(to.since(from), Activity::BARS);
        Activity { from, to, bars: self.bins, sittings: self.sittings }
    }

    /// Joins bins so that there are `parts` for each `length` entries.
    fn merge(&mut self, length: u64, parts: u64) {
        let part = |bin: &Stretch| bin.from.since(self.from) * parts / length;
        self.bins.dedup_by(|next, bin| {
            let belongs = part(next) == part(bin);
            if belongs {
                bin.absorb(next);
            }
            belongs
        });
    }
}
