//! Entries: the edits that make up a log.

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;

use crate::{ClientId, InputError, Json, Limit, Seq, Timestamp, UserId};

/// One stored edit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub seq: Seq,
    pub client_id: ClientId,
    /// Absent where the author was anonymous or has been erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub user_id: Option<UserId>,
    /// Never runs backwards within a document.
    pub created_at: Timestamp,
    pub patches: Patches,
}

impl Entry {
    /// Whether this entry is that edit. An erased author can no longer be compared, so matches any.
    pub fn records(&self, client: &ClientId, user: Option<&UserId>, patches: &Patches) -> bool {
        let same_author = self.client_id == *client && self.user_id.as_ref() == user;
        self.patches == *patches && (same_author || self.client_id.is_erased())
    }

    /// The bytes that the sender chose, which is what a [`Budget`](crate::Budget) counts.
    pub fn size(&self) -> usize {
        let user = self.user_id.as_ref().map_or(0, |user| user.as_str().len());
        self.patches.as_str().len() + self.client_id.as_str().len() + user
    }
}

/// An edit on its way to the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", try_from = "Sent")]
pub struct Submission {
    /// Where the edit belongs. Without it, the edit takes the next seq.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    pub client_id: ClientId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_id: Option<UserId>,
    pub patches: Patches,
}

/// Unknown fields are refused: a misspelt `userId` would otherwise lose the author for good.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an entry")]
struct Sent {
    seq: Option<Seq>,
    client_id: ClientId,
    user_id: Option<UserId>,
    patches: Patches,
    /// Allowed so that an entry that was read can be sent again. The server's clock decides.
    #[serde(rename = "createdAt")]
    _created_at: Option<de::IgnoredAny>,
}

impl TryFrom<Sent> for Submission {
    type Error = &'static str;

    fn try_from(sent: Sent) -> Result<Self, Self::Error> {
        let Sent { seq, client_id, user_id, patches, .. } = sent;
        if client_id.is_erased() {
            return Err("clientId must not be empty");
        }
        Ok(Self { seq, client_id, user_id, patches })
    }
}

impl From<Entry> for Submission {
    fn from(Entry { seq, client_id, user_id, patches, .. }: Entry) -> Self {
        Self { seq: Some(seq), client_id, user_id, patches }
    }
}

/// An entry's patches: a JSON array within [`Limit::EntryBytes`], byte for byte.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Patches(Json);

impl Patches {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Json::parse(text)?.try_into()
    }

    pub fn of<P: Serialize>(patches: &[P]) -> Result<Self, InputError> {
        Json::of(patches)?.try_into()
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    /// The text of each patch.
    pub fn each(&self) -> impl Iterator<Item = &str> {
        let patches: Vec<&RawValue> = self.0.to().expect("checked to be an array");
        patches.into_iter().map(RawValue::get)
    }
}

impl TryFrom<Json> for Patches {
    type Error = InputError;

    fn try_from(json: Json) -> Result<Self, InputError> {
        Limit::EntryBytes.check(json.size())?;
        if !json.as_str().starts_with('[') {
            return Err(InputError::invalid("must be a JSON array of patches"));
        }
        Ok(Self(json))
    }
}

impl<'de> Deserialize<'de> for Patches {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}
