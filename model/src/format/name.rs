//! The name under which a document records its format.

use std::{borrow::Cow, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{BUILT_IN, Capabilities, Replayer};
use crate::InputError;

/// Any well-formed name can be stored; the service accepts only the built-in ones.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct FormatName(pub(super) Cow<'static, str>);

impl FormatName {
    /// Any JSON, which Annals stores and does not replay.
    pub const OPAQUE: Self = Self(Cow::Borrowed("opaque"));

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `opaque`, then each of [`BUILT_IN`].
    pub fn built_in() -> impl Iterator<Item = Self> {
        std::iter::once(Self::OPAQUE).chain(BUILT_IN.iter().map(Replayer::name))
    }

    /// `None` for `opaque`, and for a format that is not built in.
    #[doc(hidden)]
    pub fn capabilities(&self) -> Option<Capabilities> {
        BUILT_IN.iter().find(|replayer| replayer.name() == *self)?.capabilities()
    }

    /// How to replay this built-in format: `None` for `opaque`, an error for an unknown name.
    pub fn replayer(&self) -> Result<Option<Replayer>, InputError> {
        let replayer = BUILT_IN.iter().find(|replayer| replayer.name() == *self);
        if replayer.is_none() && *self != Self::OPAQUE {
            let known: Vec<_> = Self::built_in().map(|name| name.to_string()).collect();
            let known = known.join(", ");
            return Err(InputError::Invalid(format!("format: `{self}` is not one of {known}")));
        }
        Ok(replayer.copied())
    }
}

impl TryFrom<String> for FormatName {
    type Error = InputError;

    fn try_from(name: String) -> Result<Self, InputError> {
        let allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.');
        if !(1..=64).contains(&name.len()) || !name.bytes().all(allowed) {
            return Err(InputError::invalid(
                "a format is named in lower case, such as `opaque` or `text`",
            ));
        }
        Ok(Self(Cow::Owned(name)))
    }
}

impl FromStr for FormatName {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Self, InputError> {
        name.to_owned().try_into()
    }
}

impl fmt::Display for FormatName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
