//! A document's history as a list of versions that make themselves.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use crate::{AgentId, Entry, Seq, Timestamp, UserId, VersionName, millis};

/// A longer pause, in milliseconds, ends an item. Stored summaries of the log depend on it.
pub const PAUSE: i64 = 5 * millis::MINUTE;

/// The entries after `fromSeq`, up to and including `toSeq`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TimelineItem {
    pub from_seq: Seq,
    pub to_seq: Seq,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
    /// All who made its entries, in the order of their first ones.
    pub authors: Vec<Contributor>,
    /// The names of the version `toSeq`.
    pub names: Vec<VersionName>,
    /// Where it is a restore: the version that it brought back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub restored_from: Option<Seq>,
}

/// A user, or an agent on a user's behalf.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = TimelineAuthor))]
#[serde(rename_all = "camelCase")]
pub struct Contributor {
    /// Null for all anonymous and erased authors together.
    pub user_id: Option<UserId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub agent: Option<AgentId>,
}

/// Entries with no pause between them, or one restore. `A` stands for an author.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Stretch<A> {
    pub from: Seq,
    pub to: Seq,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
    pub authors: IndexSet<A>,
    pub restored_from: Option<Seq>,
}

impl<A: std::hash::Hash + Eq> Stretch<A> {
    pub fn of_one(seq: Seq, at: Timestamp, author: A, restored_from: Option<Seq>) -> Self {
        let (from, authors) = (seq.minus(1), IndexSet::from([author]));
        Self { from, to: seq, first_at: at, last_at: at, authors, restored_from }
    }

    /// Whether an entry at that time, which is no restore, belongs to it.
    pub fn goes_on_at(&self, at: Timestamp) -> bool {
        self.restored_from.is_none() && at <= self.last_at.plus_millis(PAUSE)
    }

    /// Takes in the stretch that follows it.
    pub fn absorb(&mut self, next: Self) {
        (self.to, self.last_at) = (next.to, next.last_at);
        self.authors.extend(next.authors);
    }

    /// Adds the next entry to the last of `all`, or begins another stretch with it.
    pub fn push(all: &mut Vec<Self>, seq: Seq, at: Timestamp, author: A, restored: Option<Seq>) {
        match all.last_mut().filter(|last| restored.is_none() && last.goes_on_at(at)) {
            Some(last) => {
                (last.to, last.last_at) = (seq, at);
                last.authors.insert(author);
            }
            None => all.push(Self::of_one(seq, at, author, restored)),
        }
    }
}

impl Stretch<Contributor> {
    /// Oldest first.
    pub fn of_entries(entries: &[Entry]) -> Vec<Self> {
        let mut all = Vec::new();
        for entry in entries {
            let (user_id, agent) = (entry.user_id.clone(), entry.client_id.agent().cloned());
            let author = Contributor { user_id, agent };
            Self::push(&mut all, entry.seq, entry.created_at, author, entry.restored_from());
        }
        all
    }

    pub fn named(self, names: Vec<VersionName>) -> TimelineItem {
        let Self { from: from_seq, to: to_seq, first_at, last_at, authors, restored_from } = self;
        let authors = authors.into_iter().collect();
        TimelineItem { from_seq, to_seq, first_at, last_at, authors, names, restored_from }
    }
}
