//! A private, durable PostgreSQL that runs as a child of this process.
//!
//! It listens only on a Unix socket in a folder closed to other users, is started again if it
//! dies, and on Linux ends with this process however that ends.

mod account;
mod cluster;
mod error;
mod folder;
mod log;
mod programs;
mod secret;
mod socket;
mod supervisor;
#[cfg(test)]
mod tests;

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

pub use self::error::EmbeddedError;
use self::{
    account::SystemUser,
    cluster::{Cluster, PidFile},
    folder::Folder,
    socket::Socket,
    supervisor::Supervisor,
};
pub(crate) use self::{
    folder::exists,
    secret::{begin_rotation, end_rotation, keeps_previous, stored_secret},
};

type Result<T, E = EmbeddedError> = std::result::Result<T, E>;

/// A running PostgreSQL. Dropping it stops the database, and blocks until it has stopped.
#[derive(Debug)]
pub struct Embedded {
    url: String,
    supervisor: Mutex<Option<Supervisor>>,
}

impl Embedded {
    /// Starts the database in `data`, creating it on first use, and waits until it takes connections.
    ///
    /// `programs` is the folder that holds `initdb` and `postgres`. Without it, they are looked for
    /// on `PATH` and in the usual install folders.
    pub async fn start(data: &Path, programs: Option<&Path>) -> Result<Self> {
        let (supervisor, url) =
            Supervisor::start(data.to_owned(), programs.map(Path::to_owned)).await?;
        Ok(Self { url, supervisor: Mutex::new(Some(supervisor)) })
    }

    /// Connects as a superuser. It stays the same when PostgreSQL is started again.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Shuts PostgreSQL down cleanly and frees the folder for another server.
    pub async fn stop(&self) {
        let supervisor = self.supervisor.lock().unwrap_or_else(PoisonError::into_inner).take();
        // If the runtime is shutting down it drops the closure, which stops the database as well.
        let _ = tokio::task::spawn_blocking(move || drop(supervisor)).await;
    }
}

/// The URL of the database that a server is running in `data`, if one is.
pub fn running_url(data: &Path) -> Option<String> {
    let folder = Folder::open(data).ok()?;
    let socket = Socket::of(&folder);
    (PidFile::read(&folder)?.is_ready() && socket.answers()).then(|| socket.url())
}

/// The folder of the programs that go with the database in `data`.
pub(crate) fn programs(data: &Path, chosen: Option<&Path>) -> Result<PathBuf> {
    Ok(Cluster::locate(data, chosen)?.programs)
}

/// Where the generated secret of the database in `data` is kept.
pub(crate) fn secret_file(data: &Path) -> Result<PathBuf> {
    Ok(Folder::create(data)?.secret())
}

/// Where the data goes when `ANNALS_DATA` is not set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DataDir {
    pub path: PathBuf,
    /// What to tell the user, when the path is not the usual one.
    pub note: Option<String>,
}

/// `annals-data` in the current folder, or `/var/lib/annals` where PostgreSQL could not reach that.
pub(crate) fn default_data_dir() -> DataDir {
    default_data_dir_in(&std::env::current_dir().unwrap_or_default())
}

fn default_data_dir_in(current: &Path) -> DataDir {
    const SYSTEM: &str = "/var/lib/annals";
    let local = current.join("annals-data");
    let obstacle = SystemUser::unprivileged().ok().and_then(|account| account.obstacle(current));
    match obstacle {
        // An empty database elsewhere must not take the place of one that is here.
        Some(closed) if !Folder::open(&local).is_ok_and(|folder| folder.cluster().exists()) => {
            DataDir {
                path: SYSTEM.into(),
                note: Some(format!(
                    "The data is in {SYSTEM}, because PostgreSQL does not run as root and cannot enter {}. \
                 Set ANNALS_DATA to keep it elsewhere.",
                    closed.display()
                )),
            }
        }
        _ => DataDir { path: local, note: None },
    }
}
