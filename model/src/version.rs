//! Named versions: moments of a document that keep their own state, and so outlive its history.

use serde::{Deserialize, Serialize};

use crate::{Json, Seq, Timestamp, VersionName};

/// A named version without its state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct VersionInfo {
    pub name: VersionName,
    pub seq: Seq,
    /// When the name was given to this seq.
    pub created_at: Timestamp,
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
    /// In the shape of the format's snapshots.
    pub state: Json,
}

impl NamedVersion {
    pub fn info(&self) -> VersionInfo {
        VersionInfo { name: self.name.clone(), seq: self.seq, created_at: self.created_at }
    }
}
