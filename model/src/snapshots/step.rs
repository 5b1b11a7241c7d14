//! The entries between two snapshots, taken as one edit.

use std::collections::HashSet;

use crate::{AgentId, Entry, Seq, Timestamp, UserId, content::Edit};

/// Who made the entries between two snapshots.
#[derive(Default)]
pub struct Step {
    /// In the order of their first entries. `None` stands for anonymous and erased authors.
    users: Vec<Option<UserId>>,
    seen: HashSet<Option<UserId>>,
    /// The agent of the first entry, and whether another entry had another.
    agent: Option<(Option<AgentId>, bool)>,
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
        let agent = entry.client_id.agent();
        let (first, is_mixed) = self.agent.get_or_insert_with(|| (agent.cloned(), false));
        *is_mixed |= first.as_ref() != agent;
        self.last_at = Some(entry.created_at);
    }

    /// `seq` is the later snapshot's. The edit has a user only if they made every entry, and no
    /// candidate at all if the entries are unknown.
    pub(super) fn into_edit(mut self, seq: Seq) -> Edit {
        let (user_id, candidates): (_, Option<std::sync::Arc<[UserId]>>) = match self.users.len() {
            1 => (self.users.pop().flatten(), None),
            _ => (None, Some(self.users.into_iter().flatten().collect())),
        };
        let is_sole = |(_, is_mixed): &(_, bool)| !is_mixed && candidates.is_none();
        let agent = self.agent.filter(is_sole).and_then(|(agent, _)| agent);
        Edit { seq, user_id, agent, at: self.last_at.unwrap_or(Timestamp::MIN), candidates }
    }
}
