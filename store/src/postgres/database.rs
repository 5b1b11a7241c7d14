//! The connection to PostgreSQL that all tenants share.

use std::{
    str::FromStr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use annals_model::TenantId;
use sqlx::{
    ConnectOptions, Connection, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore};

use super::{
    PostgresStorage,
    audit::Repeats,
    calls::Warm,
    embedded::Embedded,
    hints::Hints,
    keyring::Keyholder,
    keys::Grants,
    log::{Groups, Heads},
    schema,
    telemetry::Removals,
};
use crate::{Error, Policy, Result, Secret};

const CONNECTIONS: u32 = 20;
/// How many of them imports and long reads may hold, so that appends always find one.
const LONG_CONNECTIONS: usize = 12;
const WAIT_FOR_CONNECTION: Duration = Duration::from_secs(10);
/// A busy connection is not pinged before use: that would double an append's round trips.
pub(super) const PING_AFTER_IDLE: Duration = Duration::from_secs(1);

/// A PostgreSQL database that holds any number of tenants. Clones share it.
#[derive(Clone)]
pub struct Database(Arc<Shared>);

struct Shared {
    pool: PgPool,
    long_work: Arc<Semaphore>,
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
        let database = Self::connect(server.url(), secret).await?;
        *database.0.embedded.lock().await = Some(server);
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

    /// Succeeds if the database answers now, and is on a secret that this node has.
    pub async fn ping(&self) -> Result<()> {
        self.current_keyring().await.map(drop)
    }

    /// Waits for work in flight, then disconnects.
    pub async fn close(&self) {
        self.0.hints.close();
        let closed = self.0.pool.close();
        self.0.warm.clear();
        closed.await;
        if let Some(server) = self.0.embedded.lock().await.take() {
            server.stop().await;
        }
    }

    pub(super) fn unprepared(url: &str, secret: &Secret) -> Result<Self> {
        let options = connect_options(url)?;
        let pool = PgPoolOptions::new()
            .max_connections(CONNECTIONS)
            .acquire_timeout(WAIT_FOR_CONNECTION)
            .test_before_acquire(false)
            .before_acquire(|connection, about| {
                Box::pin(async move {
                    Ok(about.idle_for < PING_AFTER_IDLE || connection.ping().await.is_ok())
                })
            })
            .connect_lazy_with(options);
        Ok(Self(Arc::new(Shared {
            hints: Hints::new(pool.clone()),
            pool,
            long_work: Arc::new(Semaphore::new(LONG_CONNECTIONS)),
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
        })))
    }

    pub(super) async fn prepare(&self) -> Result<()> {
        if self.0.prepared.get().is_some() {
            return Ok(());
        }
        let mut connection = connect(&self.0.pool.connect_options()).await?;
        let (session, _) = schema::prepare(&mut connection).await?;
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

    /// The right to hold a connection for as long as a client takes.
    pub(super) async fn long_work_permit(&self) -> Result<OwnedSemaphorePermit> {
        let permit = self.0.long_work.clone().acquire_owned();
        let permit = tokio::time::timeout(WAIT_FOR_CONNECTION, permit).await;
        permit.map_err(Error::unavailable)?.map_err(Error::unavailable)
    }
}

pub(super) fn connect_options(url: &str) -> Result<PgConnectOptions> {
    let has_scheme = url.starts_with("postgres://") || url.starts_with("postgresql://");
    let options = PgConnectOptions::from_str(url).ok().filter(|_| has_scheme).ok_or_else(|| {
        Error::invalid(
            "DATABASE_URL must be a URL such as postgres://user:password@host:5432/database?sslmode=verify-full, \
             with special characters percent-encoded",
        )
    })?;
    Ok(options.application_name("annals").disable_statement_logging())
}

/// Not from a pool, which would retry a refused connection and then hide the reason.
pub(super) async fn connect(options: &PgConnectOptions) -> Result<PgConnection> {
    options.connect().await.map_err(|error| {
        Error::Invalid(format!("cannot connect to PostgreSQL ({error}); check DATABASE_URL"))
    })
}
