//! Choosing a storage from settings.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    CollabStorage, Error, MemoryStorage, Result, Secret,
    postgres::{
        Database, Rotation,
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
    /// `ANNALS_SECRET_PREVIOUS`
    pub secret_previous: Option<String>,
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
    /// An error names the setting at fault and what is allowed.
    pub fn from_settings(settings: StorageSettings) -> Result<Self> {
        let StorageSettings { storage, database_url, secret, secret_previous, data, pg_bin } =
            settings;
        let secret = secrets(secret.as_deref(), secret_previous.as_deref())?;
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
                let server = Embedded::start(&data, programs.as_deref()).await?;
                let secret = secret.map_or_else(|| embedded::stored_secret(&data), Ok)?;
                Opened::Database(Database::embedded(server, &secret).await?)
            }
        })
    }

    /// The database, for a command. It joins an embedded one that a server is running, and
    /// creates none.
    pub async fn open_existing(self) -> Result<Database> {
        if let Self::Embedded { data, secret, .. } = &self {
            require_database(data)?;
            if let Some(url) = embedded::running_url(data) {
                let secret = secret.clone().map_or_else(|| embedded::stored_secret(data), Ok)?;
                return Database::connect_embedded(&url, &secret).await;
            }
        }
        match self.open().await? {
            Opened::Database(database) => Ok(database),
            Opened::Adapter(_) => Err(Error::invalid(
                "STORAGE=memory has no database; set DATABASE_URL, or ANNALS_DATA",
            )),
        }
    }

    /// As [`Database::rotate_secret`]. A generated secret is replaced by another.
    pub async fn rotate_secret(
        self,
        on_progress: impl FnMut(&Rotation) + Send,
    ) -> Result<Option<Rotation>> {
        let (database, generated) = match self {
            Self::Memory => return Err(Error::invalid("STORAGE=memory has no secret to rotate")),
            Self::Postgres { url, secret } => {
                (Database::connect(&url, &needs_previous(secret)?).await?, None)
            }
            Self::Embedded { data, programs, secret } => {
                require_database(&data)?;
                let server = Embedded::start(&data, programs.as_deref()).await?;
                let is_generated = secret.is_none();
                let secret = match secret {
                    Some(given) => needs_previous(given)?,
                    None => embedded::begin_rotation(&data)?,
                };
                let database = Database::embedded(server, &secret).await?;
                (database, is_generated.then_some((data, secret)))
            }
        };
        let rotation = database.rotate_secret(on_progress).await;
        if let (Ok(_), Some((data, secret))) = (&rotation, generated) {
            embedded::end_rotation(&data, &secret)?;
        }
        database.close().await;
        rotation
    }
}

fn require_database(data: &Path) -> Result<()> {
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
