//! How records that outlive an erasure refer to what was erased.

use crate::{DocId, UserId, chain::Hash};

/// Something whose name must be able to disappear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject<'a> {
    Document(&'a DocId),
    User(&'a UserId),
    Tenant,
}

/// A keyed hash of a [`Subject`] and its tenant. Without the secret, an id cannot even be guessed
/// and checked against it.
pub type SubjectHash = Hash;
