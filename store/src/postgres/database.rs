//! The connection to PostgreSQL that all tenants share.

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use annals_model::TenantId;
use sqlx::{Connection, PgPool};
use tokio::sync::Mutex;

use super::{
    PostgresStorage,
    audit::Repeats,
    calls::Warm,
    connection::{Target, Variables},
    embedded::Embedded,
    hints::Hints,
    keyring::Keyholder,
    keys::Grants,
    log::{Groups, Heads},
    pool::{self, Portions},
    readiness::{self, Readiness},
    schema,
    telemetry::Removals,
};
use crate::{Error, Policy, Result, Secret, world::database_clock};

/// A database that hangs must not keep the process from ending.
const WAIT_TO_CLOSE: Duration = Duration::from_secs(5);

/// A PostgreSQL database that holds any number of tenants. Clones share it.
#[derive(Clone)]
pub struct Database(Arc<Shared>);

struct Shared {
    target: Target,
    pool: PgPool,
    readiness: Readiness,
    portions: Portions,
    secret: Secret,
    defaults: OnceLock<Policy>,
    prepared: OnceLock<Prepared>,
    warm: Warm,
    heads: Heads,
    groups: Groups,
    grants: Grants,
    hints: Hints,
    repeats: Repeats,
    removals: Removals,
    embedded: Mutex<Option<Embedded>>,
}

/// What is known once the schema is in place.
pub(super) struct Prepared {
    pub session: schema::Session,
    pub keys: Keyholder,
}

impl Database {
    /// Connects, runs the migrations, and checks that `secret` is the one that the data has.
    pub async fn connect(url: &str, secret: &Secret) -> Result<Self> {
        let database = Self::unprepared(url, secret)?;
        database.prepare().await?;
        Ok(database)
    }

    /// As [`Database::connect`], to a server that stops when this is closed.
    pub async fn embedded(server: Embedded, secret: &Secret) -> Result<Self> {
        let database = Self::connect_embedded(server.url(), secret).await?;
        *database.0.embedded.lock().await = Some(server);
        Ok(database)
    }

    /// As [`Database::connect`], to an embedded server that is running.
    pub(crate) async fn connect_embedded(url: &str, secret: &Secret) -> Result<Self> {
        let database = Self::at(Target::of_storage(url, Variables::Ignore)?, secret);
        database.prepare().await?;
        Ok(database)
    }

    /// Sets what applies to a tenant that has not chosen otherwise. Only the first call counts.
    pub fn with_defaults(self, defaults: Policy) -> Self {
        self.0.defaults.get_or_init(|| defaults);
        self
    }

    /// The only way to a tenant's data.
    pub fn storage(&self, tenant: TenantId) -> PostgresStorage {
        PostgresStorage::bound(self.clone(), tenant)
    }

    /// Succeeds if the database takes writes now, and is on a secret that this node has.
    pub async fn ping(&self) -> Result<()> {
        self.current_keyring().await?;
        readiness::check_writable(self).await
    }

    /// Makes sure that `world::now` is the database's time. That seldom takes a round trip.
    pub async fn sync_clock(&self) -> Result<()> {
        if !database_clock::is_current() {
            // The pool reads the clock before it lends a connection.
            self.pool().acquire().await?;
        }
        Ok(())
    }

    /// Gives work in flight a few seconds, then disconnects.
    pub async fn close(&self) {
        self.0.hints.close();
        let closed = self.0.pool.close();
        self.0.warm.clear();
        if tokio::time::timeout(WAIT_TO_CLOSE, closed).await.is_err() {
            tracing::warn!("disconnecting from the database with queries still running");
        }
        if let Some(server) = self.0.embedded.lock().await.take() {
            server.stop().await;
        }
    }

    pub(super) fn unprepared(url: &str, secret: &Secret) -> Result<Self> {
        Ok(Self::at(Target::of_storage(url, Variables::Apply)?, secret))
    }

    fn at(target: Target, secret: &Secret) -> Self {
        let pool = pool::connect_lazily(&target);
        Self(Arc::new(Shared {
            hints: Hints::new(pool.clone()),
            target,
            pool,
            readiness: Readiness::default(),
            portions: Portions::new(),
            secret: secret.clone(),
            defaults: OnceLock::new(),
            prepared: OnceLock::new(),
            warm: Warm::default(),
            heads: Heads::new(),
            groups: Groups::default(),
            grants: Grants::new(),
            repeats: Repeats::new(),
            removals: Removals::default(),
            embedded: Mutex::new(None),
        }))
    }

    pub(super) async fn prepare(&self) -> Result<()> {
        if self.0.prepared.get().is_some() {
            return Ok(());
        }
        let mut connection = self.0.target.connect_to_primary().await?;
        pool::check(&mut connection).await?;
        let (session, _) = schema::prepare(&mut connection).await?;
        schema::citus::check_workers(&mut connection, &session).await?;
        let keys = Keyholder::open(&mut connection, &self.0.secret).await?;
        connection.close().await?;
        self.0.prepared.get_or_init(|| Prepared { session, keys });
        Ok(())
    }

    pub(super) fn prepared(&self) -> Result<&Prepared> {
        self.0.prepared.get().ok_or_else(|| Error::invalid("call `init` before using the storage"))
    }

    pub(super) fn defaults(&self) -> Policy {
        self.0.defaults.get().copied().unwrap_or_default()
    }

    pub(super) fn pool(&self) -> &PgPool {
        &self.0.pool
    }

    pub(super) fn readiness(&self) -> &Readiness {
        &self.0.readiness
    }

    pub(super) fn warm(&self) -> &Warm {
        &self.0.warm
    }

    pub(super) fn heads(&self) -> &Heads {
        &self.0.heads
    }

    pub(super) fn groups(&self) -> &Groups {
        &self.0.groups
    }

    pub(super) fn grants(&self) -> &Grants {
        &self.0.grants
    }

    pub(super) fn repeats(&self) -> &Repeats {
        &self.0.repeats
    }

    pub(super) fn removals(&self) -> &Removals {
        &self.0.removals
    }

    pub(super) fn hints(&self) -> &Hints {
        &self.0.hints
    }

    pub(super) fn portions(&self) -> &Portions {
        &self.0.portions
    }
}
