//! The entries between two snapshots, taken as one edit.

use std::collections::HashSet;

use crate::{Entry, Seq, Timestamp, UserId, content::Edit};

/// Who made the entries between two snapshots.
#[derive(Default)]
pub struct Step {
    /// In the order of their first entries. `None` stands for anonymous and erased authors.
    users: Vec<Option<UserId>>,
    seen: HashSet<Option<UserId>>,
    last_at: Option<Timestamp>,
}

impl Step {
    /// For entries that are no longer kept. They were made by `at`.
    pub fn unknown(at: Timestamp) -> Self {
        Self { last_at: Some(at), ..Self::default() }
    }

    pub fn record(&mut self, entry: &Entry) {
        if !self.seen.contains(&entry.user_id) {
            self.seen.insert(entry.user_id.clone());
            self.users.push(entry.user_id.clone());
        }
        self.last_at = Some(entry.created_at);
    }

    /// `seq` is the later snapshot's. The edit has a user only if they made every entry, and no
    /// candidate at all if the entries are unknown.
    pub(super) fn into_edit(mut self, seq: Seq) -> Edit {
        let (user_id, candidates) = match self.users.len() {
            1 => (self.users.pop().flatten(), None),
            _ => (None, Some(self.users.into_iter().flatten().collect())),
        };
        Edit { seq, user_id, at: self.last_at.unwrap_or(Timestamp::MIN), candidates }
    }
}
