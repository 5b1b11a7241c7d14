//! Who edited a document when, and how much, summed from one pass over its log in bounded memory.

use std::collections::VecDeque;

use crate::{Entry, FormatName, Seq, Timestamp, UserId, millis};

/// A longer pause, in milliseconds, ends a sitting.
pub const PAUSE: i64 = 30 * millis::MINUTE;

/// Further authors of one stretch count only in its totals.
const MOST_SHARES: usize = 100;

/// The entries after the version `from`, up to and including `to`.
#[derive(Clone, Debug, PartialEq, Eq)]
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
        match self.shares.iter().position(|(user, _)| *user == entry.user_id) {
            Some(index) => self.shares[index].1 += 1,
            None if self.shares.len() < MOST_SHARES => self.shares.push((entry.user_id.clone(), 1)),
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
    /// At most [`Activity::BARS`], whose lengths differ by one entry at most.
    pub bars: Vec<Stretch>,
    /// The last [`Activity::SITTINGS`] stretches that have no [`PAUSE`] in them, oldest first.
    pub sittings: VecDeque<Stretch>,
    format: FormatName,
}

impl Activity {
    pub const BARS: u64 = 120;
    pub const SITTINGS: usize = 50;

    pub fn new(format: FormatName, from: Seq, to: Seq) -> Self {
        Self { from, to, bars: Vec::new(), sittings: VecDeque::new(), format }
    }

    /// Counts the next entry.
    pub fn record(&mut self, entry: &Entry) {
        let bar = |seq: Seq| (seq.since(self.from) - 1) * Self::BARS / self.to.since(self.from);
        if self.bars.last().is_none_or(|last| bar(last.to) != bar(entry.seq)) {
            self.bars.push(Stretch::before(entry));
        }
        let has_ended = |last: &Stretch| entry.created_at > last.last_at.plus_millis(PAUSE);
        if self.sittings.back().is_none_or(has_ended) {
            self.sittings.push_back(Stretch::before(entry));
        }
        if self.sittings.len() > Self::SITTINGS {
            self.sittings.pop_front();
        }
        let inserted = self
            .format
            .capabilities()
            .map_or(0, |it| entry.patches.each().map(it.inserted).sum::<usize>() as u64);
        for stretch in self.bars.last_mut().into_iter().chain(self.sittings.back_mut()) {
            stretch.extend(entry, inserted);
        }
    }
}
