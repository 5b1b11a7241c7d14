//! The layout of the data folder.

use std::{
    fs::{self, File, OpenOptions, Permissions, TryLockError},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    path::{Path, PathBuf},
};

use nix::unistd::Uid;

use super::{Result, error::cannot};

const SERVER_LOCK: &str = "server.lock";

#[derive(Debug)]
pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> Result<Self> {
        path.canonicalize().map(Self).map_err(cannot("open", path))
    }

    pub fn create(path: &Path) -> Result<Self> {
        fs::create_dir_all(path).map_err(cannot("create the folder", path))?;
        let is_empty = fs::read_dir(path).map_err(cannot("read", path))?.next().is_none();
        if (is_empty || path.join(SERVER_LOCK).exists()) && Uid::effective().is_root() {
            // PostgreSQL runs as another user, who has to pass through. A folder that is not
            // Annals' own may rely on its mode, so it is left alone.
            let mode = fs::metadata(path).map_err(cannot("read", path))?.permissions().mode();
            fs::set_permissions(path, Permissions::from_mode(mode | 0o011))
                .map_err(cannot("set the mode of", path))?;
        }
        Self::open(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// PostgreSQL's own files. It exists only once it is complete.
    pub fn cluster(&self) -> PathBuf {
        self.0.join("postgres")
    }

    /// Where `initdb` works.
    pub fn staging(&self) -> PathBuf {
        self.0.join("postgres.new")
    }

    pub fn log(&self) -> PathBuf {
        self.0.join("postgres.log")
    }

    pub fn secret(&self) -> PathBuf {
        self.0.join("secret")
    }

    /// The lock that the one server of this folder holds; `None` if it is taken.
    pub fn try_server_lock(&self) -> Result<Option<File>> {
        try_lock(&self.0.join(SERVER_LOCK))
    }

    /// The lock that every PostgreSQL process inherits; `None` while any of them lives.
    pub fn try_postgres_lock(&self) -> Result<Option<File>> {
        try_lock(&self.0.join("postgres.lock"))
    }

    /// Renames an entry of this folder so that the new name survives a power cut.
    pub fn publish(&self, from: &Path, to: &Path) -> Result<()> {
        fs::rename(from, to).map_err(cannot("rename", from))?;
        File::open(&self.0).and_then(|folder| folder.sync_all()).map_err(cannot("sync", &self.0))
    }
}

/// Whether a server has ever run on `data`.
pub fn exists(data: &Path) -> bool {
    Folder(data.to_owned()).cluster().exists()
}

/// Opens a file for appending. If it is new, only its owner can read it.
pub(super) fn private_file(path: &Path) -> Result<File> {
    OpenOptions::new()
        .create(true)
        .append(true)
        .mode(0o600)
        .open(path)
        .map_err(cannot("write", path))
}

pub(super) fn remove_if_present(path: &Path) -> Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
    .map_err(cannot("remove", path))
}

fn try_lock(path: &Path) -> Result<Option<File>> {
    let file = private_file(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(cause)) => Err(cannot("lock", path)(cause)),
    }
}
