//! The audit log as auditors read it.

use serde::{Deserialize, Serialize};

use super::{Action, Principal, SubjectHash};
use crate::{DocId, Json, Timestamp, UserId, chain::Hash};

/// One act, or one refused attempt at it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct AuditRow {
    /// Counts the tenant's rows from 1, with no gaps.
    pub number: i64,
    pub at: Timestamp,
    /// `key:ID`, `member:ID`, `operator` or `system`.
    pub actor: String,
    /// The key's name until it is revoked, or the member's email until their account is erased.
    pub actor_name: Option<String>,
    #[cfg_attr(feature = "openapi", schema(value_type = Action))]
    pub action: String,
    /// The `code` that a refused attempt was answered with. Null for what was done.
    pub refusal: Option<String>,
    /// Null once the document is erased.
    pub doc_id: Option<DocId>,
    /// Stands for the document's id for good. It is the `subject` of its receipts.
    pub doc_hash: Option<SubjectHash>,
    /// Null once the tenant holds no entry or message of the user.
    pub user_id: Option<UserId>,
    /// Stands for the user's id for good. It is the `subject` of their receipts.
    pub user_hash: Option<SubjectHash>,
    /// An object, whose fields depend on the action.
    pub details: Json,
}

/// Someone whom the log can be filtered by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Actor {
    pub principal: Principal,
    /// As [`AuditRow::actor_name`].
    pub name: Option<String>,
}

/// Rows are listed by time, then number, newest first.
pub type AuditOrder = (Timestamp, i64);

/// The rows that meet every condition given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuditFilter {
    pub actor: Option<Principal>,
    pub action: Option<Action>,
    /// Also finds the rows of erased documents that had this id.
    pub doc: Option<DocId>,
    pub user: Option<UserId>,
    /// Only refused attempts, or only what was done.
    pub refused: Option<bool>,
    /// At or after.
    pub since: Option<Timestamp>,
    /// At or before.
    pub until: Option<Timestamp>,
}

/// Whether the audit log is as Annals wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AuditVerdict {
    pub ok: bool,
    /// How many rows are intact, from the first.
    pub rows: i64,
    /// The chain after those rows. Kept outside Annals, it lets a later check show a rollback.
    pub link: Hash,
    /// The first that was found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<AuditProblem>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AuditProblem {
    pub kind: AuditFault,
    /// The row at which it shows.
    pub number: i64,
    /// The same for people.
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum AuditFault {
    /// The row was edited, moved here or made up.
    Altered,
    /// The row is gone, and later ones are there.
    Missing,
    /// The row and all after it are gone.
    CutShort,
    /// The record of where the log ends was changed, so rows from here may be gone.
    HeadAltered,
    /// The log no longer has the `link` of an earlier check.
    RolledBack,
}

impl AuditFault {
    pub fn at(self, number: i64) -> AuditProblem {
        let detail = match self {
            Self::Altered => format!("row {number} was edited, moved or added outside Annals"),
            Self::Missing => format!("row {number} was removed or moved outside Annals"),
            Self::CutShort => format!("the rows from {number} on were removed outside Annals"),
            Self::HeadAltered => format!(
                "the record of the log's end was changed outside Annals, so rows from {number} on \
                 may have been removed"
            ),
            Self::RolledBack => "no row has the link that was given: the log was rolled back, as \
                                 by a restore from backup, or the link is another tenant's"
                .to_owned(),
        };
        AuditProblem { kind: self, number, detail }
    }
}
