//! PostgreSQL servers that one test has to itself.

use std::{
    fs::{self, File},
    os::unix::{
        fs::{MetadataExt, chown},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::{Child, Command},
    sync::LazyLock,
    thread,
};

use annals::embedded::Embedded;
use annals_tests::{block_on, scratch, spawn, wait_until};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row};

/// An empty database that has stopped. Each server starts from a copy.
struct Template {
    programs: PathBuf,
    data: PathBuf,
}

static TEMPLATE: LazyLock<Template> = LazyLock::new(|| {
    let programs = std::env::var_os("ANNALS_PG_BIN").map(PathBuf::from);
    let server = block_on(Embedded::start(&scratch().join("data"), programs.as_deref())).unwrap();
    let path = |sql| query(server.url(), sql).unwrap().concat().into();
    let template = Template {
        programs: path("SELECT setting FROM pg_config WHERE name = 'BINDIR'"),
        data: path("SHOW data_directory"),
    };
    block_on(server.stop());
    template
});

/// The first column of each row.
pub fn query(url: &str, sql: &str) -> sqlx::Result<Vec<String>> {
    block_on(async {
        let mut connection = PgConnection::connect(url).await?;
        let rows = sqlx::raw_sql(AssertSqlSafe(sql)).fetch_all(&mut connection).await?;
        connection.close().await?;
        Ok(rows.iter().map(|row| row.get_unchecked(0)).collect())
    })
}

#[track_caller]
pub fn run(command: &mut Command) {
    let ran = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(ran.status.success(), "{command:?}: {}", String::from_utf8_lossy(&ran.stderr));
}

/// Neither PostgreSQL nor PgBouncer runs as root.
pub fn hand_over(path: &Path) {
    chown(path, Some(fs::metadata(&TEMPLATE.data).unwrap().uid()), None).unwrap();
}

/// A program that speaks PostgreSQL's protocol on a socket in its folder, until it is dropped.
pub struct Server {
    pub folder: PathBuf,
    pub port: u16,
    process: Child,
    stop: Signal,
}

impl Server {
    pub fn start(mut command: Command, folder: PathBuf, port: u16, stop: Signal) -> Self {
        hand_over(&folder);
        let log = File::create(folder.join("log")).unwrap();
        command.uid(fs::metadata(&folder).unwrap().uid()).current_dir(&folder).stderr(log);
        let mut server = Self { process: spawn(&mut command), folder, port, stop };
        wait_until("the server answers", || {
            assert_eq!(server.process.try_wait().unwrap(), None, "it has ended");
            query(&server.url(), "SELECT 1").is_ok()
        });
        server
    }

    pub fn url(&self) -> String {
        let (folder, port) = (self.folder.display(), self.port);
        format!("postgres://postgres@localhost:{port}/postgres?host={folder}")
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.join(format!(".s.PGSQL.{}", self.port))
    }

    #[track_caller]
    pub fn sql(&self, sql: &str) -> Vec<String> {
        query(&self.url(), sql).expect(sql)
    }

    /// Changes a setting of a running PostgreSQL.
    pub fn set(&self, name: &str, value: &str) {
        self.sql(&format!("ALTER SYSTEM SET {name} = '{value}'"));
        self.sql("SELECT pg_reload_conf()");
        wait_until("the setting holds", || self.sql(&format!("SHOW {name}")) == [value]);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Ok(None) = self.process.try_wait() {
            _ = kill(Pid::from_raw(self.process.id() as i32), self.stop);
            _ = self.process.wait();
        }
        if thread::panicking() {
            let log = fs::read_to_string(self.folder.join("log")).unwrap_or_default();
            eprintln!("The log of {}:\n{log}", self.url());
        }
    }
}

/// A PostgreSQL that has yet to start.
pub struct Postgres {
    pub data: PathBuf,
    pub command: Command,
    pub port: u16,
}

impl Postgres {
    pub fn new() -> Self {
        let data = scratch().join("data");
        run(Command::new("cp").arg("-pR").args([&TEMPLATE.data, &data]));
        let mut command = Command::new(TEMPLATE.programs.join("postgres"));
        command.env_clear().env("LC_ALL", "C").arg("-D").arg(&data);
        // A standby needs as many connections as the template's server had.
        let settings = ["listen_addresses=", "fsync=off", "max_connections=200"];
        Self { data, command, port: 5432 }.with(&settings)
    }

    pub fn standby_of(primary: &Server) -> Self {
        let source = format!("primary_conninfo=host={} user=postgres", primary.folder.display());
        let standby = Self::new().with(&[&source, "wal_retrieve_retry_interval=100ms"]);
        File::create(standby.data.join("standby.signal")).unwrap();
        hand_over(&standby.data.join("standby.signal"));
        standby
    }

    pub fn with(mut self, settings: &[&str]) -> Self {
        self.command.args(settings.iter().flat_map(|setting| ["-c", setting]));
        self
    }

    pub fn start(mut self) -> Server {
        let folder = self.data.parent().unwrap().to_owned();
        self.command.arg("-k").arg(&folder).args(["-p", &self.port.to_string()]);
        Server::start(self.command, folder, self.port, Signal::SIGQUIT)
    }
}
