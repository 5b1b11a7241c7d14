//! Why the embedded database did not start, each with the user's next move.

use std::{
    io,
    path::{Path, PathBuf},
};

const INSTALL: &str = "Install it with `apt install postgresql`, `dnf install postgresql-server` or \
    `brew install postgresql@17`, or set ANNALS_PG_BIN to the folder that holds `initdb` and `postgres`. \
    To try Annals with no database, set STORAGE=memory";

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EmbeddedError {
    #[error("the embedded database needs PostgreSQL 15 or later, and {found}. {INSTALL}")]
    NoPrograms { found: String },

    #[error(
        "the database in {data} was made by PostgreSQL {needed}, and {found}. Install PostgreSQL {needed}, \
         set ANNALS_PG_BIN to its programs, or convert the database with pg_upgrade"
    )]
    OtherVersion { data: PathBuf, needed: u32, found: String },

    #[error("another Annals server is using {data}. Stop it, or set ANNALS_DATA to another folder")]
    InUse { data: PathBuf },

    #[error(
        "an earlier PostgreSQL in {data} has not stopped yet. Wait for it or end its processes, then start again"
    )]
    StillStopping { data: PathBuf },

    #[error(
        "PostgreSQL does not run as root, and there is no user `postgres` or `nobody` to run it as. \
         Run Annals as another user"
    )]
    NoAccount,

    #[error(
        "PostgreSQL does not run as root, and the user it runs as cannot enter {closed}. Set ANNALS_DATA to a \
         folder outside it, such as /var/lib/annals, or let others pass through it with `chmod o+x`"
    )]
    Unreachable { closed: PathBuf },

    #[error(
        "{path} is needed for the database's socket, but is not a folder of this user. Remove it"
    )]
    ForeignSocket { path: PathBuf },

    #[error("`{program}` failed. Its last words in {log} are:\n{output}")]
    Failed { program: &'static str, log: PathBuf, output: String },

    #[error("{path} does not hold a whole secret. Restore it from a backup, or set ANNALS_SECRET")]
    DamagedSecret { path: PathBuf },

    #[error("cannot {action} {path}: {cause}. Correct that, or set ANNALS_DATA to another folder")]
    Io { action: &'static str, path: PathBuf, cause: io::Error },

    #[error("the embedded database was stopped while it was starting")]
    Interrupted,
}

impl From<EmbeddedError> for annals_store::Error {
    fn from(error: EmbeddedError) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// For `map_err`: says what was being done, and to which file.
pub(super) fn cannot(
    action: &'static str,
    path: &Path,
) -> impl FnOnce(io::Error) -> EmbeddedError + use<> {
    let path = path.to_owned();
    move |cause| EmbeddedError::Io { action, path, cause }
}
