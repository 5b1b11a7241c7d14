//! JSON kept as the text that was sent, less the white space between tokens.

mod members;
pub mod value;

use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;

pub(crate) use self::members::Members;
use crate::{InputError, Limit, input};

/// A JSON value, byte for byte: key order, big numbers and escapes are never normalized.
///
/// It is within [`Limit::Depth`] and [`Limit::StateBytes`]. Equality compares the text, which
/// clones share.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct Json(Arc<Box<RawValue>>);

impl Json {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Self::from_raw(input::parse(text.as_bytes())?).map_err(InputError::from)
    }

    /// As [`Json::parse`], without a copy of `text`.
    pub fn from_string(text: String) -> Result<Self, InputError> {
        let raw =
            RawValue::from_string(text).map_err(|error| InputError::invalid(error.to_string()))?;
        Ok(Self::from_raw(raw)?)
    }

    /// Serializes `value`.
    pub fn of(value: &(impl Serialize + ?Sized)) -> Result<Self, InputError> {
        let raw = serde_json::value::to_raw_value(value)
            .map_err(|error| InputError::invalid(error.to_string()))?;
        Ok(Self::from_raw(raw)?)
    }

    pub fn as_str(&self) -> &str {
        self.0.get()
    }

    /// The length of the text in bytes.
    pub fn size(&self) -> usize {
        self.as_str().len()
    }

    /// Reads the value as a `T`.
    pub fn to<'a, T: Deserialize<'a>>(&'a self) -> Result<T, InputError> {
        input::parse(self.as_str().as_bytes())
    }

    fn from_raw(raw: Box<RawValue>) -> Result<Self, Limit> {
        let raw = match squeeze(raw.get())? {
            Some(text) => RawValue::from_string(text).expect("white space carries no meaning"),
            None => raw,
        };
        Limit::StateBytes.check(raw.get().len())?;
        Ok(Self(Arc::new(raw)))
    }
}

/// Checks the depth of valid JSON and drops its white space. `None` if it has none.
fn squeeze(text: &str) -> Result<Option<String>, Limit> {
    let mut kept = String::new();
    let (bytes, mut next, mut kept_to, mut depth) = (text.as_bytes(), 0, 0, 0);
    while let Some(byte) = bytes.get(next) {
        let at = next;
        next += 1;
        match byte {
            b'"' => {
                while let Some(skipped) = memchr::memchr2(b'"', b'\\', &bytes[next..]) {
                    next += skipped + 1;
                    if bytes[next - 1] == b'"' {
                        break;
                    }
                    next += 1;
                }
            }
            b'[' | b'{' => {
                depth += 1;
                Limit::Depth.check(depth)?;
            }
            b']' | b'}' => depth -= 1,
            b' ' | b'\t' | b'\n' | b'\r' => {
                kept.push_str(&text[kept_to..at]);
                kept_to = at + 1;
            }
            _ => {}
        }
    }
    Ok((kept_to > 0).then(|| kept + &text[kept_to..]))
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_raw(Deserialize::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Json {}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_white_space_between_tokens_is_dropped() {
        let sent = "{ \"z\" : [ 1e400,\r\n\t18446744073709551616, 1.0 ], \"a\\\\\": \"\\u0000 \\ud800 \\\" [ \" }";
        let kept = r#"{"z":[1e400,18446744073709551616,1.0],"a\\":"\u0000 \ud800 \" [ "}"#;
        assert_eq!(Json::parse(sent).unwrap().as_str(), kept);
    }

    #[test]
    fn depth_is_limited_exactly() {
        let nested = |depth| Json::parse(&("[".repeat(depth) + &"]".repeat(depth)));
        assert!(nested(512).is_ok());
        assert_eq!(nested(513), Err(Limit::Depth.into()));
    }
}
