//! Named versions: moments of a document that keep their own state, and so outlive its history.

use serde::{Deserialize, Serialize};

use crate::{Json, Seq, Timestamp, UserId, VersionName};

/// A named version without its state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct VersionInfo {
    pub name: VersionName,
    pub seq: Seq,
    /// When the name was given to this seq.
    pub created_at: Timestamp,
    /// Who gave it. Absent where they were anonymous or have been erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user_id: Option<UserId>,
}

/// A document's whole state after the entry `seq`, which may have been pruned since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct NamedVersion {
    pub name: VersionName,
    pub seq: Seq,
    /// When the name was given to this seq.
    pub created_at: Timestamp,
    /// Who gave it. Absent where they were anonymous or have been erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user_id: Option<UserId>,
    /// In the shape of the format's snapshots.
    pub state: Json,
}

impl NamedVersion {
    pub fn info(&self) -> VersionInfo {
        let (name, user_id) = (self.name.clone(), self.user_id.clone());
        VersionInfo { name, seq: self.seq, created_at: self.created_at, user_id }
    }
}
