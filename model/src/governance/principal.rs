//! Who acts on a tenant's data.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{InputError, KeyId, MemberId};

/// The audit log's `actor`. It holds no name, so erasing an account leaves the log as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Principal {
    Key(KeyId),
    /// A person signed in to the dashboard.
    Member(MemberId),
    Operator,
    /// A background job, a command with access to the database, or a program that uses the library.
    System,
}

impl fmt::Display for Principal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(id) => write!(f, "key:{id}"),
            Self::Member(id) => write!(f, "member:{id}"),
            Self::Operator => f.write_str("operator"),
            Self::System => f.write_str("system"),
        }
    }
}

impl FromStr for Principal {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        match (text, text.split_once(':')) {
            ("operator", _) => Ok(Self::Operator),
            ("system", _) => Ok(Self::System),
            (_, Some(("key", id))) => id.parse().map(Self::Key),
            (_, Some(("member", id))) => id.parse().map(Self::Member),
            _ => Err(InputError::invalid("must be key:ID, member:ID, operator or system")),
        }
    }
}

impl From<Principal> for String {
    fn from(principal: Principal) -> Self {
        principal.to_string()
    }
}

impl TryFrom<String> for Principal {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}
