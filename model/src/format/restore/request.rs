//! What a caller asks of a restore.

use serde::Serialize;

use crate::{Seq, Uid, UserId, VersionName};

/// A version of a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum VersionRef {
    #[serde(rename = "seq")]
    Seq(Seq),
    /// It stays within reach after its history is pruned.
    #[serde(rename = "version")]
    Named(VersionName),
}

impl From<Seq> for VersionRef {
    fn from(seq: Seq) -> Self {
        Self::Seq(seq)
    }
}

impl From<VersionName> for VersionRef {
    fn from(name: VersionName) -> Self {
        Self::Named(name)
    }
}

/// A request to bring a version back. Start from [`Restore::of`], and set what else is needed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Restore {
    #[serde(flatten)]
    pub version: VersionRef,
    /// The author of the new entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_id: Option<UserId>,
    /// Write only to this document, not to a later one with its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<Uid>,
    /// Restore only while this is the head. A repeat of a restore that succeeded answers as the
    /// first did, and appends nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub if_head: Option<Seq>,
    /// On `yjs`: the roots to bring back. By default all are, except comment threads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roots: Option<Vec<String>>,
}

impl Restore {
    pub fn of(version: impl Into<VersionRef>) -> Self {
        Self { version: version.into(), user_id: None, uid: None, if_head: None, roots: None }
    }
}
