//! Legal holds, and the threads that they keep.

use serde::{Deserialize, Serialize};

use crate::{DocId, HoldId, InputError, Thread, Timestamp, UserId};

const MAX_REASON_CHARS: usize = 2000;

/// What a hold's `id` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(
    feature = "sqlx",
    derive(sqlx::Type),
    sqlx(type_name = "text", rename_all = "lowercase")
)]
#[serde(rename_all = "lowercase")]
pub enum HoldKind {
    Document,
    /// Every document whose id starts with the hold's.
    Prefix,
    /// Every document that the user edited or commented on.
    User,
    Tenant,
}

/// A request for a hold. What it names need not exist yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct NewHold {
    pub kind: HoldKind,
    /// The document's id, the prefix or the user's id. Left out for the tenant.
    pub id: Option<String>,
    /// Such as the name of a case. Up to 2,000 characters.
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    pub hold_id: HoldId,
    pub kind: HoldKind,
    /// Null for the tenant.
    #[cfg_attr(feature = "openapi", schema(required))]
    pub id: Option<String>,
    pub reason: String,
    pub created_at: Timestamp,
}

/// Holds are listed oldest first.
pub type HoldOrder = (Timestamp, HoldId);

impl NewHold {
    pub fn into_hold(self, hold_id: HoldId, created_at: Timestamp) -> Result<Hold, InputError> {
        let Self { kind, id, reason } = self;
        let id = id.filter(|id| !id.is_empty());
        check_id(kind, id.as_deref()).map_err(|error| InputError::at("id", &error.to_string()))?;
        check_reason(&reason).map_err(|fault| InputError::at("reason", &fault))?;
        Ok(Hold { hold_id, kind, id, reason, created_at })
    }
}

fn check_id(kind: HoldKind, id: Option<&str>) -> Result<(), InputError> {
    match (kind, id) {
        (HoldKind::Tenant, None) => Ok(()),
        (HoldKind::Tenant, Some(_)) => {
            Err(InputError::invalid("a hold on the tenant takes none; leave it out"))
        }
        (_, None) => Err(InputError::invalid(
            "say which document, prefix or user to hold; to hold everything, use the kind `tenant`",
        )),
        // These two are not ids, but ids can start with them.
        (HoldKind::Prefix, Some("." | "..")) => Ok(()),
        (_, Some(id)) => id.parse::<DocId>().map(drop),
    }
}

fn check_reason(reason: &str) -> Result<(), String> {
    if reason.trim().is_empty() {
        Err("say why the hold is placed, such as the name of the case".into())
    } else if reason.chars().nth(MAX_REASON_CHARS).is_some() {
        Err(format!("must be at most {MAX_REASON_CHARS} characters long; shorten it"))
    } else if reason.chars().any(|c| c.is_control() && !matches!(c, '\n' | '\r' | '\t')) {
        Err("must not contain control characters other than tabs and line breaks".into())
    } else {
        Ok(())
    }
}

impl Hold {
    /// The document that it names, if it is of that kind.
    pub fn doc(&self) -> Option<DocId> {
        self.id.as_ref().filter(|_| self.kind == HoldKind::Document)?.parse().ok()
    }

    /// The user whom it names, if it is of that kind.
    pub fn user(&self) -> Option<UserId> {
        self.id.as_ref().filter(|_| self.kind == HoldKind::User)?.parse().ok()
    }
}

/// A thread as it was until it was overwritten or deleted under a hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeptThread {
    pub kept_at: Timestamp,
    /// Otherwise it was overwritten.
    pub deleted: bool,
    pub thread: Thread,
}
