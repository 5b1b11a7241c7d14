//! From JSON text to a [`Value`] and back. serde_json's own tree stops at 128 levels and rounds.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::Error};
use serde_json::value::RawValue;

use super::{Array, Number, Object, Value};
use crate::{InputError, Json, Limit};

impl Value {
    /// Refuses a lone surrogate, and stops at [`Limit::StateNodes`]. Of equal keys the last wins.
    pub fn read(json: &Json) -> Result<Self, InputError> {
        Self::read_part(json.as_str())
    }

    /// As [`read`](Self::read), for the text of one value within a [`Json`].
    pub(crate) fn read_part(text: &str) -> Result<Self, InputError> {
        Reader { rest: text, nodes: 0 }.value()
    }

    pub fn to_json(&self) -> Result<Json, InputError> {
        Json::of(self)
    }
}

/// Reads the text of a [`Json`], so it meets no white space, bad syntax or excess depth.
struct Reader<'a> {
    rest: &'a str,
    nodes: usize,
}

impl<'a> Reader<'a> {
    fn value(&mut self) -> Result<Value, InputError> {
        self.nodes += 1;
        Limit::StateNodes.check(self.nodes)?;
        if self.skip('[') {
            let mut array = Array::default();
            while !self.skip(']') {
                array.insert(array.len(), self.value()?);
                self.skip(',');
            }
            Ok(array.into())
        } else if self.skip('{') {
            let mut object = Object::default();
            while !self.skip('}') {
                let key = self.string()?;
                self.skip(':');
                object.insert(key, self.value()?);
                self.skip(',');
            }
            Ok(object.into())
        } else {
            self.scalar()
        }
    }

    fn scalar(&mut self) -> Result<Value, InputError> {
        if self.rest.starts_with('"') {
            return self.string().map(Value::String);
        }
        Ok(match self.take(self.rest.find([',', ']', '}']).unwrap_or(self.rest.len())) {
            "null" => Value::Null,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            number => Value::Number(Number(number.into())),
        })
    }

    fn string(&mut self) -> Result<Arc<str>, InputError> {
        let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
        let text = strings.next().and_then(Result::ok).ok_or_else(|| {
            InputError::invalid("a string has a lone surrogate, which is half a character")
        })?;
        self.take(strings.byte_offset());
        Ok(text.into())
    }

    fn skip(&mut self, token: char) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => number.serialize(serializer),
            Self::String(text) => serializer.serialize_str(text),
            Self::Array(array) => serializer.collect_seq(array.iter()),
            Self::Object(object) => serializer.collect_map(object.iter()),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let raw: &RawValue = serde_json::from_str(self.as_str()).map_err(S::Error::custom)?;
        raw.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read(&Json::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

/// Its JSON text.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_comes_back_and_its_size_is_known() {
        let deep = r#"[{"a":"#.repeat(256) + "1" + &"}]".repeat(256);
        let mixed = r#"{"z":[1e400,18446744073709551616,-1.0,[],{}],"\"":"\u0000😀,]","a":false}"#;
        for (text, nodes) in [("null", 1), (mixed, 9), (&deep, 513)] {
            let value = Value::read(&Json::parse(text).unwrap()).unwrap();
            assert_eq!(value.to_json().unwrap().as_str(), text);
            assert_eq!((value.size(), value.nodes()), (text.len(), nodes));
        }
    }
}
