//! MACs, signatures and keyed hashes, under the secret that the database is on.

mod holder;
mod keys;
mod renew;
mod rotate;
mod vault;

use std::sync::Arc;

use annals_model::{
    TenantId,
    chain::{Hash, Hasher},
    governance::{SigningKeys, Subject, SubjectHash},
    signature::{PublicKey, Signed, Statement},
};
use subtle::ConstantTimeEq;

pub use self::rotate::Rotation;
pub(super) use self::{holder::Keyholder, keys::Mac};
use self::{
    keys::{Keys, hmac},
    vault::{Stored, Vault},
};
use super::{Database, telemetry::spans, transaction::Mode};
use crate::Result;

/// The keys in force at one moment. Each transaction gets those of its own.
#[derive(Clone)]
pub(super) struct Keyring(Arc<Ring>);

struct Ring {
    stored: Stored,
    vault: Vault,
    current: Arc<Keys>,
    /// The secret that a rotation is leaving, or the one that it will move to.
    other: Option<Arc<Keys>>,
}

impl Keyring {
    /// `facts` must start with a label of their own, and name the tenant. A new kind of row with
    /// a MAC must be added to [`renew`].
    pub fn mac(&self, facts: Hash) -> Mac {
        self.0.current.mac(facts)
    }

    pub fn verifies(&self, facts: Hash, mac: &Mac) -> bool {
        self.trusted().any(|keys| keys.mac(facts).0.ct_eq(&mac.0).into())
    }

    pub fn hash_of(&self, tenant: TenantId, subject: Subject) -> SubjectHash {
        let (kind, id) = match subject {
            Subject::Document(id) => ("document", id.as_str()),
            Subject::User(id) => ("user", id.as_str()),
            Subject::Tenant => ("tenant", ""),
        };
        let facts = Hasher::new("annals.subject.1").fixed(tenant.0.as_bytes()).text(kind).text(id);
        self.keyed_hash(facts.finish())
    }

    /// `facts` must start with a label of their own. The hash outlives a rotation.
    pub fn keyed_hash(&self, facts: Hash) -> Hash {
        Hash(hmac(&self.0.vault.subjects, &facts.0))
    }

    /// Keys the links of a tenant's audit log. Like the hashes of subjects, it outlives a rotation.
    pub fn audit_key(&self, tenant: TenantId) -> Hash {
        let facts = Hasher::new("annals.audit-key.1").fixed(tenant.0.as_bytes());
        self.keyed_hash(facts.finish())
    }

    pub fn sign<T: Statement>(&self, statement: T) -> Signed<T> {
        self.0.current.sign(statement)
    }

    /// Whether a key of this database signed it, now or before a rotation.
    pub fn has_signed<T: Statement>(&self, signed: &Signed<T>) -> bool {
        self.public_keys().any(|key| signed.is_signed_by(&key))
    }

    pub fn public_keys(&self) -> impl Iterator<Item = PublicKey> {
        let retired = self.0.vault.retired.iter().map(|key| key.public_key);
        self.trusted().map(|keys| keys.public).chain(retired)
    }

    pub fn signing_keys(&self) -> SigningKeys {
        let public_key = self.0.current.public;
        SigningKeys { key_id: public_key.id(), public_key, retired: self.0.vault.retired.clone() }
    }

    fn trusted(&self) -> impl Iterator<Item = &Arc<Keys>> {
        std::iter::once(&self.0.current).chain(&self.0.other)
    }
}

impl Database {
    /// The public keys that check what this database has signed.
    pub async fn signing_keys(&self) -> Result<SigningKeys> {
        Ok(self.current_keyring().await?.signing_keys())
    }

    /// A hash that only a holder of the secret can make. `facts` start with a label of their own.
    pub fn keyed_hash(&self, facts: Hash) -> Result<Hash> {
        Ok(self.prepared()?.keys.last_seen().keyed_hash(facts))
    }

    /// Fails on a node that a rotation has left behind.
    pub(super) async fn current_keyring(&self) -> Result<Keyring> {
        let _span = spans::transaction(Mode::Read);
        let mut tx = self.begin_as_operator().await?;
        let keyring = self.prepared()?.keys.current(&mut tx, false).await?;
        tx.commit().await?;
        Ok(keyring)
    }
}
