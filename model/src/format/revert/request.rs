//! What a caller asks of a revert, and what it answers.

use serde::{Deserialize, Serialize};

use crate::{AgentId, Change, ClientId, Entry, Property, Seq, Uid, UserId};

/// The entries that meet every condition given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct EntryFilter {
    /// Made by this user, or by an agent on their behalf.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_id: Option<UserId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentId>,
    /// One connection, or one run of an agent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client_id: Option<ClientId>,
    /// After this seq. The default is `earliestSeq`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<Seq>,
    /// Up to and including this seq. The default is the head.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<Seq>,
}

impl EntryFilter {
    pub fn matches(&self, entry: &Entry) -> bool {
        let client = &entry.client_id;
        let is_anonymous = entry.user_id.is_none() && client.agent().is_none();
        let is_of_a_redaction = is_anonymous && client.as_str() == crate::search::CLIENT;
        self.user_id.as_ref().is_none_or(|user| entry.user_id.as_ref() == Some(user))
            && self.agent.as_ref().is_none_or(|agent| client.agent() == Some(agent))
            && match &self.client_id {
                Some(own) => own.as_str() == client.as_str(),
                // Undoing a redaction's entry would put its mask into the present text.
                None => !is_of_a_redaction,
            }
            && self.from.is_none_or(|from| entry.seq > from)
            && self.to.is_none_or(|to| entry.seq <= to)
    }
}

/// A request to undo some entries. End a literal with `..Default::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Revert {
    pub of: EntryFilter,
    /// The author of the new entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_id: Option<UserId>,
    /// Write only to this document, not to a later one with its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<Uid>,
    /// Revert only while this is the head. A repeat of a request that succeeded answers as the first
    /// did, and appends nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_head: Option<Seq>,
    /// Say what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What a revert did, or would do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Reverted {
    /// The new entry's seq. After a dry run, or with nothing left to undo, the head as it was.
    pub head_seq: Seq,
    /// As a diff across the new entry gives them. Empty with nothing left to undo.
    pub changes: Vec<Change>,
    /// That diff's changes of formatting, objects and values.
    pub properties: Vec<Property>,
}

impl Reverted {
    /// Whether nothing was left to undo.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.properties.is_empty()
    }
}
