//! Who the tenants are and which key opens which: many in PostgreSQL, or one on an adapter.

use std::sync::Arc;

use annals_model::{FormatName, TenantId};
use annals_store::{
    CollabStorage, Error, KeyTerms, Policy, Result, Scopes,
    postgres::{
        access::keys::{self, Grant},
        db::Database,
    },
};
use tokio_util::sync::CancellationToken;

pub use crate::static_key::StaticKey;
use crate::{jobs, tenant::Storage};

#[derive(Clone)]
pub enum Tenancy {
    One { id: TenantId, storage: Arc<dyn CollabStorage>, key: StaticKey, policy: Policy },
    Many(Database),
}

/// What a valid key opens.
#[derive(Clone)]
pub struct Caller {
    pub storage: Storage,
    pub terms: KeyTerms,
}

impl From<Grant> for Caller {
    fn from(Grant { db, terms }: Grant) -> Self {
        Self { storage: Storage::Postgres(db), terms }
    }
}

impl Tenancy {
    /// `None` for a key that is unknown, expired or revoked.
    pub async fn authenticate(&self, presented: &str) -> Result<Option<Caller>> {
        Ok(match self {
            Self::One { id, storage, key, policy } => key.check(presented).await?.then(|| Caller {
                storage: Storage::Adapter(*id, storage.clone()),
                terms: KeyTerms {
                    scopes: Scopes::all(),
                    policy: *policy,
                    default_format: FormatName::OPAQUE,
                    requests_per_second: None,
                },
            }),
            Self::Many(database) => {
                database.sync_clock().await?;
                keys::authenticate(database, presented).await?.map(Caller::from)
            }
        })
    }

    /// As [`Tenancy::authenticate`], within the terms of [`keys::authenticate_cached`].
    pub async fn authenticate_cached(&self, presented: &str) -> Result<Option<Caller>> {
        match self {
            Self::One { .. } => self.authenticate(presented).await,
            Self::Many(database) => {
                database.sync_clock().await?;
                Ok(keys::authenticate_cached(database, presented).await?.map(Caller::from))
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
            jobs::run(database, stop).await;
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
