//! The people who wrote in a tenant.

use serde::{Deserialize, Serialize};

use crate::{DocId, FormatName, Seq, Timestamp, Uid, UserId};

/// Someone who has a kept entry, or whom a comment thread names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Contributor {
    pub user_id: UserId,
    /// In how many documents.
    pub documents: u64,
}

/// What a tenant holds of one person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Person {
    pub user_id: UserId,
    /// Over all their documents, whichever page of them is shown.
    pub counts: PersonCounts,
    /// The times of their first and last kept entries. Null if they only commented.
    pub first_at: Option<Timestamp>,
    pub last_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PersonCounts {
    pub documents: u64,
    pub entries: u64,
    pub messages: u64,
}

/// One person's part in one document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Contribution {
    pub id: DocId,
    pub uid: Uid,
    pub format: FormatName,
    pub entries: u64,
    pub messages: u64,
    /// Of their kept entries, as are the times. Null if they only commented.
    pub first_seq: Option<Seq>,
    pub last_seq: Option<Seq>,
    pub first_at: Option<Timestamp>,
    pub last_at: Option<Timestamp>,
}
