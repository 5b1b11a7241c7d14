//! From a URL to connections that have all that it asks for.

mod known;
mod parameters;
mod pooler;
mod relay;
mod tls;

use std::{io, time::Duration};

use sqlx::{ConnectOptions, PgConnection, postgres::PgConnectOptions};

pub use self::parameters::UrlError;
use self::{parameters::Parameters, relay::Relay};
pub use self::{parameters::Variables, pooler::keeps_prepared_statements};
use crate::{Error, Result};

/// Unless `connect_timeout` says otherwise.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A server, and how to reach it. Its `options` work only for as long as it is kept.
pub struct Target {
    pub options: PgConnectOptions,
    pub session: SessionAttrs,
    connect_timeout: Duration,
    _relay: Option<Relay>,
}

/// What `target_session_attrs` asks of the server.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SessionAttrs {
    Any,
    ReadWrite,
    ReadOnly,
    Primary,
    Standby,
}

impl SessionAttrs {
    /// Fails if the server at the other end is of another kind.
    pub async fn check(self, connection: &mut PgConnection) -> sqlx::Result<()> {
        let condition = match self {
            Self::Any => return Ok(()),
            Self::ReadWrite => "SELECT current_setting('transaction_read_only') = 'off'",
            Self::ReadOnly => "SELECT current_setting('transaction_read_only') = 'on'",
            Self::Primary => "SELECT NOT pg_is_in_recovery()",
            Self::Standby => "SELECT pg_is_in_recovery()",
        };
        match holds(connection, condition).await? {
            true => Ok(()),
            false => Err(sqlx::Error::Configuration(
                "the server is not of the kind that target_session_attrs asks for".into(),
            )),
        }
    }
}

/// It prepares no statement, so it works behind any pooler.
async fn holds(connection: &mut PgConnection, condition: &'static str) -> sqlx::Result<bool> {
    sqlx::Row::try_get(&sqlx::raw_sql(condition).fetch_one(connection).await?, 0)
}

impl Target {
    /// `application` is what `pg_stat_activity` will show.
    pub fn new(url: &str, variables: Variables, application: &str) -> Result<Self, UrlError> {
        let parameters = Parameters::read(url, variables)?;
        let options = (parameters.options()?)
            .application_name(application)
            // PgBouncer refuses this setting, which sqlx sends by default.
            .extra_float_digits(None)
            .disable_statement_logging();
        let (options, relay) = tls::configure(options, &parameters)?;
        Ok(Self {
            options,
            session: parameters.session_attrs(),
            connect_timeout: parameters.connect_timeout()?.unwrap_or(CONNECT_TIMEOUT),
            _relay: relay,
        })
    }

    /// The database that Annals keeps its data in.
    pub fn of_storage(url: &str, variables: Variables) -> Result<Self> {
        let target = Self::new(url, variables, "annals").map_err(|error| match error {
            UrlError::Malformed => Error::invalid(
                "DATABASE_URL must be a URL such as postgres://user:password@host:5432/database?sslmode=verify-full, \
                 with special characters percent-encoded",
            ),
            error => Error::Invalid(format!("cannot use DATABASE_URL: {error}")),
        })?;
        if matches!(target.session, SessionAttrs::ReadOnly | SessionAttrs::Standby) {
            return Err(Error::invalid(
                "cannot use DATABASE_URL: target_session_attrs (or PGTARGETSESSIONATTRS) asks for a \
                 server that Annals could not write to; remove it",
            ));
        }
        Ok(target)
    }

    /// Not from a pool, which would retry a refused connection and then hide the reason.
    pub async fn connect(&self) -> sqlx::Result<PgConnection> {
        let connected = tokio::time::timeout(self.connect_timeout, self.options.connect()).await;
        let mut connection = connected.map_err(io::Error::from)??;
        self.session.check(&mut connection).await?;
        Ok(connection)
    }

    /// A first connection, once it is known that Annals can work on this server.
    pub async fn connect_to_primary(&self) -> Result<PgConnection> {
        let mut connection = self.connect().await.map_err(cannot_connect)?;
        if holds(&mut connection, "SELECT pg_is_in_recovery()").await.map_err(cannot_connect)? {
            return Err(Error::invalid("DATABASE_URL leads to a standby; name the primary"));
        }
        if !keeps_prepared_statements(self).await.map_err(cannot_connect)? {
            return Err(Error::invalid(
                "DATABASE_URL leads through a pooler that does not support prepared statements; \
                 connect to PostgreSQL directly, use the pooler's session mode, or use PgBouncer \
                 1.21 or later with max_prepared_statements = 500",
            ));
        }
        Ok(connection)
    }
}

fn cannot_connect(error: sqlx::Error) -> Error {
    let cause = error.to_string();
    let remedy = if cause.contains("UnsupportedCertVersion") {
        "its TLS certificate is of X.509 version 1, like the one that Citus makes for itself; give \
         it one of version 3, or add ?sslmode=disable to DATABASE_URL"
    } else if cause.contains("sslrootcert") && cause.contains("not valid for name") {
        "use a host name that the certificate has, or use sslmode=verify-ca and set SSL_CERT_FILE \
         to the same file as sslrootcert"
    } else {
        "check DATABASE_URL"
    };
    Error::Invalid(format!("cannot connect to PostgreSQL ({cause}); {remedy}"))
}
