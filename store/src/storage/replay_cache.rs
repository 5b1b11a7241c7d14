//! What a long replay has found out, kept so that the next one can go on from there.

use annals_model::Seq;

use super::linked::LinkedInfo;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheKind {
    Origins,
    Activity,
}

/// What the log up to `seq` gives. It holds content and the ids of users, so a storage that keeps it
/// must drop it whenever the document's epoch rises.
pub struct CachedReplay {
    /// The document as it was read.
    pub basis: LinkedInfo,
    /// Where it depends on the snapshots: how many there were before `seq`.
    pub snapshots: Option<u64>,
    pub kind: CacheKind,
    pub seq: Seq,
    pub json: Vec<u8>,
}
