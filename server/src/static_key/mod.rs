//! Keys that a setting gives, such as the operator's.

use annals_model::chain::{Hash, Hasher};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// A key that a setting gives. Digests are compared, so that timing shows nothing, not even length.
#[derive(Clone)]
pub struct StaticKey([u8; 32]);

impl StaticKey {
    pub fn new(key: &str) -> Self {
        Self(Sha256::digest(key).into())
    }

    /// A value that only a holder of the key can make from `challenge`.
    pub fn proof(&self, challenge: &[u8]) -> Hash {
        Hasher::new("annals.key-proof.1").fixed(&self.0).bytes(challenge).finish()
    }

    pub fn matches(&self, key: &str) -> bool {
        self.0.ct_eq(&Self::new(key).0).into()
    }
}
