//! The questions that can be put to a history, and their answers.

use serde::{Deserialize, Serialize};

use crate::{AgentId, Change, Json, Property, Seq, Span, Timestamp, UserId};

/// Picks a version of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum At {
    Head,
    Seq(Seq),
    /// The version after the last entry that was made at or before that moment.
    Time(Timestamp),
}

/// A document's content after the entry `seq`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct State {
    pub seq: Seq,
    /// In the shape of the format's snapshots.
    pub state: Json,
    /// On `yjs`: the readable content.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub json: Option<Json>,
}

impl State {
    #[doc(hidden)]
    pub fn new(seq: Seq, state: Json, json: Option<Json>) -> Self {
        Self { seq, state, json }
    }
}

/// Who wrote each part of the version `seq`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Blame {
    pub seq: Seq,
    pub spans: Vec<Span>,
}

impl Blame {
    #[doc(hidden)]
    pub fn new(seq: Seq, spans: Vec<Span>) -> Self {
        Self { seq, spans }
    }
}

/// What turned the version `from` into the version `to`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Diff {
    pub from: Seq,
    pub to: Seq,
    pub changes: Vec<Change>,
    /// What changed besides text, in reading order.
    #[serde(default)]
    pub properties: Vec<Property>,
}

impl Diff {
    #[doc(hidden)]
    pub fn new(from: Seq, to: Seq, (changes, properties): (Vec<Change>, Vec<Property>)) -> Self {
        Self { from, to, changes, properties }
    }
}

/// One person's share of the entries that a document keeps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Author {
    /// Null for all anonymous and erased authors together.
    pub user_id: Option<UserId>,
    /// What a program made on the user's behalf is listed apart from what they made themselves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentId>,
    pub entries: u64,
    pub first_seq: Seq,
    pub last_seq: Seq,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
}
