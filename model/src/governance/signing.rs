//! The public keys that check signatures.

use serde::{Deserialize, Serialize};

use crate::{Timestamp, signature::PublicKey};

/// The key that signs now, and those that signed before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct SigningKeys {
    pub key_id: String,
    /// Ed25519, in base64.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub public_key: PublicKey,
    /// Oldest first.
    pub retired: Vec<RetiredKey>,
}

/// The key of a secret that has been rotated out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "camelCase")]
pub struct RetiredKey {
    pub key_id: String,
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub public_key: PublicKey,
    pub retired_at: Timestamp,
}
