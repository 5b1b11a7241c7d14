//! Parsing what arrives from outside, with errors that name the field at fault.

use std::fmt;

use serde::{Deserialize, Deserializer, de};

use crate::Limit;

/// Why a value from outside was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InputError {
    #[error("{0}")]
    Invalid(String),
    #[error(transparent)]
    TooLarge(#[from] Limit),
}

impl InputError {
    pub fn invalid(reason: impl Into<String>) -> Self {
        Self::Invalid(reason.into())
    }

    /// Names a deserializer's complaint about the field at `path` (`.` for the whole value).
    pub fn at(path: &str, message: &str) -> Self {
        match Limit::from_message(message) {
            Some(limit) => Self::TooLarge(limit),
            None if path == "." || path == "?" => Self::invalid(message),
            None => Self::Invalid(format!("{path}: {message}")),
        }
    }
}

/// Parses JSON into `T`.
pub fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, InputError> {
    // One check of the whole is much quicker than serde_json's of each string.
    serde_json::from_str(text(bytes)?).map_err(|error| {
        // Tracking the path costs allocations, so only a failure pays for it.
        let again = &mut serde_json::Deserializer::from_slice(bytes);
        let path = match serde_path_to_error::deserialize::<_, T>(again) {
            Err(tracked) => tracked.path().to_string(),
            Ok(_) => ".".to_owned(),
        };
        InputError::at(&path, &error.to_string())
    })
}

/// The decoder's complaint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotText {
    #[error("cut short within a character")]
    CutShort,
    #[error("not UTF-8 at byte {0}; save it as UTF-8 or, if it is compressed, unpack it")]
    NotUtf8(usize),
}

impl From<NotText> for InputError {
    fn from(cause: NotText) -> Self {
        Self::Invalid(cause.to_string())
    }
}

/// UTF-8 is the only encoding that Annals reads.
pub fn text(bytes: &[u8]) -> Result<&str, NotText> {
    str::from_utf8(bytes).map_err(|error| match error.error_len() {
        None => NotText::CutShort,
        Some(_) => NotText::NotUtf8(error.valid_up_to() + 1),
    })
}

/// Without the byte order mark that Windows puts first.
pub fn unmarked(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}

/// An offset, a count or an index. Some JSON libraries write 3 as `3.0` or `3e0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Whole(pub usize);

impl<'de> Deserialize<'de> for Whole {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Within a flattened or tagged type, `deserialize_u64` would refuse `3.0` unseen.
        deserializer.deserialize_any(WholeVisitor).map(Self)
    }
}

/// Reads a [`Whole`], for `deserialize_with`.
pub fn whole<'de, D: Deserializer<'de>>(number: D) -> Result<usize, D::Error> {
    Ok(Whole::deserialize(number)?.0)
}

/// Reads a [`Whole`] or null, for `deserialize_with`.
pub fn optional_whole<'de, D: Deserializer<'de>>(number: D) -> Result<Option<usize>, D::Error> {
    Ok(Option::deserialize(number)?.map(|Whole(number)| number))
}

/// A number too large for `usize` saturates: it is past the end of anything.
struct WholeVisitor;

impl de::Visitor<'_> for WholeVisitor {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a whole number, 0 or more")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<usize, E> {
        Ok(number.try_into().unwrap_or(usize::MAX))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<usize, E> {
        if number < 0.0 || number.fract() != 0.0 {
            return Err(E::invalid_value(de::Unexpected::Float(number), &self));
        }
        Ok(number as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Submission;

    #[test]
    fn errors_name_the_field_or_the_limit() {
        let refusal = |json: &str| parse::<Vec<Submission>>(json.as_bytes()).unwrap_err();
        let named = refusal(r#"[{"clientId":"a","patches":[]},{"clientId":"a","patches":{}}]"#);
        assert!(named.to_string().starts_with("[1].patches: must be a JSON array"), "{named}");
        assert_eq!(
            refusal(r#"[{"seq":9007199254740992,"clientId":"a","patches":[]}]"#),
            Limit::Seq.into()
        );
        let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
        assert_eq!(
            refusal(&format!(r#"[{{"clientId":"a","patches":{deep}}}]"#)),
            Limit::Depth.into()
        );
    }
}
