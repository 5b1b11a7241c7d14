//! What is known of a document, and the pieces of its history.

use serde::{Deserialize, Serialize};

use crate::{DocId, Entry, FormatName, Json, Seq, Timestamp, Uid};

/// A document at one moment. `earliest_seq ≤ latest snapshot ≤ head_seq` always holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct DocInfo {
    pub id: DocId,
    pub uid: Uid,
    pub format: FormatName,
    pub head_seq: Seq,
    /// The retention floor: the oldest version that can be read. It always has a snapshot.
    pub earliest_seq: Seq,
    pub created_at: Timestamp,
    /// The time of the entry at the head, or of creation while there is none.
    pub updated_at: Timestamp,
}

/// A document's whole state after the entry `seq`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub seq: Seq,
    pub state: Json,
}

/// A snapshot and the entries that follow it, read at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slice {
    pub doc: DocInfo,
    pub snapshot: Snapshot,
    pub entries: Vec<Entry>,
    /// The budget ran out before the end of the range.
    pub more: bool,
}

impl Slice {
    /// The last version that this slice reaches.
    pub fn last_seq(&self) -> Seq {
        self.entries.last().map_or(self.snapshot.seq, |entry| entry.seq)
    }
}
