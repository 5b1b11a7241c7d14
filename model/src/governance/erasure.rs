//! Asking for an erasure, and the answer.

use serde::{Deserialize, Serialize};

use super::{CommentFate, ErasureCounts, ErasureKind, Receipt, Remainder, SubjectHash};
use crate::{
    DocId, InputError, UserId,
    search::{Fill, Passage, Place},
    signature::Signed,
};

const MAX_REASON_BYTES: usize = 1000;
const BLANK: &str = "[erased]";

/// An erasure as a caller asks for it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ErasureRequest {
    /// `document`, `history`, `user` or `passage`.
    pub kind: ErasureKind,
    /// Of the document or the user.
    pub id: String,
    /// Up to 1,000 bytes. It stays on the receipt for good, so give a case number, not a name.
    pub reason: Option<String>,
    /// Count, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
    /// For a user only. The default is `anonymize`.
    pub comments: Option<CommentFate>,
    /// For a passage only: its text, which is never stored or logged.
    pub text: Option<String>,
}

/// What a valid [`ErasureRequest`] is aimed at.
#[derive(Clone, Debug)]
pub enum ErasureTarget {
    Document(DocId),
    History(DocId),
    User(UserId, CommentFate),
    Passage(DocId, Passage),
}

impl ErasureRequest {
    pub fn target(&self) -> Result<ErasureTarget, InputError> {
        let at_id = |error: InputError| InputError::at("id", &error.to_string());
        let doc = || self.id.parse().map_err(at_id);
        if self.text.is_some() != (self.kind == ErasureKind::Passage) {
            return Err(InputError::invalid("text: give it for a passage, and for no other kind"));
        }
        match (self.kind, self.comments) {
            (ErasureKind::Passage, None) => Ok(ErasureTarget::Passage(
                doc()?,
                self.text.as_deref().unwrap_or_default().parse()?,
            )),
            (ErasureKind::User, fate) => {
                Ok(ErasureTarget::User(self.id.parse().map_err(at_id)?, fate.unwrap_or_default()))
            }
            (ErasureKind::Document, None) => doc().map(ErasureTarget::Document),
            (ErasureKind::History, None) => doc().map(ErasureTarget::History),
            (ErasureKind::Document | ErasureKind::History | ErasureKind::Passage, Some(_)) => {
                Err(InputError::invalid("comments: only a user's erasure takes it; leave it out"))
            }
            (ErasureKind::Tenant, _) => Err(InputError::invalid(
                "kind: must be document, history, user or passage; the operator erases a tenant, with \
                 DELETE /v1/tenants/{tenantId}",
            )),
        }
    }

    /// The reason for the receipt, where the id must not live on: as a word, it is blanked. A
    /// passage is masked.
    pub fn lasting_reason(&self) -> Result<Option<String>, InputError> {
        let Some(reason) = self.reason.as_deref().map(str::trim).filter(|it| !it.is_empty()) else {
            return Ok(None);
        };
        if reason.len() > MAX_REASON_BYTES {
            let why = format!("must be at most {MAX_REASON_BYTES} bytes; give a case number");
            return Err(InputError::at("reason", &why));
        }
        let (mut lasting, mut rest) = (String::new(), reason);
        while let Some(next) = rest.chars().next() {
            let joins =
                |neighbour: Option<char>| neighbour.is_some_and(|it| it.is_ascii_alphanumeric());
            match rest.strip_prefix(&self.id).filter(|_| !self.id.is_empty()) {
                Some(after)
                    if !joins(lasting.chars().next_back()) && !joins(after.chars().next()) =>
                {
                    lasting += BLANK;
                    rest = after;
                }
                _ => {
                    lasting.push(next);
                    rest = &rest[next.len_utf8()..];
                }
            }
        }
        let passage = self.text.as_deref().map(str::parse::<Passage>).transpose()?;
        Ok(Some(passage.and_then(|it| it.replace_in(&lasting, Fill::Mask)).unwrap_or(lasting)))
    }
}

/// A receipt or, for a dry run, a preview.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum ErasureOutcome {
    Erased(Box<Signed<Receipt>>),
    Previewed(ErasurePreview),
}

/// The counts that an erasure would have now. It is not signed, so it cannot pass for a receipt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct ErasurePreview {
    /// Always true.
    pub dry_run: bool,
    pub kind: ErasureKind,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub subject: SubjectHash,
    pub counts: ErasureCounts,
    /// As on a receipt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub remains: Vec<Remainder>,
    /// For a passage: the first 100 places where it stands or stood.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
    /// For a passage: whether a new entry deletes it, or what is left of it, from the latest version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edits_present: Option<bool>,
    /// For a passage: what the redaction cannot reach.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unreachable: Option<String>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reason_loses_the_id_and_nothing_else() {
        for (id, reason, lasting) in [
            ("ann", "ann asked; see annex (ann)", Some("[erased] asked; see annex ([erased])")),
            ("7", "case 177, user 7.", Some("case 177, user [erased].")),
            ("a@b.c", "mail from <a@b.c>", Some("mail from <[erased]>")),
            ("田中", "田中さんの依頼", Some("[erased]さんの依頼")),
            ("ann", " \n", None),
        ] {
            let request = ErasureRequest {
                text: None,
                kind: ErasureKind::User,
                id: id.into(),
                reason: Some(reason.into()),
                dry_run: false,
                comments: None,
            };
            assert_eq!(request.lasting_reason().unwrap().as_deref(), lasting);
        }
    }
}
