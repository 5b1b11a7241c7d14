//! Checkpoints, and what verifying a document finds.

use serde::{Deserialize, Deserializer, Serialize};

use super::Receipt;
use crate::{
    DocId, ReceiptId, Seq, TenantId, Timestamp, Uid, VersionName,
    chain::{Hash, Walk},
    signature::Statement,
};

/// A document's head at one moment. Kept outside Annals, it shows a later rollback.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Checkpoint {
    pub tenant_id: TenantId,
    pub doc_id: DocId,
    pub uid: Uid,
    pub seq: Seq,
    /// The hash chain at `seq`.
    pub hash: Hash,
    /// Rises with each prune, erasure and replaced snapshot, so that undoing one shows too.
    #[serde(deserialize_with = "whole_epoch")]
    pub epoch: u64,
    pub issued_at: Timestamp,
}

fn whole_epoch<'de, D: Deserializer<'de>>(number: D) -> Result<u64, D::Error> {
    Ok(crate::input::whole(number)? as u64)
}

impl Statement for Checkpoint {
    const LABEL: &'static str = "annals.checkpoint.1";
}

impl Checkpoint {
    /// Compares it with a walk from `floor` to the head, whose mark was this checkpoint's seq.
    pub fn compare(&self, floor: Seq, walk: &Walk) -> Result<Comparison, Finding> {
        let Self { seq, issued_at, .. } = self;
        match walk.link_at_mark() {
            Some(link) if link == self.hash => Ok(Comparison::Matches),
            Some(_) => Err(Finding::new(
                FindingKind::HistoryDiffers,
                format!("the history up to seq {seq} is not the one that was there at {issued_at}"),
            )
            .within(floor.plus(1).min(*seq), *seq)),
            None if *seq < floor => Ok(Comparison::Pruned),
            None => Err(Finding::new(
                FindingKind::RolledBack,
                format!("the log ends at seq {}, and had reached {seq} at {issued_at}", walk.seq),
            )
            .within(walk.seq.plus(1), *seq)),
        }
    }

    /// The redaction because of which the chain is no longer the one that this checkpoint saw.
    ///
    /// `receipts` are those of the document's redactions, oldest first. The stored chain has `link`
    /// at the seq of the last, and is explained only if that one signed it.
    pub fn redacted_by(&self, receipts: &[Receipt], link: Option<Hash>) -> Option<ReceiptId> {
        let changes_it = |receipt: &&Receipt| {
            let later = receipt.redaction.filter(|it| it.epoch > self.epoch);
            let first = later.and_then(|it| it.first_seq);
            receipt.uid == Some(self.uid)
                && first.is_some_and(|first| first <= self.seq)
                && Some(self.seq) <= receipt.seq
        };
        let is_signed = receipts.last()?.link? == link?;
        receipts.iter().find(changes_it).filter(|_| is_signed).map(|receipt| receipt.receipt_id)
    }
}

/// How a sound history stands to a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    /// It continues the history that the checkpoint saw.
    Matches,
    /// It starts after the checkpoint, so nothing can be said.
    Pruned,
    /// A redaction has changed what the checkpoint saw, so the two cannot be compared.
    Redacted,
}

/// The outcome of verifying a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Verification {
    pub ok: bool,
    /// The first fault that was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Finding>,
    /// What was found sound, where all of it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<Checked>,
    /// A limit of this outcome that its reader should know.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl From<Result<Checked, Finding>> for Verification {
    fn from(outcome: Result<Checked, Finding>) -> Self {
        let checked = outcome.as_ref().ok().copied();
        let pruned = checked.filter(|checked| checked.checkpoint == Some(Comparison::Pruned));
        let note = pruned.map(|Checked { earliest_seq, .. }| {
            format!(
                "the checkpoint could not be compared, because Annals has since dropped the \
                 history before seq {earliest_seq}; verify against a later checkpoint"
            )
        });
        let note = note.or(checked.and_then(|checked| checked.receipt_id).map(|receipt| {
            format!(
                "the checkpoint could not be compared, because the receipt {receipt} has since \
                 redacted the history; delete the checkpoint, and take a new one"
            )
        }));
        Self { ok: outcome.is_ok(), problem: outcome.err(), checked, note }
    }
}

/// The extent of a verification that found no fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Checked {
    pub earliest_seq: Seq,
    pub head_seq: Seq,
    pub entries: u64,
    pub snapshots: u64,
    pub versions: u64,
    /// Absent unless a checkpoint was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<Comparison>,
    /// With `redacted`: the receipt of that redaction.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub receipt_id: Option<ReceiptId>,
}

/// A fault, and where it lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub kind: FindingKind,
    /// The fault lies at or after this seq.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seq: Option<Seq>,
    /// The fault lies at or before this seq.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_seq: Option<Seq>,
    /// The named version at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<VersionName>,
    pub detail: String,
}

impl Finding {
    pub fn new(kind: FindingKind, detail: impl Into<String>) -> Self {
        Self { kind, first_seq: None, last_seq: None, version: None, detail: detail.into() }
    }

    pub fn within(self, first: Seq, last: Seq) -> Self {
        Self { first_seq: Some(first), last_seq: Some(last), ..self }
    }

    pub fn at(self, seq: Seq) -> Self {
        self.within(seq, seq)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    HeadChanged,
    EntriesChanged,
    EntriesMissing,
    EntriesAdded,
    AuthorChanged,
    SnapshotChanged,
    VersionChanged,
    RolledBack,
    HistoryDiffers,
    InvalidCheckpoint,
    OtherDocument,
}

/// How many stored states were replaced with what the log gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Rebuilt {
    pub snapshots: u64,
    /// Named versions.
    pub versions: u64,
}
