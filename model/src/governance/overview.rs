//! A tenant at a glance: its documents, its threads, and what waits for someone.

use crate::{DocId, DocInfo, Thread};

/// Counts that are only there to draw attention stop here, so that they stay cheap.
pub const MAX_COUNTED: u64 = 1000;

/// A document as a list shows it.
#[derive(Clone, Debug)]
pub struct DocSummary {
    pub doc: DocInfo,
    pub stored_bytes: u64,
    /// Up to [`MAX_COUNTED`].
    pub open_threads: u64,
}

/// A thread, and the document that it is about.
#[derive(Clone, Debug)]
pub struct DocThread {
    pub doc: DocId,
    pub thread: Thread,
}

/// Each is counted up to [`MAX_COUNTED`].
#[derive(Clone, Copy, Debug)]
pub struct Attention {
    pub open_threads: u64,
    pub holds: u64,
    /// Within [`Attention::KEY_WARNING_DAYS`].
    pub expiring_keys: u64,
    /// They count until someone revokes them.
    pub expired_keys: u64,
    pub unfinished_erasures: u64,
    /// Background jobs whose last step failed.
    pub failing_jobs: u64,
}

impl Attention {
    pub const KEY_WARNING_DAYS: i32 = 14;
}
