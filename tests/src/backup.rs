//! Backups, made and restored as the runbook says.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Database, on_citus, scratch};

impl Database {
    /// The file that `pg_dump` writes.
    pub fn dump(&self) -> PathBuf {
        let file = scratch().join("backup.dump");
        self.run(
            "pg_dump",
            &["--format=custom", "--schema=annals", "--dbname", &self.superuser_url(), "--file"],
            &file,
        );
        file
    }

    /// A new database with what `dump` holds, restored by an owner with no other power.
    pub fn restored(dump: &Path) -> Self {
        let database = Self::empty().given_to_role("NOSUPERUSER");
        let url = database.url();
        let options = ["--no-owner", "--no-privileges", "--exit-on-error", "--dbname", url];
        database.run("pg_restore", &options, dump);
        if on_citus() {
            database.join_citus().distribute().ok();
        }
        database
    }

    /// One of PostgreSQL's client programs: the server's own if that is on this machine.
    #[track_caller]
    fn run(&self, program: &str, options: &[&str], file: &Path) {
        let folder = self.sql("SELECT setting FROM pg_config WHERE name = 'BINDIR'").concat();
        let own = Some(Path::new(&folder).join(program)).filter(|path| path.exists());
        let ran = Command::new(own.unwrap_or(program.into())).args(options).arg(file).output();
        let ran = ran.unwrap_or_else(|error| panic!("the tests need {program}: {error}"));
        assert!(ran.status.success(), "{program}: {}", String::from_utf8_lossy(&ran.stderr));
    }
}
