//! The database's Unix socket. PostgreSQL trusts whoever reaches it, so its folder is the only guard.

use std::{
    fs::{self, DirBuilder},
    io::ErrorKind,
    os::unix::{
        ffi::OsStrExt,
        fs::{DirBuilderExt, MetadataExt},
        net::UnixStream,
    },
    path::Path,
};

use nix::unistd::Uid;
use sha2::{Digest, Sha256};

use super::{
    EmbeddedError, Result,
    account::SystemUser,
    error::cannot,
    folder::{Folder, remove_if_present},
};

/// With no TCP, the port is only part of the socket's name.
pub(super) const PORT: u16 = 5432;

/// A socket's whole path may have 103 bytes on macOS and 107 on Linux.
const LONGEST_FOLDER: usize = 85;

#[derive(Debug)]
pub(super) struct Socket {
    folder: String,
}

impl Socket {
    /// In the data folder if that path is short and needs no quoting, in a URL or in PostgreSQL's
    /// settings. Otherwise in a folder under `/tmp` that is named after it.
    pub fn of(data: &Folder) -> Self {
        let inside = data.path().join("socket");
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-".contains(&byte);
        let folder = match inside.to_str() {
            Some(path) if path.len() <= LONGEST_FOLDER && path.bytes().all(is_plain) => {
                path.to_owned()
            }
            _ => format!(
                "/tmp/annals-{}",
                hex::encode(&Sha256::digest(inside.as_os_str().as_bytes())[..12])
            ),
        };
        Self { folder }
    }

    pub fn folder(&self) -> &str {
        &self.folder
    }

    pub fn url(&self) -> String {
        format!(
            "postgres://postgres@localhost:{PORT}/postgres?host={}&sslmode=disable",
            self.folder
        )
    }

    pub fn answers(&self) -> bool {
        UnixStream::connect(self.file()).is_ok()
    }

    /// Makes the folder, and clears what a crash left in it. PostgreSQL must not be running.
    pub fn prepare(&self, account: SystemUser) -> Result<()> {
        let folder = Path::new(&self.folder);
        match DirBuilder::new().mode(0o700).create(folder) {
            Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
                return Err(cannot("create", folder)(cause));
            }
            _ => {}
        }
        let found = fs::symlink_metadata(folder).map_err(cannot("read", folder))?;
        if !found.is_dir() || ![account.uid(), Uid::effective().as_raw()].contains(&found.uid()) {
            return Err(EmbeddedError::ForeignSocket { path: folder.to_owned() });
        }
        account.claim(folder)?;
        remove_if_present(Path::new(&format!("{}.lock", self.file())))
    }

    /// Removes the folder, if PostgreSQL has left it empty.
    pub fn tidy(&self) {
        let _ = fs::remove_dir(&self.folder);
    }

    fn file(&self) -> String {
        format!("{}/.s.PGSQL.{PORT}", self.folder)
    }
}
