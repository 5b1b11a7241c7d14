//! What a tenant chooses for itself.

use std::num::NonZeroU64;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Retention, retention::amount};
use crate::FormatName;

/// The settings in force: the tenant's own, and the server's defaults for the rest.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// Entries between the snapshots that the server takes.
    #[cfg_attr(feature = "openapi", schema(value_type = u64, minimum = 1))]
    pub snapshot_every: NonZeroU64,
    /// The format of a new document that names none.
    pub default_format: FormatName,
    pub retention: Retention,
}

/// A field that is left out, or null, keeps its value.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SettingsChange {
    #[cfg_attr(feature = "openapi", schema(value_type = Option<u64>, minimum = 1))]
    #[serde(default, deserialize_with = "interval")]
    pub snapshot_every: Option<NonZeroU64>,
    pub default_format: Option<FormatName>,
    /// Replaces all rules. `[]` keeps everything forever.
    pub retention: Option<Retention>,
}

fn interval<'de, D: Deserializer<'de>>(number: D) -> Result<Option<NonZeroU64>, D::Error> {
    let positive = |n| NonZeroU64::new(n).ok_or_else(|| de::Error::custom("must be 1 or more"));
    amount(number)?.map(positive).transpose()
}
