//! The signed proof of an erasure.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::SubjectHash;
use crate::{DocId, ReceiptId, Seq, TenantId, Timestamp, Uid, chain::Hash, signature::Statement};

/// What was erased, without naming it. It is also all that erasing it again after a restore takes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub receipt_id: ReceiptId,
    pub tenant_id: TenantId,
    pub kind: ErasureKind,
    /// A keyed hash of the id.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub subject: SubjectHash,
    /// For a user, what they had written by then is covered.
    pub erased_at: Timestamp,
    pub counts: ErasureCounts,
    /// For a document, a history or a passage: which of the documents that have had that id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uid: Option<Uid>,
    /// For a history: the version where it now starts. For a passage: the head afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    /// For a history: the chain at `seq`. It tells that history from one that went another way.
    /// For a passage: the new chain at `seq`. A later redaction takes it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<Hash>,
    /// For a passage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub redaction: Option<Redaction>,
    /// For a user: what became of their messages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comments: Option<CommentFate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For a user: the first 100 documents whose threads still have their id.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remains: Vec<Remainder>,
}

/// What a redaction changed, and how to find its passage again in a backup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Redaction {
    /// The chain is another from this seq on. Null if the log is as it was.
    pub first_seq: Option<Seq>,
    /// The last entry that was changed.
    pub last_seq: Option<Seq>,
    /// The document's epoch afterwards. Checkpoints with a lower one are from before the redaction.
    pub epoch: u64,
    /// The first version that had the whole passage.
    pub stood_at: Option<Seq>,
    /// In characters.
    pub length: u32,
    /// A hash of the passage and the receipt's id, keyed by the server's secret.
    pub fingerprint: Hash,
}

/// Threads of one document that have a user's id where an erasure does not reach it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Remainder {
    pub uid: Uid,
    /// Only in a dry run: a receipt is kept for good, and so names no document.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub doc_id: Option<DocId>,
    /// Stored threads that have it in a text, or in a field that denotes no person.
    pub threads: u64,
    /// Threads that the editor keeps in the document itself, and that only it can change.
    pub threads_in_document: u64,
}

impl Statement for Receipt {
    const LABEL: &'static str = "annals.receipt.1";
}

/// The order of a tenant's receipts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReceiptOrder(pub Timestamp, pub ReceiptId);

/// What an erasure removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub enum ErasureKind {
    Document,
    History,
    User,
    Tenant,
    Passage,
}

impl ErasureKind {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Document => "document",
            Self::History => "history",
            Self::User => "user",
            Self::Tenant => "tenant",
            Self::Passage => "passage",
        }
    }
}

/// What erasing a user does to their messages: they lose their author, or go altogether.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub enum CommentFate {
    #[default]
    #[serde(alias = "anonymise")]
    Anonymize,
    Delete,
}

/// How much an erasure touched, and what it left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct ErasureCounts {
    pub documents: u64,
    /// Deleted or, for a user, made anonymous.
    pub entries: u64,
    pub snapshots: u64,
    /// Named versions.
    pub versions: u64,
    /// Threads that were deleted or, for a user, changed.
    pub comments: u64,
    /// For a user: their messages in those threads.
    pub messages: u64,
    /// For a user: documents that still name them, because a hold covers those.
    pub held: u64,
    /// For a history: entries that stay, because no snapshot follows them.
    pub kept: u64,
    /// For a user: threads that still have their id. Left out if there are none.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub remaining: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// How much of its subject an erasure reached.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Erased {
    All,
    Part,
    Nothing,
}

impl ErasureCounts {
    #[doc(hidden)]
    pub fn erased(&self) -> Erased {
        let removed = [self.entries, self.snapshots, self.versions, self.comments];
        // A user's name can go from a document whose entries by them were pruned or are unreadable.
        let has_removed =
            removed != [0; 4] || (self.held + self.remaining > 0 && self.documents > 0);
        match (self.held + self.kept + self.remaining, has_removed) {
            (0, _) => Erased::All,
            (_, true) => Erased::Part,
            (_, false) => Erased::Nothing,
        }
    }
}

impl AddAssign for ErasureCounts {
    fn add_assign(&mut self, other: Self) {
        self.documents += other.documents;
        self.entries += other.entries;
        self.snapshots += other.snapshots;
        self.versions += other.versions;
        self.comments += other.comments;
        self.messages += other.messages;
        self.held += other.held;
        self.kept += other.kept;
        self.remaining += other.remaining;
    }
}
