//! The archive: any number of documents as JSON Lines.
//!
//! A `document` line opens a document, and the lines up to the next one belong to it. An export
//! wraps its documents in an `archive` line and an `end` line.

mod parse;
mod proof;
mod refusal;
#[cfg(test)]
mod tests;
mod writer;

use serde::{Deserialize, Serialize};

pub use self::{
    proof::{ChainLine, Seal},
    refusal::overlong,
    writer::Writer,
};
use crate::{
    ClientId, DocId, DocInfo, Entry, FormatName, Json, Limit, NamedVersion, Patches, Seq, Snapshot,
    Thread, Timestamp, UserId, VersionName,
    chain::ActorProof,
    governance::{KeptThread, Receipt},
    signature::Signed,
};

/// The version of the layout that this module reads and writes.
pub const VERSION: u64 = 1;

/// The longest line. The margin holds the fields around a snapshot of the greatest size, so that
/// whatever was stored can be exported and imported again.
pub const MAX_LINE_BYTES: usize = Limit::RequestBytes.max() as usize + 2048;

/// One line of an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// The `archive` line. It promises an [`End`](Line::End).
    Start,
    Document(DocumentLine),
    Chain(ChainLine),
    /// The receipt of a redaction, which explains why an earlier checkpoint saw another chain.
    Redaction(Box<Signed<Receipt>>),
    /// Holds for the entries up to the next such line.
    Actor(ActorProof),
    Entry(EntryLine),
    Snapshot(Snapshot),
    Comment(Thread),
    /// Only in the export of a hold.
    KeptComment(KeptThread),
    Version(VersionLine),
    /// Closes an export, with the SHA-256 of every byte from its start up to this line.
    /// A signed one is a [`Seal`].
    End {
        sha256: Option<String>,
    },
}

/// A document, and the snapshot at which its kept history starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentLine {
    pub id: DocId,
    pub format: Option<FormatName>,
    pub created_at: Option<Timestamp>,
    pub start: Snapshot,
    /// The time of the entry at the start, which a prune has dropped.
    pub seq_at: Option<Timestamp>,
}

impl DocumentLine {
    pub fn new(doc: &DocInfo, start: Snapshot, seq_at: Option<Timestamp>) -> Self {
        let (format, created_at) = (Some(doc.format.clone()), Some(doc.created_at));
        Self { id: doc.id.clone(), format, created_at, start, seq_at }
    }
}

/// An [`Entry`] whose time may be unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryLine {
    pub seq: Seq,
    pub client_id: ClientId,
    pub user_id: Option<UserId>,
    pub created_at: Option<Timestamp>,
    pub patches: Patches,
}

impl EntryLine {
    /// Whether `stored` has this edit's author. One that is erased on either side matches anyone.
    pub fn has_author_of(&self, stored: &Entry) -> bool {
        self.client_id.is_erased()
            || stored.records(&self.client_id, self.user_id.as_ref(), &stored.patches)
    }

    pub fn into_entry(self, created_at: Timestamp) -> Entry {
        let Self { seq, client_id, user_id, patches, .. } = self;
        Entry { seq, client_id, user_id, created_at, patches }
    }
}

impl From<Entry> for EntryLine {
    fn from(Entry { seq, client_id, user_id, created_at, patches }: Entry) -> Self {
        Self { seq, client_id, user_id, created_at: Some(created_at), patches }
    }
}

/// A [`NamedVersion`] whose time may be unknown, and whose state may be left to replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VersionLine {
    pub name: VersionName,
    pub seq: Seq,
    pub user_id: Option<UserId>,
    pub created_at: Option<Timestamp>,
    pub state: Option<Json>,
}

impl From<NamedVersion> for VersionLine {
    fn from(NamedVersion { name, seq, user_id, created_at, state }: NamedVersion) -> Self {
        Self { name, seq, user_id, created_at: Some(created_at), state: Some(state) }
    }
}

/// What an import did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Imported {
    /// Documents that were created or extended.
    pub documents: u64,
    /// Entries that were stored.
    pub entries: u64,
    /// Entries that were already stored, or have been pruned or erased since.
    pub skipped: u64,
    /// Documents to which the archive added nothing.
    pub skipped_documents: u64,
    /// Those of them that were left out because their ids have been erased. Absent if none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub erased: u64,
    /// Exports whose lines are not those that their `end` line covers. They are imported as they
    /// are, and no longer verify. Absent if none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub changed_exports: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl std::ops::AddAssign for Imported {
    fn add_assign(&mut self, other: Self) {
        self.documents += other.documents;
        self.entries += other.entries;
        self.skipped += other.skipped;
        self.skipped_documents += other.skipped_documents;
        self.erased += other.erased;
        self.changed_exports += other.changed_exports;
    }
}
