//! What a blame or a diff takes, which follows the history as well as the state.

use annals_model::{
    Entry, FormatName, Purpose,
    format::memory::{Extent, Rates},
};

use super::page;
use crate::fair::memory::extent;

/// An estimate that is too high by less than this is not worth correcting.
const SLACK: usize = 16 << 20;

pub(crate) struct Tracking {
    rates: &'static Rates,
    is_diff: bool,
    /// The first state of a diff, which shows what has been deleted from it too.
    base: Extent,
    /// The state when it was last measured.
    state: Extent,
    /// What has been applied since. It may have been deleted again, or copied.
    arrived: Extent,
    patches: usize,
    /// The ids of the entries' users, which the answer may repeat for each.
    user_bytes: usize,
}

impl Tracking {
    pub fn new(format: &FormatName, purpose: Purpose, state: Extent) -> Self {
        let (rates, arrived) = (extent::rates(format), Extent::default());
        let is_diff = purpose == Purpose::Diff;
        let base = if is_diff && !rates.keeps_history { state } else { Extent::default() };
        Self { rates, is_diff, base, state, arrived, patches: 0, user_bytes: 0 }
    }

    /// `extent` is that of the patches of `entries`.
    pub fn add(&mut self, entries: &[Entry], extent: Extent) {
        let users = entries.iter().filter_map(|entry| entry.user_id.as_ref());
        self.user_bytes += users.map(|user| user.as_str().len()).sum::<usize>();
        self.patches += extent.patches;
        self.arrived = self.arrived + Extent { patches: 0, ..extent };
    }

    /// For the earlier entries that cached origins name.
    pub fn add_earlier(&mut self, entries: usize) {
        self.patches += entries;
        // A Yjs snapshot joins what they typed into few nodes, and the origins split those again.
        self.arrived.nodes += if self.rates.keeps_history { entries } else { 0 };
    }

    /// Whether the state may be far from its estimate. Measuring takes as long as the state is
    /// large, so it waits until as much has arrived, or until the end.
    pub fn is_due_a_measure(&self, is_at_end: bool) -> bool {
        let cost = |extent| self.rates.tracker.of(extent) + self.rates.answer.of(extent);
        let has_doubled = cost(self.arrived) > cost(self.state).max(SLACK);
        !self.rates.keeps_history && (has_doubled || (is_at_end && self.arrived.copies > 0))
    }

    pub fn measured(&mut self, state: Extent) {
        (self.state, self.arrived) = (state, Extent::default());
    }

    fn content(&self) -> Extent {
        Extent { patches: self.patches, ..self.state + self.arrived }
    }

    pub fn tracker(&self) -> usize {
        self.rates.tracker.of(self.content() + self.base) + self.user_bytes
    }

    /// As a reply or as a page.
    pub fn answer(&self) -> usize {
        let (content, answer) = (self.content(), self.rates.answer);
        // What was deleted from the base is in the state, unless that has been measured again.
        let deleted = if self.state == self.base { 0 } else { answer.of(self.base) };
        let changes = if self.is_diff { self.rates.changes.of(content) } else { 0 };
        answer.of(content) + changes + deleted + page(content) + 4 * self.user_bytes
    }
}
