//! Reading the `collab_*` tables of an editor's own PostgreSQL, which may be in use meanwhile.
//!
//! Each call is one short, read-only transaction. An [`Outline`] fixes a document's moment: its log
//! only grows, so the rows up to that head, read later, are those of that moment or are gone.

mod outline;
mod steps;

use std::sync::Arc;

pub use self::{
    outline::{Outline, Seqs},
    steps::Steps,
};
use annals_model::Timestamp;
use annals_store::postgres::db::connection::{
    Target, UrlError, Variables, keeps_prepared_statements,
};
use sqlx::{PgPool, Postgres, Transaction, postgres::PgPoolOptions};

/// The tables' index follows their collation, so a page in byte order costs a scan. Hence its size.
const IDS_PER_PAGE: i64 = 50_000;
/// A read stops after the row or document that takes it past this size.
const READ_BYTES: usize = 8 << 20;
const TABLES: [&str; 4] =
    ["collab_documents", "collab_entries", "collab_snapshots", "collab_comments"];

/// Why the source cannot be read. None of these quotes the URL, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("the source's URL is malformed")]
    Url,
    #[error("cannot use the source's URL: {0}")]
    Parameter(UrlError),
    #[error("cannot connect to the source: {}", cause(.0))]
    Connect(sqlx::Error),
    /// `schemas` are those that have a table of this name.
    #[error("the source has no table {table} where this role looks for it")]
    NoTable { table: &'static str, schemas: Vec<String> },
    #[error("the source's role may not read it all: {}", cause(.0))]
    Denied(sqlx::Error),
    #[error("cannot read the source: {}", cause(.0))]
    Read(sqlx::Error),
}

impl From<sqlx::Error> for SourceError {
    fn from(error: sqlx::Error) -> Self {
        match error.as_database_error().and_then(|refusal| refusal.code()).as_deref() {
            Some("42501") => Self::Denied(error),
            _ => Self::Read(error),
        }
    }
}

fn cause(error: &sqlx::Error) -> String {
    error.as_database_error().map_or_else(|| error.to_string(), |it| it.message().to_owned())
}

type Result<T, E = SourceError> = std::result::Result<T, E>;

/// A database that has the tables. Clones share its one connection.
#[derive(Clone)]
pub struct Source {
    pool: PgPool,
    schema: Option<String>,
    _target: Arc<Target>,
}

impl Source {
    /// With no `schema`, the role's search path finds the tables.
    pub async fn connect(url: &str, schema: Option<String>) -> Result<Self> {
        let target =
            Target::new(url, Variables::Apply, "annals import").map_err(|error| match error {
                UrlError::Malformed => SourceError::Url,
                error => SourceError::Parameter(error),
            })?;
        let mut options = target.options.clone();
        if !keeps_prepared_statements(&target).await.map_err(SourceError::Connect)? {
            // Every query here is within a transaction, so it can go without a name.
            options = options.statement_cache_capacity(0);
        }
        let session = target.session;
        let pool = PgPoolOptions::new()
            .max_connections(1)
            .after_connect(move |connection, _| Box::pin(session.check(connection)))
            .connect_lazy_with(options);
        let source = Self { pool, schema, _target: Arc::new(target) };
        source.check_tables().await?;
        Ok(source)
    }

    pub async fn count(&self) -> Result<u64> {
        let mut tx = self.begin().await?;
        let count: i64 =
            sqlx::query_scalar("SELECT count(*) FROM collab_documents").fetch_one(&mut *tx).await?;
        tx.commit().await?;
        Ok(count.unsigned_abs())
    }

    /// The next ids in the order of their bytes, which is how Annals lists. Empty after the last.
    pub async fn ids(&self, after: Option<&str>) -> Result<Vec<String>> {
        let mut tx = self.begin().await?;
        let ids = sqlx::query_scalar(
            "SELECT doc_id FROM collab_documents
             WHERE $1::bytea IS NULL OR convert_to(doc_id, 'UTF8') > $1
             ORDER BY convert_to(doc_id, 'UTF8') LIMIT $2",
        )
        .bind(after.map(str::as_bytes))
        .bind(IDS_PER_PAGE)
        .fetch_all(&mut *tx)
        .await?;
        tx.commit().await?;
        Ok(ids)
    }

    async fn check_tables(&self) -> Result<()> {
        let mut tx = self.begin().await?;
        for table in TABLES {
            let (is_found, schemas): (bool, Vec<String>) = sqlx::query_as(
                "SELECT to_regclass($1) IS NOT NULL,
                        ARRAY(SELECT schemaname::text FROM pg_tables WHERE tablename = $1 ORDER BY 1)",
            )
            .bind(table)
            .fetch_one(&mut *tx)
            .await?;
            if !is_found {
                return Err(SourceError::NoTable { table, schemas });
            }
        }
        Ok(tx.commit().await?)
    }

    /// With `row_security` off, a policy that would hide rows is an error instead.
    async fn begin(&self) -> Result<Transaction<'static, Postgres>> {
        let start = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
                     SET LOCAL row_security = off; SET LOCAL jit = off;
                     SET LOCAL lock_timeout = '60s';
                     SET LOCAL idle_in_transaction_session_timeout = '60s'";
        let mut tx = self.pool.begin_with(start).await?;
        if let Some(schema) = &self.schema {
            let choose = sqlx::query("SELECT set_config('search_path', quote_ident($1), true)");
            choose.bind(schema).execute(&mut *tx).await?;
        }
        Ok(tx)
    }
}

/// From whole epoch milliseconds, which a float holds exactly, and which may be infinite.
fn time(millis: f64) -> Timestamp {
    let millis = (millis as i64).clamp(Timestamp::MIN.millis(), Timestamp::MAX.millis());
    Timestamp::from_millis(millis).expect("it is within the range")
}
