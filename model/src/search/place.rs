//! What a caller asks of a search, and what it answers.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{EDGE, OBJECT};
use crate::{DocId, Seq, UserId};

/// The units on each side of a passage that an excerpt shows.
pub(super) const CONTEXT: usize = 40;

/// One page of a search. End a literal with `..Default::default()`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct SearchRequest {
    /// Case, Unicode normalization and the kind and amount of white space make no difference.
    pub text: String,
    /// Only the documents whose ids start with this.
    #[serde(default)]
    pub prefix: String,
    /// Also search every kept version, and the named ones.
    #[serde(default)]
    pub history: bool,
    /// The `next` of the page before.
    pub cursor: Option<String>,
}

/// The documents that one bounded step of a search found. It may have none, and still a `next`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SearchPage {
    pub items: Vec<Found>,
    /// The `cursor` for the following page; null on the last.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub next: Option<String>,
    /// How many documents this page covered.
    pub searched: u64,
    /// Those among them that could not be searched.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Skipped {
    pub doc_id: DocId,
    pub reason: String,
}

/// A document that has the passage, or had it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Found {
    pub doc_id: DocId,
    /// Whether the latest version or a thread has it.
    pub present: bool,
    /// The first version that had it. Null if only threads do.
    pub first_seq: Option<Seq>,
    pub last_seq: Option<Seq>,
    /// Who made the version `firstSeq`.
    pub user_id: Option<UserId>,
    /// The first 100.
    pub places: Vec<Place>,
}

/// One place where the passage stands or stood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Place {
    pub kind: PlaceKind,
    /// Of the named version, or the thread's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub present: bool,
    /// Null for a thread.
    pub first_seq: Option<Seq>,
    pub last_seq: Option<Seq>,
    /// Who made the version `firstSeq`.
    pub user_id: Option<UserId>,
    #[serde(flatten)]
    #[cfg_attr(feature = "openapi", schema(inline))]
    pub excerpt: Quotation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum PlaceKind {
    /// The document's text.
    Text,
    /// Any other string, such as a link's address, or one in an `opaque` snapshot or patch.
    Value,
    /// A named version.
    Version,
    Thread,
}

/// The passage as it was written, with what stood around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Quotation {
    pub before: String,
    pub text: String,
    pub after: String,
}

impl Quotation {
    pub(super) fn within(units: &[u16], found: Range<usize>) -> Self {
        let before = &units[found.start.saturating_sub(CONTEXT)..found.start];
        let after = &units[found.end..units.len().min(found.end + CONTEXT)];
        let shown = |units: &[u16], edge: Option<char>| {
            let (runs, mut text) =
                (units.split(|unit| [EDGE, OBJECT].contains(unit)), String::new());
            for (index, run) in runs.enumerate() {
                text.extend(edge.filter(|_| index > 0 && !text.ends_with(char::is_whitespace)));
                text.extend(char::decode_utf16(run.iter().copied()).flatten());
            }
            text
        };
        let (before, after) = (shown(before, Some(' ')), shown(after, Some(' ')));
        let (before, after) = (before.trim_start().to_owned(), after.trim_end().to_owned());
        Self { before, text: shown(&units[found], None), after }
    }
}

impl Place {
    pub const MOST: usize = 100;

    /// In a named version, or else in a thread.
    pub fn named(name: &str, seq: Option<Seq>, excerpt: Quotation) -> Self {
        let kind = if seq.is_some() { PlaceKind::Version } else { PlaceKind::Thread };
        let (name, present) = (Some(name.to_owned()), seq.is_none());
        Self { kind, name, present, first_seq: seq, last_seq: seq, user_id: None, excerpt }
    }
}

impl Found {
    /// `None` if there are no places.
    pub fn of(doc_id: DocId, mut places: Vec<Place>) -> Option<Self> {
        places.sort_by_key(|it| (it.first_seq.is_none(), it.first_seq));
        let (first_seq, user_id) = places.first().map(|it| (it.first_seq, it.user_id.clone()))?;
        let present = places.iter().any(|it| it.present);
        let last_seq = places.iter().filter_map(|it| it.last_seq).max();
        places.truncate(Place::MOST);
        Some(Self { doc_id, present, first_seq, last_seq, user_id, places })
    }
}
