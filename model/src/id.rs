//! Identifiers. Each is checked once, where it is made.

use std::{borrow::Borrow, fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::InputError;

pub(crate) const MAX_ID_BYTES: usize = 512;

fn check(id: &str) -> Result<(), InputError> {
    let reason = if id.is_empty() || id.len() > MAX_ID_BYTES {
        format!("an id must be 1 to {MAX_ID_BYTES} bytes long, not {}", id.len())
    } else if id.chars().any(char::is_control) {
        "an id must not contain control characters".to_owned()
    } else if id == "." || id == ".." {
        "an id must not be `.` or `..`, which URLs cannot carry".to_owned()
    } else {
        return Ok(());
    };
    Err(InputError::Invalid(reason))
}

macro_rules! text_id {
    ($(#[$doc:meta])* $name:ident, $check:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl FromStr for $name {
            type Err = InputError;

            fn from_str(id: &str) -> Result<Self, InputError> {
                $check(id).map(|()| Self(id.into()))
            }
        }

        impl TryFrom<String> for $name {
            type Error = InputError;

            fn try_from(id: String) -> Result<Self, InputError> {
                id.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

text_id!(
    /// A document's name within its tenant. Like every id, it is compared byte for byte.
    DocId, check
);
text_id!(
    /// The stable identity of a person, as the editor's sync server knows it.
    UserId, check
);
text_id!(
    /// A program that edits on behalf of a user.
    AgentId, check
);
text_id!(
    /// A comment thread's name within its document.
    CommentId, check
);
text_id!(
    /// The name given to one version of a document.
    VersionName, check
);

/// Lets an ordered map of documents be searched by prefix.
impl Borrow<str> for DocId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

text_id!(
    /// What the operator calls a tenant. It is unique.
    TenantName, check
);
text_id!(
    /// What an API key is for.
    KeyName, check
);

/// One connection of an editor, or one run of an agent. It is empty only on the entries of an erased
/// user.
///
/// As text it is the id alone. An entry's JSON has the agent beside it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(try_from = "String")]
pub struct ClientId {
    id: Arc<str>,
    agent: Option<AgentId>,
}

impl ClientId {
    pub fn erased() -> Self {
        Self { id: "".into(), agent: None }
    }

    pub fn is_erased(&self) -> bool {
        self.id.is_empty()
    }

    pub fn as_str(&self) -> &str {
        &self.id
    }

    /// The same id, as that of a run of `agent`. An erased client has no agent.
    pub fn with_agent(self, agent: Option<AgentId>) -> Self {
        Self { agent: agent.filter(|_| !self.is_erased()), ..self }
    }

    pub fn agent(&self) -> Option<&AgentId> {
        self.agent.as_ref()
    }
}

impl FromStr for ClientId {
    type Err = InputError;

    fn from_str(id: &str) -> Result<Self, InputError> {
        if id.is_empty() {
            return Ok(Self::erased());
        }
        check(id).map(|()| Self { id: id.into(), agent: None })
    }
}

impl TryFrom<String> for ClientId {
    type Error = InputError;

    fn try_from(id: String) -> Result<Self, InputError> {
        id.parse()
    }
}

impl Serialize for ClientId {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.id)
    }
}

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.id)
    }
}

macro_rules! random_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub Uuid);

        impl FromStr for $name {
            type Err = InputError;

            fn from_str(id: &str) -> Result<Self, InputError> {
                id.parse().map(Self).map_err(|_| InputError::invalid("must be a UUID"))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

random_id!(
    /// Tells a document from an earlier one that had the same [`DocId`].
    Uid
);
random_id!(
    /// One customer of the service.
    TenantId
);

random_id!(
    /// Names an API key, and is no secret.
    KeyId
);
random_id!(
    /// Names a webhook.
    WebhookId
);
random_id!(
    /// Names the delivery of one event to one webhook.
    DeliveryId
);
random_id!(
    /// Names a legal hold.
    HoldId
);
random_id!(
    /// Names the receipt of an erasure.
    ReceiptId
);
random_id!(
    /// A person's account for the dashboard.
    MemberId
);
random_id!(
    /// Names an invitation, and is no secret.
    InvitationId
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_follow_the_stated_rule() {
        for good in ["a/b", "a%2Fb", "a ", "...", "😀", &"x".repeat(512)] {
            assert_eq!(good.parse::<DocId>().unwrap().as_str(), good);
        }
        for bad in ["", ".", "..", "a\0", "a\n", "\u{85}", &"é".repeat(257)] {
            assert!(bad.parse::<DocId>().is_err(), "{bad:?}");
        }
    }
}
