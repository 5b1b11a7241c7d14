//! The rule on saving a named version, which every adapter shares.

use annals_model::{DocInfo, Seq, Uid, VersionInfo};

use super::check_snapshot;
use crate::{Error, Result};

/// What an adapter without the methods for named versions answers.
pub(super) const UNSUPPORTED: Error = Error::Unsupported("named versions");

/// Where the state of a named version comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The document's own history, which must still hold it.
    History,
    /// The archive that the document is created from, whose history may start later.
    Archive,
}

/// The version that has the name after `save_version`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Named {
    pub version: VersionInfo,
    /// False if the name was in use, at this seq or another.
    pub is_new: bool,
}

/// A version must not lie past the head, nor be of history that has gone since it was read.
///
/// An erasure removes the document or raises its floor. So this check, made under the lock of
/// the write, is what keeps erased content from coming back under a name.
pub fn check_named_version(doc: &DocInfo, uid: Uid, seq: Seq, origin: Origin) -> Result<()> {
    match check_snapshot(doc, Some(uid), seq) {
        Err(Error::HistoryPruned { .. }) if origin == Origin::Archive => Ok(()),
        checked => checked,
    }
}
