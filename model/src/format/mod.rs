//! Formats: what a document's snapshots and patches mean.
//!
//! Replay is a pure function from a snapshot and patches to a state. A built-in format is one
//! module here and one line in [`BUILT_IN`].

mod attributable;
#[doc(hidden)]
pub mod compare;
pub mod delta;
mod inline;
pub mod json_patch;
#[cfg(test)]
pub(crate) mod laws;
#[doc(hidden)]
pub mod memory;
mod name;
pub mod prosemirror;
mod quill;
mod replacements;
mod replica;
#[doc(hidden)]
pub mod restore;
#[doc(hidden)]
pub mod revert;
mod runs;
pub mod slate;
pub mod text;
pub mod yjs;

use serde::de::DeserializeOwned;

#[doc(hidden)]
pub use self::{
    attributable::{Attributable, Capabilities, Purpose, Tracker},
    restore::Restoring,
};
pub use self::{
    name::FormatName,
    replica::{Replayer, Replica},
};
use crate::{InputError, Json};

/// The formats that the server replays. `opaque` is not among them: it has no meaning to replay.
pub const BUILT_IN: &[Replayer] = &[
    Replayer::attributable::<text::Text>(),
    Replayer::attributable::<slate::Slate>(),
    Replayer::attributable::<json_patch::JsonPatch>(),
    Replayer::attributable::<yjs::Yjs>(),
    Replayer::attributable::<delta::Delta>(),
    Replayer::attributable::<prosemirror::ProseMirror>(),
];

/// Copying or comparing so many bytes counts as much [work](Format::work) as visiting a node.
const BYTES_PER_VISIT: usize = 16;

/// A document's state, and how patches change it. Implement it to bring your own patch type.
pub trait Format: Sized + Send + 'static {
    /// Stored with each document: 1 to 64 of `a-z`, `0-9`, `-`, `_` and `.`.
    const NAME: &'static str;

    /// Whether a patch means the same whatever was appended before it, as in a CRDT.
    /// The service numbers entries only for such formats.
    const COMMUTES: bool = false;

    /// One element of an entry's `patches`.
    type Patch: DeserializeOwned;

    fn open(snapshot: &Json) -> Result<Self, InputError>;

    /// Must be deterministic. After an error the state is thrown away, so it need not be undone.
    fn apply(&mut self, patch: Self::Patch) -> Result<(), InputError>;

    /// `open` of the result must behave as `self` does.
    fn snapshot(&self) -> Result<Json, InputError>;

    /// Roughly the snapshot's length in bytes, in constant time. It paces snapshots and caches.
    fn size(&self) -> usize;

    /// Roughly the memory that the state takes, in constant time.
    fn weight(&self) -> usize {
        self.size()
    }

    /// How many nodes its patches have visited, where a short patch can visit many. It must grow
    /// alike in states that have the same snapshot.
    #[doc(hidden)]
    fn work(&self) -> usize {
        0
    }

    /// From now on it takes less memory between patches, and more time for a snapshot.
    #[doc(hidden)]
    fn compact(&mut self) {}

    /// What it takes between patches, if [`Format::compact`] has made that less than its weight.
    #[doc(hidden)]
    fn compact_weight(&self) -> Option<usize> {
        None
    }

    /// Whether `other` could stand in for `self` as a snapshot.
    fn same_content(&self, other: &Self) -> bool {
        self.snapshot().is_ok_and(|snapshot| other.snapshot() == Ok(snapshot))
    }
}
