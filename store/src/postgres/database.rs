//! The connection to PostgreSQL that all tenants share.

use std::{
    str::FromStr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use annals_model::TenantId;
use sqlx::{ConnectOptions, Connection, PgConnection, PgPool, postgres::PgConnectOptions};
use tokio::sync::Mutex;

use super::{
    PostgresStorage,
    audit::Repeats,
    calls::Warm,
    embedded::Embedded,
    hints::Hints,
    keyring::Keyholder,
    keys::Grants,
    log::{Groups, Heads},
    pool::{self, Portions},
    schema,
    telemetry::Removals,
};
use crate::{Error, Policy, Result, Secret};

/// A database that hangs must not keep the process from ending.
const WAIT_TO_CLOSE: Duration = Duration::from_secs(5);

/// A PostgreSQL database that holds any number of tenants. Clones share it.
#[derive(Clone)]
pub struct Database(Arc<Shared>);

struct Shared {
    pool: PgPool,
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
        let options = connect_options(url)?;
        let pool = pool::connect_lazily(options);
        Ok(Self(Arc::new(Shared {
            hints: Hints::new(pool.clone()),
            pool,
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
        })))
    }

    pub(super) async fn prepare(&self) -> Result<()> {
        if self.0.prepared.get().is_some() {
            return Ok(());
        }
        let mut connection = connect(&self.0.pool.connect_options()).await?;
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

/// It gives no reason, since sqlx's could quote a password.
pub(super) fn parse_url(url: &str) -> Option<PgConnectOptions> {
    let has_scheme = url.starts_with("postgres://") || url.starts_with("postgresql://");
    let options = PgConnectOptions::from_str(url).ok().filter(|_| has_scheme)?;
    Some(options.disable_statement_logging())
}

pub(super) fn connect_options(url: &str) -> Result<PgConnectOptions> {
    let options = parse_url(url).ok_or_else(|| {
        Error::invalid(
            "DATABASE_URL must be a URL such as postgres://user:password@host:5432/database?sslmode=verify-full, \
             with special characters percent-encoded",
        )
    })?;
    Ok(options.application_name("annals"))
}

/// Not from a pool, which would retry a refused connection and then hide the reason.
pub(super) async fn connect(options: &PgConnectOptions) -> Result<PgConnection> {
    options.connect().await.map_err(|error| {
        let remedy = match error.to_string().contains("UnsupportedCertVersion") {
            true => {
                "its TLS certificate is of X.509 version 1, like the one that Citus makes for \
                 itself; give it one of version 3, or add ?sslmode=disable to DATABASE_URL"
            }
            false => "check DATABASE_URL",
        };
        Error::Invalid(format!("cannot connect to PostgreSQL ({error}); {remedy}"))
    })
}
