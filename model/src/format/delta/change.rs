//! A Delta, as JSON.

use std::fmt;

use serde::{Deserialize, Deserializer, de};

use crate::{InputError, Json, Limit, input::optional_whole, value::Value};

/// A Quill Delta: `{ops}`. Other members are ignored.
#[derive(Deserialize)]
#[serde(expecting = "a Quill Delta: {ops}")]
pub struct Change {
    pub(super) ops: Vec<Op>,
}

/// Attributes are an object, in which a null takes one off.
#[derive(Deserialize)]
#[serde(try_from = "Sent")]
pub(super) enum Op {
    /// Quill can send half of a surrogate pair, which the document's other half then completes.
    Text(Vec<u16>, Value),
    Embed(Value, Value),
    Retain(usize, Value),
    Delete(usize),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an op: {insert | retain | delete, attributes?}")]
struct Sent {
    insert: Option<Json>,
    #[serde(default, deserialize_with = "optional_whole")]
    retain: Option<usize>,
    #[serde(default, deserialize_with = "optional_whole")]
    delete: Option<usize>,
    attributes: Option<Value>,
}

impl TryFrom<Sent> for Op {
    type Error = InputError;

    fn try_from(Sent { insert, retain, delete, attributes }: Sent) -> Result<Self, InputError> {
        let attributes = attributes.unwrap_or_else(|| Value::object::<&str>([]));
        if attributes.as_object().is_none() {
            return Err(InputError::invalid("`attributes` must be an object"));
        }
        // A restore's entry has to hold it too.
        let fits =
            |value: &Value| if value.check_depth(4).is_ok() { Ok(()) } else { Err(Limit::Depth) };
        fits(&attributes)?;
        match (insert, retain, delete) {
            (Some(insert), None, None) if insert.as_str().starts_with('"') => {
                Ok(Self::Text(insert.to::<Units>()?.0, attributes))
            }
            (Some(insert), None, None) if insert.as_str().starts_with('{') => {
                let embed = Value::read(&insert)?;
                Ok(fits(&embed).map(|()| Self::Embed(embed, attributes))?)
            }
            (Some(_), None, None) => {
                Err(InputError::invalid("`insert` must be a string, or an object for an embed"))
            }
            (None, Some(count), None) => Ok(Self::Retain(count, attributes)),
            (None, None, Some(count)) => Ok(Self::Delete(count)),
            _ => Err(InputError::invalid("an op must have one of `insert`, `retain` and `delete`")),
        }
    }
}

/// A JSON string as JavaScript has it.
struct Units(Vec<u16>);

impl<'de> Deserialize<'de> for Units {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self(Vec::new()))
    }
}

impl de::Visitor<'_> for Units {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    /// serde_json gives a lone surrogate as the three bytes that UTF-8 would have for it.
    fn visit_bytes<E: de::Error>(mut self, mut bytes: &[u8]) -> Result<Self, E> {
        self.0.reserve_exact(bytes.len());
        loop {
            let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            self.0.extend(text.encode_utf16());
            let [_, high, low, rest @ ..] = &bytes[text.len()..] else { return Ok(self) };
            self.0.push(0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f));
            bytes = rest;
        }
    }
}
