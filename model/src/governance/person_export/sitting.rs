//! Keystrokes gathered into what a person wrote in one go.

use serde::Serialize;

use crate::{Change, Entry, Json, Op, Seq, Timestamp, UserId, activity::PAUSE};

/// One person's entries in a document, up to a pause of over half an hour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sitting {
    pub first_seq: Seq,
    pub last_seq: Seq,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
    pub entries: u64,
    /// What they wrote and was still there at its end. Null where Annals cannot replay.
    pub wrote: Option<Vec<Passage>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Passage {
    Text { text: String },
    Value { path: String, value: Json },
}

impl Sitting {
    pub fn starting_with(entry: &Entry) -> Self {
        let (seq, at) = (entry.seq, entry.created_at);
        Self { first_seq: seq, last_seq: seq, first_at: at, last_at: at, entries: 1, wrote: None }
    }

    /// Takes in the person's next entry, unless it comes after a pause.
    pub fn extend(&mut self, entry: &Entry) -> bool {
        let belongs = entry.created_at <= self.last_at.plus_millis(PAUSE);
        if belongs {
            (self.last_seq, self.last_at) = (entry.seq, entry.created_at);
            self.entries += 1;
        }
        belongs
    }
}

impl Passage {
    /// The values that `user` added in a diff. What they deleted may be someone else's, and is left out.
    pub fn values_by(user: &UserId, diff: Vec<Change>) -> Vec<Self> {
        let own = |it: &Change| it.op == Op::Insert && it.user_id.as_ref() == Some(user);
        let passage =
            |change: Change| Some(Self::Value { path: change.path?, value: change.after? });
        diff.into_iter().filter(own).filter_map(passage).collect()
    }
}
