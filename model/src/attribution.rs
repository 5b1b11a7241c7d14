//! Blame and diff, as the API gives them.

use serde::{Deserialize, Serialize};

use crate::{
    Json, Seq, UserId,
    field::given,
    outline::{Origin, Outline},
};

/// A run of text by one author, or one leaf of a JSON document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Span {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// A JSON Pointer, in place of `text` on `json-patch`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Null where the author is anonymous or erased, or the content is in the earliest snapshot.
    pub user_id: Option<UserId>,
    pub first_seq: Seq,
    pub last_seq: Seq,
}

/// What happened to a run of text, or to one value of a JSON document, between two versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    pub op: Op,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// A JSON Pointer, in place of `text` on `json-patch`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub before: Option<Json>,
    #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
    pub after: Option<Json>,
    /// Who inserted or deleted. Null on `keep`, and where they are anonymous or erased.
    pub user_id: Option<UserId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Keep,
    Insert,
    Delete,
}

impl Outline {
    /// The longest runs by one author. Text from the snapshot has that snapshot's seq, `base`.
    pub fn spans(&self, base: Seq) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        for (text, origin) in self.pieces() {
            let (seq, user) = match origin {
                Origin::Base => (base, None),
                Origin::Inserted(edit) => (edit.seq, edit.user_id.as_ref()),
                Origin::Deleted(_) => continue,
            };
            match spans.last_mut() {
                Some(last) if last.user_id.as_ref() == user => {
                    last.text.get_or_insert_default().push_str(text);
                    (last.first_seq, last.last_seq) =
                        (last.first_seq.min(seq), last.last_seq.max(seq));
                }
                _ => spans.push(Span {
                    text: Some(text.to_owned()),
                    path: None,
                    user_id: user.cloned(),
                    first_seq: seq,
                    last_seq: seq,
                }),
            }
        }
        spans
    }

    /// The longest runs that were kept, or that one author inserted or deleted.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes: Vec<Change> = Vec::new();
        for (text, origin) in self.pieces() {
            let (op, user) = match origin {
                Origin::Base => (Op::Keep, None),
                Origin::Inserted(edit) => (Op::Insert, edit.user_id.as_ref()),
                Origin::Deleted(edit) => (Op::Delete, edit.user_id.as_ref()),
            };
            match changes.last_mut() {
                Some(last) if last.op == op && last.user_id.as_ref() == user => {
                    last.text.get_or_insert_default().push_str(text);
                }
                _ => changes.push(Change {
                    op,
                    text: Some(text.to_owned()),
                    path: None,
                    before: None,
                    after: None,
                    user_id: user.cloned(),
                }),
            }
        }
        changes
    }
}
