//! Choosing a storage from settings.

use std::{env, path::PathBuf, sync::Arc};

use crate::{
    CollabStorage, Error, MemoryStorage, Result, Secret,
    postgres::{
        Database, PostgresStorage,
        embedded::{self, Embedded},
    },
};

/// The settings that choose a storage, as they were given.
#[derive(Clone, Default)]
pub struct StorageSettings {
    /// `STORAGE`
    pub storage: Option<String>,
    /// `DATABASE_URL`
    pub database_url: Option<String>,
    /// `ANNALS_SECRET`
    pub secret: Option<String>,
    /// `ANNALS_DATA`
    pub data: Option<PathBuf>,
    /// `ANNALS_PG_BIN`
    pub pg_bin: Option<PathBuf>,
}

/// One of the built-in storages.
#[derive(Clone)]
pub enum StorageChoice {
    Memory,
    Postgres {
        url: String,
        secret: Secret,
    },
    /// A private PostgreSQL under `data`. Without a `secret`, one is generated and kept there.
    Embedded {
        data: PathBuf,
        programs: Option<PathBuf>,
        secret: Option<Secret>,
    },
}

/// A storage that is ready for use.
pub enum Opened {
    /// One tenant.
    Adapter(Arc<dyn CollabStorage>),
    /// Any number of tenants.
    Database(Database),
}

impl StorageChoice {
    /// Reads [`StorageSettings`] from the environment. An empty variable counts as unset.
    pub fn from_env() -> Result<Self> {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let path = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        Self::from_settings(StorageSettings {
            storage: text("STORAGE"),
            database_url: text("DATABASE_URL"),
            secret: text("ANNALS_SECRET"),
            data: path("ANNALS_DATA"),
            pg_bin: path("ANNALS_PG_BIN"),
        })
    }

    /// An error names the setting at fault and what is allowed.
    pub fn from_settings(settings: StorageSettings) -> Result<Self> {
        let StorageSettings { storage, database_url, secret, data, pg_bin } = settings;
        let secret = (secret.as_deref().map(str::parse).transpose())
            .map_err(|why| Error::Invalid(format!("ANNALS_SECRET {why}")))?;
        let default = if database_url.is_some() { "postgres" } else { "embedded" };
        match storage.as_deref().unwrap_or(default) {
            "memory" => Ok(Self::Memory),
            "postgres" => Ok(Self::Postgres {
                url: database_url.ok_or_else(|| {
                    Error::invalid(
                        "STORAGE=postgres needs DATABASE_URL, such as postgres://user:password@host/database",
                    )
                })?,
                secret: secret.ok_or_else(|| {
                    Error::invalid(
                        "STORAGE=postgres needs ANNALS_SECRET: 32 or more characters, the same on \
                         every node; `openssl rand -hex 32` makes one",
                    )
                })?,
            }),
            "embedded" => {
                let data = data.unwrap_or_else(|| {
                    let default = embedded::default_data_dir();
                    default.note.inspect(|note| tracing::warn!("{note}"));
                    default.path
                });
                Ok(Self::Embedded { data, programs: pg_bin, secret })
            }
            other => Err(Error::Invalid(format!(
                "STORAGE is {other:?}; it must be embedded, postgres or memory"
            ))),
        }
    }

    /// Starts or connects to the storage, and prepares its schema.
    pub async fn open(self) -> Result<Opened> {
        Ok(match self {
            Self::Memory => Opened::Adapter(Arc::new(MemoryStorage::new())),
            Self::Postgres { url, secret } => {
                Opened::Database(Database::connect(&url, &secret).await?)
            }
            Self::Embedded { data, programs, secret } => {
                let refused = |error: embedded::EmbeddedError| Error::Invalid(error.to_string());
                let server = Embedded::start(&data, programs.as_deref()).await.map_err(refused)?;
                let secret = match secret {
                    Some(secret) => secret,
                    None => embedded::stored_secret(&data).map_err(refused)?.parse()?,
                };
                Opened::Database(Database::embedded(server, &secret).await?)
            }
        })
    }

    /// The storage as one adapter, for a program with one tenant. Closing it closes the database.
    pub async fn open_adapter(self) -> Result<Arc<dyn CollabStorage>> {
        let storage = match self.open().await? {
            Opened::Adapter(storage) => storage,
            Opened::Database(database) => Arc::new(PostgresStorage::owning(database)),
        };
        storage.init().await?;
        Ok(storage)
    }
}
