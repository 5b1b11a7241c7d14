//! The keys that `ANNALS_SECRET` gives, and the MACs made with them.

use std::sync::Arc;

use annals_model::{
    TenantId,
    chain::{Hash, Hasher},
    governance::{Subject, SubjectHash},
    signature::{PublicKey, Signed, Statement},
};
use ed25519_dalek::SigningKey;
use hmac::{Hmac, KeyInit, Mac as _};
use sha2::Sha256;
use sqlx::PgConnection;
use subtle::ConstantTimeEq;

use crate::{Error, Result, Secret};

const TAG_BYTES: usize = 16;

/// Shows that a row was written by a holder of the secret: a key id, then a truncated HMAC-SHA-256.
#[derive(Clone, Debug, Default, sqlx::Type)]
#[sqlx(transparent, no_pg_array)]
pub(super) struct Mac(Vec<u8>);

#[derive(Clone)]
pub(super) struct Keyring(Arc<Keys>);

/// Everything that one secret gives.
struct Keys {
    public_key: [u8; 32],
    signing: SigningKey,
    mac: Hmac<Sha256>,
    subjects: [u8; 32],
}

impl Keys {
    fn from_secret(secret: &Secret) -> Self {
        let seed = derive(secret.expose().as_bytes(), "annals.seed.1");
        let signing = SigningKey::from_bytes(&derive(&seed, "annals.signing.1"));
        Self {
            public_key: signing.verifying_key().to_bytes(),
            mac: keyed(&derive(&seed, "annals.mac.1")),
            subjects: derive(&seed, "annals.subjects.1"),
            signing,
        }
    }

    fn mac(&self, facts: Hash) -> Mac {
        let tag = self.mac.clone().chain_update(facts.0).finalize().into_bytes();
        Mac([&self.public_key[..PublicKey::ID_BYTES], &tag[..TAG_BYTES]].concat())
    }
}

impl Keyring {
    /// The first node to open a database decides its secret.
    pub async fn open(connection: &mut PgConnection, secret: &Secret) -> Result<Self> {
        let keys = Keys::from_secret(secret);
        sqlx::query(
            "INSERT INTO annals.signing_keys (public_key) VALUES ($1) ON CONFLICT DO NOTHING",
        )
        .bind(keys.public_key)
        .execute(&mut *connection)
        .await?;
        let current: Vec<u8> = sqlx::query_scalar(
            "SELECT public_key FROM annals.signing_keys WHERE retired_at IS NULL",
        )
        .fetch_one(connection)
        .await?;
        if current != keys.public_key {
            return Err(Error::invalid(
                "ANNALS_SECRET is not the secret of this database; give every node the same one",
            ));
        }
        Ok(Self(Arc::new(keys)))
    }

    /// `facts` must start with a label of their own, and name the tenant.
    pub fn mac(&self, facts: Hash) -> Mac {
        self.0.mac(facts)
    }

    pub fn hash_of(&self, tenant: TenantId, subject: Subject) -> SubjectHash {
        let (kind, id) = match subject {
            Subject::Document(id) => ("document", id.as_str()),
            Subject::User(id) => ("user", id.as_str()),
            Subject::Tenant => ("tenant", ""),
        };
        let facts = Hasher::new("annals.subject.1").fixed(tenant.0.as_bytes()).text(kind).text(id);
        Hash(keyed(&self.0.subjects).chain_update(facts.finish().0).finalize().into_bytes().into())
    }

    pub fn sign<T: Statement>(&self, statement: T) -> Signed<T> {
        Signed::new(statement, &self.0.signing)
    }

    /// Whether a key of this database signed it.
    pub fn has_signed<T: Statement>(&self, signed: &Signed<T>) -> bool {
        signed.is_signed_by(&PublicKey(self.0.signing.verifying_key()))
    }

    pub fn verifies(&self, facts: Hash, mac: &Mac) -> bool {
        self.0.mac(facts).0.ct_eq(&mac.0).into()
    }
}

fn keyed(key: &[u8]) -> Hmac<Sha256> {
    Hmac::new_from_slice(key).expect("HMAC takes a key of any length")
}

fn derive(key: &[u8], purpose: &str) -> [u8; 32] {
    keyed(key).chain_update(purpose).finalize().into_bytes().into()
}
