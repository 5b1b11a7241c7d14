//! What the formats share in bringing a version back.
//!
//! A restore is worked out from two snapshots, the present one and the version's, so it needs no
//! log. Its entry ends with a `record` of which version that was.

pub(super) mod record;
mod request;

use self::record::Record;
pub use self::request::{Restore, VersionRef};
use super::compare::{Comparer, Hunk};
use crate::{ClientId, Entry, Patches, Seq};

/// The `clientId` of every restore's entry.
pub const CLIENT: &str = "annals-restore";

/// What a restore is asked for.
#[derive(Clone, Debug, Default)]
pub struct Restoring {
    /// The version to bring back.
    pub seq: Seq,
    /// Whether the history around that version is gone.
    pub is_pruned: bool,
    /// On `yjs`: the roots to bring back. By default all are, except comment threads.
    pub roots: Option<Vec<String>>,
    /// Random, for a format in which a writer needs an id of its own.
    pub entropy: u64,
    /// The wanted state is no version of the document, so the entry records none.
    pub is_revert: bool,
}

impl Restoring {
    /// Whether `entry` brought back this version, and these roots of it.
    pub fn is_recorded_in(&self, entry: &Entry) -> bool {
        Record::read(entry).is_some_and(|record| Some(record) == Record::of(self))
    }

    /// What to replace in a text. Letters that two words share stay, unless the version is pruned:
    /// then nothing would tell that they had another writer.
    pub(super) fn hunks(&self, comparer: &mut Comparer, present: &str, wanted: &str) -> Vec<Hunk> {
        let mut hunks = comparer.words(present, wanted);
        if !self.is_pruned {
            hunks.iter_mut().for_each(|hunk| *hunk = hunk.less_shared_letters(present, wanted));
        }
        hunks.retain(|hunk| present[hunk.old.clone()] != wanted[hunk.new.clone()]);
        hunks
    }
}

/// The version that these patches brought back, should their entry be a restore's.
pub fn recorded_in(patches: &Patches) -> Option<Seq> {
    Record::in_patches(patches).map(|record| record.seq)
}

/// Whether an entry of this client can be a restore.
pub fn may_be_by(client: &ClientId) -> bool {
    client.as_str() == CLIENT || client.is_erased()
}

impl Entry {
    /// The version that this entry brought back, if it is a restore.
    ///
    /// The log may no longer reach back to it. Restores made by release 0.1.0 do not tell.
    pub fn restored_from(&self) -> Option<Seq> {
        Record::read(self).map(|record| record.seq)
    }
}

/// In UTF-16 units.
pub(super) fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.encode_utf16().count() }
}
