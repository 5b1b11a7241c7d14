//! Creates the database's files and launches PostgreSQL on them.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    process::{Child, Command},
};

use nix::unistd::Pid;

use super::{
    EmbeddedError, Result,
    account::SystemUser,
    error::cannot,
    folder::{Folder, private_file, remove_if_present},
    programs,
    socket::{PORT, Socket},
};

/// Given on the command line, where they win over `postgresql.conf`.
const SETTINGS: [&str; 13] = [
    "listen_addresses=",
    "max_connections=200",
    "fsync=on",
    "synchronous_commit=on",
    "full_page_writes=on",
    // Statements, their parameters and the text of their errors can all quote a document.
    "log_statement=none",
    "log_min_error_statement=panic",
    "log_min_messages=log",
    "log_error_verbosity=terse",
    "log_parameter_max_length=0",
    "log_parameter_max_length_on_error=0",
    "log_checkpoints=off",
    "logging_collector=off",
];

#[derive(Debug)]
pub(super) struct Cluster {
    pub folder: Folder,
    pub socket: Socket,
    account: SystemUser,
    pub programs: PathBuf,
}

impl Cluster {
    pub fn locate(data: &Path, programs: Option<&Path>) -> Result<Self> {
        let folder = Folder::create(data)?;
        let account = SystemUser::for_cluster(&folder.cluster())?;
        if let Some(closed) = account.obstacle(folder.path()) {
            return Err(EmbeddedError::Unreachable { closed });
        }
        let programs = programs::find(programs, &folder, account)?;
        Ok(Self { socket: Socket::of(&folder), folder, account, programs })
    }

    /// Launches PostgreSQL, which keeps the folder's PostgreSQL `lock` until its last process ends.
    pub fn launch(&self, lock: File) -> Result<Child> {
        let cluster = self.folder.cluster();
        if !cluster.exists() {
            self.create(&lock)?;
        }
        self.account.claim(&cluster)?;
        self.socket.prepare(self.account)?;
        self.clear_pid_file()?;

        let mut postgres = self.command("postgres", &lock)?;
        postgres.arg("-D").arg(cluster).args(["-k", self.socket.folder(), "-p", &PORT.to_string()]);
        postgres.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
        postgres.spawn().map_err(cannot("run", &self.programs.join("postgres")))
    }

    /// The error for a program that ended too early, with the end of its log.
    pub fn failure(&self, program: &'static str) -> EmbeddedError {
        let log = self.folder.log();
        let output = last_lines(&log).unwrap_or_else(|cause| format!("(unreadable: {cause})"));
        EmbeddedError::Failed { program, log, output }
    }

    /// `initdb` syncs its work before it ends, and only then does the folder get its real name.
    fn create(&self, lock: &File) -> Result<()> {
        let staging = self.folder.staging();
        remove_if_present(&staging)?;
        fs::create_dir(&staging).map_err(cannot("create", &staging))?;
        self.account.claim(&staging)?;

        let mut initdb = self.command("initdb", lock)?;
        initdb.arg("--pgdata").arg(&staging);
        initdb.args(["--username=postgres", "--encoding=UTF8", "--locale=C", "--data-checksums"]);
        initdb.args(["--auth-local=trust", "--auth-host=reject", "--no-instructions"]);
        // Every commit waits while a new WAL file is filled with zeros. At 16 MB that takes up to 70 ms.
        initdb.arg("--wal-segsize=2");
        if !initdb.status().map_err(cannot("run", &self.programs.join("initdb")))?.success() {
            return Err(self.failure("initdb"));
        }
        self.folder.publish(&staging, &self.folder.cluster())
    }

    /// PostgreSQL believes a pid file whose process is a zombie, or whose pid has been reused. The
    /// lock proves that no PostgreSQL of ours is left; one started by hand is left to that check.
    fn clear_pid_file(&self) -> Result<()> {
        let started_by_hand = PidFile::read(&self.folder).is_some_and(|file| {
            file.cluster() == self.folder.cluster().to_str()
                && file
                    .socket_folder()
                    .is_some_and(|folder| !folder.is_empty() && folder != self.socket.folder())
        });
        if started_by_hand { Ok(()) } else { remove_if_present(&PidFile::path(&self.folder)) }
    }

    fn command(&self, program: &str, lock: &File) -> Result<Command> {
        let log = self.folder.log();
        let mut command = self.account.command(&self.programs.join(program));
        // Standard input is never read, and every process that PostgreSQL forks inherits it.
        command.stdin(lock.try_clone().map_err(cannot("lock", self.folder.path()))?);
        command.stdout(private_file(&log)?).stderr(private_file(&log)?);
        Ok(command)
    }
}

/// `postmaster.pid`, which PostgreSQL fills line by line as it starts.
pub(super) struct PidFile(String);

impl PidFile {
    pub fn read(folder: &Folder) -> Option<Self> {
        fs::read(Self::path(folder))
            .ok()
            .map(|bytes| Self(String::from_utf8_lossy(&bytes).into_owned()))
    }

    pub fn pid(&self) -> Option<Pid> {
        self.line(1)?.parse().ok().filter(|&pid| pid > 1).map(Pid::from_raw)
    }

    pub fn is_ready(&self) -> bool {
        self.line(8).is_some_and(|status| status.trim() == "ready")
    }

    fn cluster(&self) -> Option<&str> {
        self.line(2)
    }

    /// Empty until PostgreSQL has opened a socket.
    fn socket_folder(&self) -> Option<&str> {
        self.line(5)
    }

    fn line(&self, number: usize) -> Option<&str> {
        self.0.lines().nth(number - 1)
    }

    fn path(folder: &Folder) -> PathBuf {
        folder.cluster().join("postmaster.pid")
    }
}

fn last_lines(log: &Path) -> std::io::Result<String> {
    let mut file = File::open(log)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(4096)))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines: Vec<_> = text.lines().filter(|line| !line.is_empty()).collect();
    Ok(lines[lines.len().saturating_sub(5)..].join("\n"))
}
