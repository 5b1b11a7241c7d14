//! A tenant as its operator sees and changes it, and what it stores.

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Seq, TenantId, TenantName, Timestamp, field::given, input::Whole};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Tenant {
    pub tenant_id: TenantId,
    pub name: TenantName,
    pub created_at: Timestamp,
    /// It can read, export and erase, but not write.
    pub suspended: bool,
    /// Its erasure has begun, and has not finished yet.
    pub erasing: bool,
    pub quota: Quota,
}

/// Null means no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Quota {
    pub stored_bytes: Option<u64>,
    pub documents: Option<u64>,
    /// On each node. A second's worth may come at once.
    pub requests_per_second: Option<u64>,
}

/// A field that is left out keeps its value.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct TenantChange {
    #[serde(default, deserialize_with = "given")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub name: Option<TenantName>,
    #[serde(default, deserialize_with = "given")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub suspended: Option<bool>,
    /// Null lifts every limit.
    #[serde(default, deserialize_with = "given")]
    pub quota: Option<Option<QuotaChange>>,
}

/// A limit that is left out stays, and null lifts it.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct QuotaChange {
    #[serde(default, deserialize_with = "limit::<0, _>")]
    pub stored_bytes: Option<Option<u64>>,
    #[serde(default, deserialize_with = "limit::<0, _>")]
    pub documents: Option<Option<u64>>,
    #[serde(default, deserialize_with = "limit::<1, _>")]
    pub requests_per_second: Option<Option<u64>>,
}

impl Tenant {
    pub fn changed(&self, change: TenantChange) -> Self {
        let old = self.quota;
        let quota = match change.quota {
            None => old,
            Some(None) => Quota::default(),
            Some(Some(new)) => Quota {
                stored_bytes: new.stored_bytes.unwrap_or(old.stored_bytes),
                documents: new.documents.unwrap_or(old.documents),
                requests_per_second: new.requests_per_second.unwrap_or(old.requests_per_second),
            },
        };
        Self {
            name: change.name.unwrap_or_else(|| self.name.clone()),
            suspended: change.suspended.unwrap_or(self.suspended),
            quota,
            ..*self
        }
    }
}

fn limit<'de, const MIN: u64, D: Deserializer<'de>>(
    field: D,
) -> Result<Option<Option<u64>>, D::Error> {
    // The greatest number that every JSON reader gets back exactly.
    let max = Seq::MAX.get();
    match Option::deserialize(field)?.map(|Whole(limit)| limit as u64) {
        Some(limit) if !(MIN..=max).contains(&limit) => {
            Err(de::Error::custom(format!("must be from {MIN} to {max}, or null for no limit")))
        }
        limit => Ok(Some(limit)),
    }
}

/// What a tenant stores now, against what it may.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub documents: u64,
    pub entries: u64,
    /// Of entries, snapshots, named versions and comments, after compression.
    pub stored_bytes: u64,
    pub quota: Quota,
    pub suspended: bool,
    /// Oldest first, up to today, with none left out.
    pub days: Vec<UsageDay>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct UsageDay {
    /// In UTC, such as 2024-05-01.
    #[cfg_attr(feature = "openapi", schema(format = Date))]
    pub date: String,
    /// Appended or imported on that day.
    pub entries: u64,
    /// At the end of that day.
    pub stored_bytes: u64,
}
