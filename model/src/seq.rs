//! Positions in a document's log.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{InputError, Limit};

/// The number of an entry, and of the version that it produces. A new document is at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Seq(u64);

impl Seq {
    pub const ZERO: Self = Self(0);
    /// The greatest integer that JavaScript holds exactly.
    pub const MAX: Self = Self(Limit::Seq.max());

    pub const fn new(seq: u64) -> Result<Self, Limit> {
        if seq > Self::MAX.0 { Err(Limit::Seq) } else { Ok(Self(seq)) }
    }

    pub const fn get(self) -> u64 {
        self.0
    }

    pub const fn next(self) -> Result<Self, Limit> {
        Self::new(self.0 + 1)
    }

    /// `count` later, stopping at [`Seq::MAX`].
    pub fn plus(self, count: u64) -> Self {
        Self(self.0.saturating_add(count)).min(Self::MAX)
    }

    /// `count` earlier, stopping at 0.
    pub const fn minus(self, count: u64) -> Self {
        Self(self.0.saturating_sub(count))
    }

    /// How many entries lie in `(earlier, self]`.
    pub const fn since(self, earlier: Self) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}

impl From<u32> for Seq {
    fn from(seq: u32) -> Self {
        Self(seq.into())
    }
}

impl FromStr for Seq {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(InputError::invalid("a seq must be a whole number, 0 or more"));
        }
        Ok(Self::new(text.parse().unwrap_or(u64::MAX))?)
    }
}

impl fmt::Display for Seq {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Seq {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(SeqVisitor)
    }
}

struct SeqVisitor;

impl de::Visitor<'_> for SeqVisitor {
    type Value = Seq;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a seq: a whole number, 0 or more")
    }

    fn visit_u64<E: de::Error>(self, seq: u64) -> Result<Seq, E> {
        Seq::new(seq).map_err(E::custom)
    }

    /// Some JSON libraries write every number as `7.0`.
    fn visit_f64<E: de::Error>(self, seq: f64) -> Result<Seq, E> {
        if seq < 0.0 || seq.fract() != 0.0 {
            return Err(E::invalid_value(de::Unexpected::Float(seq), &self));
        }
        self.visit_u64(seq as u64)
    }

    /// Query strings and paths carry text.
    fn visit_str<E: de::Error>(self, seq: &str) -> Result<Seq, E> {
        seq.parse().map_err(E::custom)
    }
}
