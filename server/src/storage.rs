//! Choosing a storage from settings.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use annals_store::{
    CollabStorage, Error, MemoryStorage, Result, Secret,
    postgres::{
        access::{
            rotation::{self, Rotation},
            upgrade,
        },
        db::Database,
    },
};

use crate::embedded::{self, Embedded};

pub(crate) const NO_DATABASE: &str =
    "STORAGE=memory has no database; set DATABASE_URL, or ANNALS_DATA";

/// The settings that choose a storage, as they were given.
#[derive(Clone, Default)]
pub struct StorageSettings {
    /// `STORAGE`
    pub storage: Option<String>,
    /// `DATABASE_URL`
    pub database_url: Option<String>,
    /// `ANNALS_SECRET`
    pub secret: Option<String>,
    /// `ANNALS_SECRET_PREVIOUS`
    pub secret_previous: Option<String>,
    /// `ANNALS_DATA`
    pub data: Option<PathBuf>,
    /// `ANNALS_PG_BIN`
    pub pg_bin: Option<PathBuf>,
}

/// Where the data is, which takes no secret to know.
pub(crate) enum Location {
    Memory,
    Url(String),
    Folder(PathBuf),
}

impl StorageSettings {
    pub(crate) fn location(&self) -> Result<Location> {
        let default = if self.database_url.is_some() { "postgres" } else { "embedded" };
        match self.storage.as_deref().unwrap_or(default) {
            "memory" => Ok(Location::Memory),
            "postgres" => self.database_url.clone().map(Location::Url).ok_or_else(|| {
                Error::invalid(
                    "STORAGE=postgres needs DATABASE_URL, such as postgres://user:password@host/database",
                )
            }),
            "embedded" => Ok(Location::Folder(self.data.clone().unwrap_or_else(|| {
                let default = embedded::default_data_dir();
                default.note.inspect(|note| tracing::warn!("{note}"));
                default.path
            }))),
            other => Err(Error::Invalid(format!(
                "STORAGE is {other:?}; it must be embedded, postgres or memory"
            ))),
        }
    }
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
pub enum OpenStorage {
    /// One tenant.
    Adapter(Arc<dyn CollabStorage>),
    /// Any number of tenants.
    Database(OpenDatabase),
}

/// A database, with its embedded server if this process has started one.
pub struct OpenDatabase {
    pub database: Database,
    pub server: Option<Embedded>,
}

impl OpenDatabase {
    async fn at(url: &str, secret: &Secret) -> Result<Self> {
        Self::upgraded(Database::connect(url, secret).await?, None).await
    }

    async fn on(server: Embedded, secret: &Secret) -> Result<Self> {
        Self::upgraded(Database::connect_embedded(server.url(), secret).await?, Some(server)).await
    }

    async fn upgraded(database: Database, server: Option<Embedded>) -> Result<Self> {
        upgrade::finish(&database).await?;
        Ok(Self { database, server })
    }

    pub async fn close(self) {
        self.database.close().await;
        if let Some(server) = self.server {
            server.stop().await;
        }
    }
}

impl StorageChoice {
    /// An error names the setting at fault and what is allowed.
    pub fn from_settings(settings: StorageSettings) -> Result<Self> {
        let secret = secrets(settings.secret.as_deref(), settings.secret_previous.as_deref())?;
        Ok(match settings.location()? {
            Location::Memory => Self::Memory,
            Location::Url(url) => Self::Postgres {
                url,
                secret: secret.ok_or_else(|| {
                    Error::invalid(
                        "STORAGE=postgres needs ANNALS_SECRET: 32 or more characters, the same on \
                         every node; `openssl rand -hex 32` makes one",
                    )
                })?,
            },
            Location::Folder(data) => Self::Embedded { data, programs: settings.pg_bin, secret },
        })
    }

