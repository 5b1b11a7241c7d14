//! Entries: the edits that make up a log.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;

use crate::{AgentId, ClientId, InputError, Json, Limit, Seq, Timestamp, UserId};

/// One stored edit. Its agent is part of `client_id`, and its `meta` of `patches`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "EntryJson", try_from = "EntryJson")]
pub struct Entry {
    pub seq: Seq,
    pub client_id: ClientId,
    /// Absent where the author was anonymous or has been erased.
    pub user_id: Option<UserId>,
    /// Never runs backwards within a document.
    pub created_at: Timestamp,
    pub patches: Patches,
}

/// One stored edit.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Entry))]
#[serde(rename_all = "camelCase")]
pub(crate) struct EntryJson {
    seq: Seq,
    client_id: ClientId,
    /// Absent where the author was anonymous or has been erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    user_id: Option<UserId>,
    /// The program that made it on behalf of `userId`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    agent: Option<AgentId>,
    /// Never runs backwards within a document.
    created_at: Timestamp,
    patches: Patches,
    /// What the sync server stored with it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    meta: Option<Json>,
}

impl From<Entry> for EntryJson {
    fn from(Entry { seq, client_id, user_id, created_at, patches }: Entry) -> Self {
        let (agent, meta) = (client_id.agent().cloned(), patches.meta.clone());
        Self { seq, client_id, user_id, agent, created_at, patches, meta }
    }
}

impl TryFrom<EntryJson> for Entry {
    type Error = InputError;

    fn try_from(json: EntryJson) -> Result<Self, InputError> {
        let EntryJson { seq, client_id, user_id, agent, created_at, patches, meta } = json;
        let (client_id, patches) = (client_id.with_agent(agent), patches.with_meta(meta)?);
        Ok(Self { seq, client_id, user_id, created_at, patches })
    }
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
        let agent = self.client_id.agent().map_or(0, |agent| agent.as_str().len());
        self.patches.size() + self.client_id.as_str().len() + user + agent
    }
}

/// An edit on its way to the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "SubmissionJson", try_from = "SubmissionJson")]
pub struct Submission {
    /// Where the edit belongs. Without it, the edit takes the next seq.
    pub seq: Option<Seq>,
    pub client_id: ClientId,
    pub user_id: Option<UserId>,
    pub patches: Patches,
}

/// An edit on its way to the log.
// Unknown fields are refused: a misspelt `userId` would otherwise lose the author for good.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Submission))]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an entry")]
pub(crate) struct SubmissionJson {
    /// Where the edit belongs. Without it, the edit takes the next seq.
    #[serde(skip_serializing_if = "Option::is_none")]
    seq: Option<Seq>,
    client_id: ClientId,
    #[serde(skip_serializing_if = "Option::is_none")]
    user_id: Option<UserId>,
    /// The program that made it on behalf of `userId`. One run of it is one `clientId`.
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<AgentId>,
    patches: Patches,
    /// Up to 4 kB of JSON that the sync server must get back. It must not name a user.
    #[serde(skip_serializing_if = "Option::is_none")]
    meta: Option<Json>,
    /// Allowed so that an entry that was read can be sent again. The server's clock decides.
    #[serde(rename = "createdAt", skip_serializing)]
    _created_at: Option<de::IgnoredAny>,
}

impl From<Submission> for SubmissionJson {
    fn from(Submission { seq, client_id, user_id, patches }: Submission) -> Self {
        let (agent, meta) = (client_id.agent().cloned(), patches.meta.clone());
        Self { seq, client_id, user_id, agent, patches, meta, _created_at: None }
    }
}

impl TryFrom<SubmissionJson> for Submission {
    type Error = InputError;

    fn try_from(json: SubmissionJson) -> Result<Self, InputError> {
        let SubmissionJson { seq, client_id, user_id, agent, patches, meta, .. } = json;
        if client_id.is_erased() {
            return Err(InputError::invalid("clientId must not be empty"));
        }
        let (client_id, patches) = (client_id.with_agent(agent), patches.with_meta(meta)?);
        Ok(Self { seq, client_id, user_id, patches })
    }
}

impl From<Entry> for Submission {
    fn from(Entry { seq, client_id, user_id, patches, .. }: Entry) -> Self {
        Self { seq: Some(seq), client_id, user_id, patches }
    }
}

/// An entry's patches: a JSON array within [`Limit::EntryBytes`], byte for byte.
///
/// As text they are the array alone. An entry's JSON has their `meta` beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patches {
    array: Json,
    meta: Option<Json>,
}

impl Patches {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Json::parse(text)?.try_into()
    }

    pub fn of<P: Serialize>(patches: &[P]) -> Result<Self, InputError> {
        Json::of(patches)?.try_into()
    }

    /// `None` if there are none.
    pub(crate) fn of_some<P: Serialize>(patches: &[P]) -> Result<Option<Self>, InputError> {
        (!patches.is_empty()).then(|| Self::of(patches)).transpose()
    }

    /// With JSON that a sync server must get back, within [`Limit::MetaBytes`].
    pub fn with_meta(self, meta: Option<Json>) -> Result<Self, InputError> {
        // A redaction's mask counts as the one byte that it may have replaced.
        let size = |meta: &Json| meta.size() - 2 * meta.as_str().matches('█').count();
        Limit::MetaBytes.check(meta.as_ref().map_or(0, size))?;
        Ok(Self { meta: meta.filter(|meta| meta.as_str() != "null"), ..self })
    }

    pub fn meta(&self) -> Option<&Json> {
        self.meta.as_ref()
    }

    pub fn as_str(&self) -> &str {
        self.array.as_str()
    }

    /// The bytes of the array and of `meta`.
    pub fn size(&self) -> usize {
        self.array.size() + self.meta.as_ref().map_or(0, Json::size)
    }

    /// The text of each patch.
    pub fn each(&self) -> impl Iterator<Item = &str> {
        let patches: Vec<&RawValue> = self.array.to().expect("checked to be an array");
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
        Ok(Self { array: json, meta: None })
    }
}

impl Serialize for Patches {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.array.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Patches {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Json::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}
