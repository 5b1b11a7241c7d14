//! Backups, made and restored as the runbook says.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{Database, scratch};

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
        database.distributed_on_citus()
    }

    /// A dump in plain SQL that names no owner.
    pub fn dump_as_sql(&self) -> String {
        let (file, url) = (scratch().join("backup.sql"), self.superuser_url());
        self.run("pg_dump", &["--no-owner", "--no-privileges", "--dbname", &url, "--file"], &file);
        // Older builds of `psql` do not know the two commands.
        let left_out = ["\\restrict ", "\\unrestrict ", "-- Dumped "];
        let dump = fs::read_to_string(file).expect("the dump");
        let is_kept = |line: &&str| !left_out.iter().any(|start| line.starts_with(start));
        dump.split_inclusive('\n').filter(is_kept).collect()
    }

    /// As [`Database::restored`], from plain SQL.
    pub fn loaded(dump: &Path) -> Self {
        let database = Self::empty().given_to_role("NOSUPERUSER");
        let options = ["-X", "-1", "--set=ON_ERROR_STOP=1", "--dbname", database.url(), "--file"];
        database.run("psql", &options, dump);
        database.distributed_on_citus()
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
