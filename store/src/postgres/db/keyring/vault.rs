//! What outlives a rotation. It is stored encrypted, so it can be neither read nor added to.

use annals_model::governance::RetiredKey;
use serde::{Deserialize, Serialize};

use super::keys::Keys;
use crate::world;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Vault {
    /// Keys the hashes of subjects. It never changes, since the erased ids cannot be hashed anew.
    #[serde(with = "hex")]
    pub subjects: [u8; 32],
    /// Oldest first.
    pub retired: Vec<RetiredKey>,
}

/// The one row of `annals.keyring`.
#[derive(Clone, PartialEq, Eq, sqlx::FromRow)]
pub(crate) struct StoredKeyring {
    pub public_key: Vec<u8>,
    /// Set while rows may still have MACs by this key.
    pub previous_key: Option<Vec<u8>>,
    pub vault: Vec<u8>,
}

impl Vault {
    pub fn new() -> Self {
        Self { subjects: world::random(), retired: Vec::new() }
    }

    pub fn lock(&self, current: &Keys, previous: Option<&Keys>) -> StoredKeyring {
        let previous_key = previous.map(|keys| keys.public_bytes().to_vec());
        let contents = serde_json::to_vec(self).expect("a vault has only string keys");
        StoredKeyring {
            public_key: current.public_bytes().to_vec(),
            vault: current.lock(&contents, previous_key.as_deref().unwrap_or_default()),
            previous_key,
        }
    }

    /// `None` if the row was changed.
    pub fn unlock(stored: &StoredKeyring, current: &Keys) -> Option<Self> {
        let previous_key = stored.previous_key.as_deref().unwrap_or_default();
        serde_json::from_slice(&current.unlock(&stored.vault, previous_key)?).ok()
    }

    pub fn has_retired(&self, keys: &Keys) -> bool {
        self.retired.iter().any(|retired| retired.public_key == keys.public)
    }
}
