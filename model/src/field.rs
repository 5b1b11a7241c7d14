//! Reading an optional field for which `null` is a value of its own.

use serde::{Deserialize, Deserializer};

/// For `#[serde(default, deserialize_with)]`: only a field that is left out is `None`.
pub fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}
