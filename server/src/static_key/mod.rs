//! Keys that a setting gives, such as the operator's.

mod guesses;

use std::sync::Arc;

use annals_model::chain::{Hash, Hasher};
use annals_store::{Error, world};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use self::guesses::{Guesses, LONGEST_WAIT};

/// Nobody guesses a key of so many bytes, so it need not wait behind wrong ones.
const STRONG: usize = 32;

/// A key that a setting gives. Digests are compared, so that timing shows nothing, not even length.
#[derive(Clone)]
pub struct StaticKey {
    digest: [u8; 32],
    is_strong: bool,
    /// Random for a weak key, or a token would let its bearer test guesses at the key.
    salt: [u8; 32],
    guesses: Arc<Guesses>,
}

impl StaticKey {
    pub fn new(key: &str) -> Self {
        let is_strong = key.len() >= STRONG;
        Self {
            digest: Sha256::digest(key).into(),
            is_strong,
            salt: if is_strong { [0; 32] } else { world::random() },
            guesses: Arc::default(),
        }
    }

    /// A value that only a holder of the key can make from `challenge`.
    pub fn proof(&self, challenge: &[u8]) -> Hash {
        Hasher::new("annals.key-proof.1").fixed(&self.digest).bytes(challenge).finish()
    }

    /// Signs a token. With a weak key, only this process can check it.
    pub fn mac(&self, facts: Hash) -> Vec<u8> {
        self.proof(&[self.salt, facts.0].concat()).0.into()
    }

    pub fn verifies(&self, facts: Hash, mac: &[u8]) -> bool {
        self.mac(facts).ct_eq(mac).into()
    }

    /// For a caller that limits guesses by itself.
    pub fn matches(&self, key: &str) -> bool {
        self.digest.ct_eq(&<[u8; 32]>::from(Sha256::digest(key))).into()
    }

    /// As [`StaticKey::matches`], but after many wrong keys the answers come one a second.
    pub async fn check(&self, key: &str) -> Result<bool, Error> {
        if self.is_strong && self.matches(key) {
            return Ok(true);
        }
        let (is_right, wait) =
            self.guesses.admit(|| self.matches(key)).ok_or_else(|| Error::RateLimited {
                reason: "too many wrong keys were sent; try again shortly".into(),
                retry_after_seconds: LONGEST_WAIT.as_secs() as u32,
            })?;
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        Ok(is_right)
    }
}
