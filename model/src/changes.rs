//! A tenant's feed of changes, and the webhooks that follow it.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{
    CommentId, DeliveryId, DocId, InputError, Json, Seq, Timestamp, Uid, WebhookId, chain::Hash,
};

/// What happened. The feed has all but the last two, which come from the audit log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum EventType {
    #[serde(rename = "document.created")]
    DocumentCreated,
    #[serde(rename = "document.updated")]
    DocumentUpdated,
    #[serde(rename = "document.restored")]
    DocumentRestored,
    #[serde(rename = "document.erased")]
    DocumentErased,
    #[serde(rename = "version.named")]
    VersionNamed,
    #[serde(rename = "comment.saved")]
    CommentSaved,
    #[serde(rename = "comment.deleted")]
    CommentDeleted,
    #[serde(rename = "erasure.completed")]
    ErasureCompleted,
    #[serde(rename = "audit.recorded")]
    AuditRecorded,
}

impl EventType {
    pub const ALL: [Self; 9] = [
        Self::DocumentCreated,
        Self::DocumentUpdated,
        Self::DocumentRestored,
        Self::DocumentErased,
        Self::VersionNamed,
        Self::CommentSaved,
        Self::CommentDeleted,
        Self::ErasureCompleted,
        Self::AuditRecorded,
    ];
}

impl fmt::Display for EventType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for EventType {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        Json::of(name)?.to()
    }
}

/// One item of the feed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct DocChange {
    pub r#type: EventType,
    /// Absent on `document.erased`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub doc_id: Option<DocId>,
    /// On `document.erased`: the `subject` of its receipt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subject: Option<Hash>,
    pub uid: Uid,
    pub head_seq: Seq,
    /// The version that was named or restored.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    /// The thread that was saved or deleted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comment_id: Option<CommentId>,
    pub at: Timestamp,
}

/// Where to send which events.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct NewWebhook {
    /// An `https` or `http` URL with a public address.
    pub url: String,
    pub events: Vec<EventType>,
}

/// A webhook, without its secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Webhook {
    pub webhook_id: WebhookId,
    pub url: String,
    pub events: Vec<EventType>,
    pub created_at: Timestamp,
}

/// A new webhook with its secret, which is shown only here.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct IssuedWebhook {
    #[serde(flatten)]
    pub webhook: Webhook,
    /// Verifies deliveries, as Standard Webhooks specifies.
    pub secret: String,
}

/// One event on its way to one webhook.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    /// Sent as the header `webhook-id`, the same at each attempt.
    pub delivery_id: DeliveryId,
    pub r#type: EventType,
    /// When the event happened.
    pub timestamp: Timestamp,
    pub data: Json,
    pub status: DeliveryStatus,
    pub attempts: u32,
    pub last_attempt_at: Option<Timestamp>,
    /// What the last attempt met with, such as `HTTP 200`.
    pub last_outcome: Option<String>,
    pub next_attempt_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum DeliveryStatus {
    Pending,
    Delivered,
    /// Every attempt of three days failed.
    Failed,
}
