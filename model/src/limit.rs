//! The stated limits. Input past one is refused; what was accepted can always be read back.

use std::fmt;

const MIB: u64 = 1 << 20;

/// A limit, and the error of being past it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    EntryBytes,
    /// A snapshot, or a document's replayed state.
    StateBytes,
    /// A request, or one line of an archive.
    RequestBytes,
    ThreadBytes,
    EntriesPerRequest,
    Depth,
    StateNodes,
    Seq,
    MetaBytes,
    /// The nodes that the patches of one entry pass over or change.
    EntryWork,
    /// The pieces of content that a revert compares.
    RevertWork,
    /// The characters and pieces of text that a search of one document compares.
    SearchWork,
}

impl Limit {
    pub const ALL: &[Self] = &[
        Self::EntryBytes,
        Self::StateBytes,
        Self::RequestBytes,
        Self::ThreadBytes,
        Self::EntriesPerRequest,
        Self::Depth,
        Self::StateNodes,
        Self::Seq,
        Self::MetaBytes,
        Self::EntryWork,
        Self::RevertWork,
        Self::SearchWork,
    ];

    /// The greatest amount allowed.
    pub const fn max(self) -> u64 {
        match self {
            Self::EntryBytes => 16 * MIB,
            Self::StateBytes | Self::RequestBytes => 64 * MIB,
            Self::ThreadBytes => MIB,
            Self::EntriesPerRequest => 10_000,
            Self::Depth => 512,
            Self::StateNodes => 1_000_000,
            Self::Seq => (1 << 53) - 1,
            Self::MetaBytes => 4096,
            Self::EntryWork => 100_000_000,
            Self::RevertWork => 50_000_000,
            Self::SearchWork => 500_000_000,
        }
    }

    pub const fn check(self, amount: usize) -> Result<(), Self> {
        if amount as u64 > self.max() { Err(self) } else { Ok(()) }
    }

    /// Recovers a limit from a serde error, which can carry only a message.
    pub(crate) fn from_message(message: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|limit| message.starts_with(&limit.to_string()))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (max, mib) = (self.max(), self.max() / MIB);
        match self {
            Self::EntryBytes => write!(f, "an entry may be at most {mib} MiB"),
            Self::StateBytes => {
                write!(f, "a snapshot or a document's state may be at most {mib} MiB")
            }
            Self::RequestBytes => {
                write!(f, "a request or an archive's line may be at most {mib} MiB")
            }
            Self::ThreadBytes => write!(f, "a comment thread may be at most {mib} MiB"),
            Self::EntriesPerRequest => write!(f, "a request may carry at most {max} entries"),
            Self::Depth => write!(f, "a payload may be nested at most {max} deep"),
            Self::StateNodes => write!(f, "a document's state may have at most {max} nodes"),
            Self::Seq => write!(f, "a seq may be at most {max}"),
            Self::MetaBytes => write!(f, "an entry's meta may be at most {max} bytes"),
            Self::EntryWork => write!(f, "an entry's patches may visit at most {max} nodes in all"),
            Self::SearchWork => write!(
                f,
                "a search may take at most {max} steps in one document, so give more of the passage"
            ),
            Self::RevertWork => write!(
                f,
                "a revert may compare at most {max} pieces of content, so narrow its `from` and `to`"
            ),
        }
    }
}

impl std::error::Error for Limit {}
