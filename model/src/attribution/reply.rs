//! Blame and diff, as the API gives them.

use serde::{Deserialize, Serialize};

use crate::{
    AgentId, InputError, Json, Limit, Seq, UserId,
    content::{Content, Edit, Origin},
    field::given,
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
    /// Who wrote it. Null where they are anonymous or erased, or the log does not tell.
    pub user_id: Option<UserId>,
    /// The program that did it on behalf of `userId`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub agent: Option<AgentId>,
    pub first_seq: Seq,
    pub last_seq: Seq,
    /// Present where another user's entry put the text in its present place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub placed: Option<Placed>,
    /// On `opaque`, where several users made the entries between two snapshots: those users.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub candidates: Option<Vec<UserId>>,
}

/// Who moved, pasted, restored or rewrote text that someone else wrote, and their last such entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Placed {
    pub user_id: Option<UserId>,
    pub seq: Seq,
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
    /// Who inserted, deleted or moved. Null on `keep`, and where they are anonymous or erased.
    pub user_id: Option<UserId>,
    /// The program that did it on behalf of `userId`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub agent: Option<AgentId>,
    /// Moved text is a `delete` and an `insert`, both with this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub moved: bool,
    /// As a span's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub candidates: Option<Vec<UserId>>,
}

/// A change of a mark, a block's type, an attribute, an embedded object or a map's value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Property {
    pub user_id: Option<UserId>,
    /// The program that did it on behalf of `userId`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub agent: Option<AgentId>,
    /// The passage that it applies to, or the path of a map.
    pub text: String,
    /// `type` for a block's type, and else the name of the mark, attribute, object or key.
    pub name: String,
    /// Null where there was none.
    pub before: Json,
    pub after: Json,
    /// As a span's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub candidates: Option<Vec<UserId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Op {
    Keep,
    Insert,
    Delete,
}

/// An author, or those who may have been.
fn who(edit: Option<&Edit>) -> (Option<&UserId>, Option<&[UserId]>) {
    edit.map_or((None, None), |edit| {
        (edit.user_id.as_ref(), edit.candidates.as_deref().filter(|all| !all.is_empty()))
    })
}

/// A reply repeats its candidates for each span or change, so their bytes are counted.
fn counted(candidates: Option<&[UserId]>, bytes: &mut usize) -> Result<Option<Vec<UserId>>, Limit> {
    *bytes += candidates.into_iter().flatten().map(|user| user.as_str().len() + 3).sum::<usize>();
    Limit::StateBytes.check(*bytes).map(|()| candidates.map(<[_]>::to_vec))
}

impl Content {
    /// The longest runs by one author. Text from the snapshot has that snapshot's seq, `base`.
    pub fn spans(&self, base: Seq) -> Result<Vec<Span>, Limit> {
        let (mut spans, mut bytes) = (Vec::<Span>::new(), 0);
        for (text, credit) in self.pieces() {
            let edit = match &credit.origin {
                Origin::Base => None,
                Origin::Inserted(edit) => Some(edit),
                Origin::Deleted(_) => continue,
            };
            let (seq, (user, candidates)) = (edit.map_or(base, |edit| edit.seq), who(edit));
            let agent = edit.and_then(|edit| edit.agent.as_ref());
            let placer = credit.placed.as_ref().map(|edit| &edit.user_id);
            let goes_on = |last: &&mut Span| {
                (last.user_id.as_ref(), last.candidates.as_deref()) == (user, candidates)
                    && last.agent.as_ref() == agent
                    && last.placed.as_ref().map(|placed| &placed.user_id) == placer
            };
            if let Some(last) = spans.last_mut().filter(goes_on) {
                last.text.get_or_insert_default().push_str(text);
                (last.first_seq, last.last_seq) = (last.first_seq.min(seq), last.last_seq.max(seq));
                if let (Some(placed), Some(edit)) = (&mut last.placed, &credit.placed) {
                    placed.seq = placed.seq.max(edit.seq);
                }
                continue;
            }
            spans.push(Span {
                text: Some(text.to_owned()),
                path: None,
                user_id: user.cloned(),
                agent: agent.cloned(),
                first_seq: seq,
                last_seq: seq,
                placed: credit
                    .placed
                    .as_ref()
                    .map(|it| Placed { user_id: it.user_id.clone(), seq: it.seq }),
                candidates: counted(candidates, &mut bytes)?,
            });
        }
        Ok(spans)
    }

    /// The longest runs that were kept, or that one author inserted, deleted or moved.
    pub fn changes(&self) -> Result<Vec<Change>, Limit> {
        let (mut changes, mut bytes) = (Vec::<Change>::new(), 0);
        for (text, credit) in self.pieces() {
            let (op, (user, candidates)) = match &credit.origin {
                Origin::Base => (Op::Keep, who(None)),
                Origin::Inserted(edit) => (Op::Insert, who(Some(edit))),
                Origin::Deleted(edit) => (Op::Delete, who(Some(edit))),
            };
            let agent = credit.origin.edit().and_then(|edit| edit.agent.as_ref());
            let goes_on = |last: &&mut Change| {
                last.agent.as_ref() == agent
                    && (last.op, last.moved) == (op, credit.moved)
                    && (last.user_id.as_ref(), last.candidates.as_deref()) == (user, candidates)
            };
            match changes.last_mut().filter(goes_on) {
                Some(last) => last.text.get_or_insert_default().push_str(text),
                None => changes.push(Change {
                    op,
                    text: Some(text.to_owned()),
                    path: None,
                    before: None,
                    after: None,
                    user_id: user.cloned(),
                    agent: agent.cloned(),
                    moved: credit.moved,
                    candidates: counted(candidates, &mut bytes)?,
                }),
            }
        }
        Ok(changes)
    }

    pub fn changed_properties(&self) -> Result<Vec<Property>, InputError> {
        let properties = self.properties.iter().map(|change| {
            let (user, candidates) = who(change.edit.as_ref());
            Ok(Property {
                user_id: user.cloned(),
                agent: change.edit.as_ref().and_then(|edit| edit.agent.clone()),
                text: change.text.clone(),
                name: change.name.to_string(),
                before: change.before.to_json()?,
                after: change.after.to_json()?,
                candidates: candidates.map(<[_]>::to_vec),
            })
        });
        properties.collect()
    }
}