    /// Starts or connects to the storage, and prepares its schema.
    pub async fn open(self) -> Result<OpenStorage> {
        Ok(match self {
            Self::Memory => OpenStorage::Adapter(Arc::new(MemoryStorage::new())),
            Self::Postgres { url, secret } => {
                OpenStorage::Database(OpenDatabase::at(&url, &secret).await?)
            }
            Self::Embedded { data, programs, secret } => {
                let server = Embedded::start(&data, programs.as_deref()).await?;
                let secret = secret.map_or_else(|| embedded::stored_secret(&data), Ok)?;
                OpenStorage::Database(OpenDatabase::on(server, &secret).await?)
            }
        })
    }

    /// The database, for a command. It joins an embedded one that a server is running, and
    /// creates none.
    pub async fn open_existing(self) -> Result<OpenDatabase> {
        if let Self::Embedded { data, secret, .. } = &self {
            require_database(data)?;
            if let Some(url) = embedded::running_url(data) {
                let secret = secret.clone().map_or_else(|| embedded::stored_secret(data), Ok)?;
                let database = Database::connect_embedded(&url, &secret).await?;
                return OpenDatabase::upgraded(database, None).await;
            }
        }
        match self.open().await? {
            OpenStorage::Database(database) => Ok(database),
            OpenStorage::Adapter(_) => Err(Error::invalid(NO_DATABASE)),
        }
    }

    /// As [`rotation::rotate_secret`]. A generated secret is replaced by another.
    pub async fn rotate_secret(
        self,
        on_progress: impl FnMut(&Rotation) + Send,
    ) -> Result<Option<Rotation>> {
        let (open, stored) = match self {
            Self::Memory => return Err(Error::invalid("STORAGE=memory has no secret to rotate")),
            Self::Postgres { url, secret } => {
                (OpenDatabase::at(&url, &needs_previous(secret)?).await?, None)
            }
            Self::Embedded { data, programs, secret } => {
                require_database(&data)?;
                let server = Embedded::start(&data, programs.as_deref()).await?;
                let is_generated = secret.is_none();
                let secret = match secret {
                    Some(given) => needs_previous(given)?,
                    None => embedded::begin_rotation(&data)?,
                };
                let is_stored = is_generated || embedded::keeps_previous(&data, &secret)?;
                let database = OpenDatabase::on(server, &secret).await?;
                (database, is_stored.then_some((data, secret)))
            }
        };
        let rotation = rotation::rotate_secret(&open.database, on_progress).await;
        if let (Ok(_), Some((data, secret))) = (&rotation, stored) {
            embedded::end_rotation(&data, &secret)?;
        }
        open.close().await;
        rotation
    }
}

pub(crate) fn require_database(data: &Path) -> Result<()> {
    if embedded::exists(data) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "there is no database in {}; set ANNALS_DATA, or DATABASE_URL",
        data.display()
    )))
}

fn secrets(secret: Option<&str>, previous: Option<&str>) -> Result<Option<Secret>> {
    let parse = |name, secret: &str| {
        secret.parse::<Secret>().map_err(|why| Error::Invalid(format!("{name} {why}")))
    };
    match (secret, previous) {
        (None, None) => Ok(None),
        (None, Some(_)) => {
            Err(Error::invalid("ANNALS_SECRET_PREVIOUS needs the new secret in ANNALS_SECRET"))
        }
        (Some(secret), None) => parse("ANNALS_SECRET", secret).map(Some),
        (Some(secret), Some(previous)) if secret == previous => Err(Error::invalid(
            "ANNALS_SECRET_PREVIOUS equals ANNALS_SECRET; set ANNALS_SECRET to a new secret",
        )),
        (Some(secret), Some(previous)) => {
            let previous = parse("ANNALS_SECRET_PREVIOUS", previous)?;
            Ok(Some(parse("ANNALS_SECRET", secret)?.succeeding(&previous)))
        }
    }
}

fn needs_previous(secret: Secret) -> Result<Secret> {
    secret.previous().ok_or_else(|| {
        Error::invalid(
            "set ANNALS_SECRET_PREVIOUS to the old secret, and ANNALS_SECRET to a new one",
        )
    })?;
    Ok(secret)
}
