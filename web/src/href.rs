//! Addresses within the dashboard, built so that an id stays one segment or one value.

use std::fmt::{self, Display};

use annals_model::TenantId;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Serialize};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A path and its query.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Href {
    path: String,
    query: String,
}

fn encoded(text: impl Display) -> String {
    utf8_percent_encode(&text.to_string(), RESERVED).to_string()
}

impl Href {
    /// `/segment`
    pub fn to(segment: &str) -> Self {
        Self::default().join(segment)
    }

    /// A tenant's overview, which all its pages lie under.
    pub fn tenant(id: TenantId) -> Self {
        Self::to("t").join(id)
    }

    pub fn join(&self, segment: impl Display) -> Self {
        Self { path: format!("{}/{}", self.path, encoded(segment)), query: self.query.clone() }
    }

    pub fn with(&self, name: &str, value: impl Display) -> Self {
        let separator = if self.query.is_empty() { '?' } else { '&' };
        let query = format!("{}{separator}{name}={}", self.query, encoded(value));
        Self { path: self.path.clone(), query }
    }

    pub fn with_some(&self, name: &str, value: Option<impl Display>) -> Self {
        value.map_or_else(|| self.clone(), |value| self.with(name, value))
    }
}

impl Display for Href {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.path, self.query)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_cannot_leave_its_place() {
        let href = Href::to("docs").with("q", "a&b=c#d").join("../x?y").with("seq", 3);
        assert_eq!(href.to_string(), "/docs/..%2Fx%3Fy?q=a%26b%3Dc%23d&seq=3");
    }
}
