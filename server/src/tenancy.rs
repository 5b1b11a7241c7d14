//! Who the tenants are and which key opens which: many in PostgreSQL, or one on an adapter.

use std::sync::Arc;

use annals_model::{FormatName, TenantId};
use annals_store::{
    CollabStorage, Error, Policy, Result, Scopes, Terms,
    postgres::{Database, Grant, PostgresStorage},
};
use tokio_util::sync::CancellationToken;

pub use crate::static_key::StaticKey;

#[derive(Clone)]
pub enum Tenancy {
    One { id: TenantId, storage: Arc<dyn CollabStorage>, key: StaticKey, policy: Policy },
    Many(Database),
}

/// What a valid key opens.
pub struct Caller {
    pub tenant: TenantId,
    pub terms: Terms,
    pub storage: Arc<dyn CollabStorage>,
    /// The same storage, where it is PostgreSQL.
    pub postgres: Option<Arc<PostgresStorage>>,
}

impl From<Grant> for Caller {
    fn from(grant: Grant) -> Self {
        let storage = Arc::new(grant.storage);
        Self {
            tenant: storage.tenant_id(),
            terms: grant.terms,
            storage: storage.clone(),
            postgres: Some(storage),
        }
    }
}

impl Tenancy {
    /// `None` for a key that is unknown, expired or revoked.
    pub async fn authenticate(&self, presented: &str) -> Result<Option<Caller>> {
        Ok(match self {
            Self::One { id, storage, key, policy } => key.check(presented).await?.then(|| Caller {
                tenant: *id,
                terms: Terms {
                    scopes: Scopes::all(),
                    policy: *policy,
                    default_format: FormatName::OPAQUE,
                    requests_per_second: None,
                },
                storage: storage.clone(),
                postgres: None,
            }),
            Self::Many(database) => {
                database.sync_clock().await?;
                database.authenticate(presented).await?.map(Caller::from)
            }
        })
    }

    /// As [`Tenancy::authenticate`], within the terms of [`Database::recognize`].
    pub async fn recognize(&self, presented: &str) -> Result<Option<Caller>> {
        match self {
            Self::One { .. } => self.authenticate(presented).await,
            Self::Many(database) => {
                database.sync_clock().await?;
                Ok(database.recognize(presented).await?.map(Caller::from))
            }
        }
    }

    pub fn database(&self) -> Result<&Database> {
        match self {
            Self::One { .. } => Err(Error::Unsupported("more than one tenant")),
            Self::Many(database) => Ok(database),
        }
    }

    /// Succeeds if PostgreSQL takes writes, or an adapter answers.
    pub async fn ping(&self) -> Result<()> {
        match self {
            // The contract has no ping; any read shows the same.
            Self::One { storage, .. } => storage.info(&"annals:ping".parse()?).await.map(drop),
            Self::Many(database) => database.ping().await,
        }
    }

    /// Works on background jobs until `stop`. An adapter has none.
    pub async fn run_jobs(&self, stop: &CancellationToken) {
        if let Self::Many(database) = self {
            database.run_jobs(stop).await;
        }
    }

    pub async fn close(&self) -> Result<()> {
        match self {
            Self::One { storage, .. } => storage.close().await,
            Self::Many(database) => {
                database.close().await;
                Ok(())
            }
        }
    }
}
