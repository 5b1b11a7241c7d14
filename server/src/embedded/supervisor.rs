//! The thread that starts PostgreSQL, starts it again when it dies, and stops it.
//!
//! The kernel ends a child when the thread that spawned it ends. A runtime's threads come and go,
//! so every child is spawned here, by a thread that outlives it unless the whole process dies.

use std::{
    convert::Infallible,
    path::{Path, PathBuf},
    process::Child,
    sync::mpsc::{self, RecvTimeoutError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tokio::sync::oneshot;

use super::{
    EmbeddedError, Result,
    cluster::{Cluster, PidFile},
    error::cannot,
    log,
};

/// How often to look while waiting for a start or a stop.
const POLL: Duration = Duration::from_millis(20);
/// How often to look whether a running PostgreSQL is still there.
const WATCH: Duration = Duration::from_millis(200);
/// A server that has just been killed holds its lock until the kernel has cleaned up after it.
const SERVER_EXIT: Duration = Duration::from_secs(2);
/// A clean shutdown writes a checkpoint.
const POSTGRES_EXIT: Duration = Duration::from_secs(60);
const LONGEST_BACKOFF: Duration = Duration::from_secs(30);

/// Dropping it stops PostgreSQL and waits for that.
#[derive(Debug)]
pub(super) struct Supervisor(Option<(mpsc::Sender<Infallible>, JoinHandle<()>)>);

impl Supervisor {
    /// Also gives the database's URL.
    pub async fn start(data: PathBuf, programs: Option<PathBuf>) -> Result<(Self, String)> {
        let (keep_running, owner) = mpsc::channel();
        let (report, started) = oneshot::channel();
        let no_thread = cannot("start a thread for", &data);
        let thread = thread::Builder::new().name("embedded-postgres".into()).spawn(move || {
            let mut report = Some(report);
            let mut tell = |outcome| drop(report.take().map(|report| report.send(outcome)));
            if let Err(error) =
                supervise(&data, programs.as_deref(), &Owner(owner), |url| tell(Ok(url)))
            {
                tell(Err(error));
            }
        });
        let supervisor = Self(Some((keep_running, thread.map_err(no_thread)?)));
        let url = started.await.map_err(|_| EmbeddedError::Interrupted)??;
        Ok((supervisor, url))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if let Some((keep_running, thread)) = self.0.take() {
            drop(keep_running);
            let _ = thread.join();
        }
    }
}

/// The thread's view of its [`Supervisor`]. Every wait fails with `Interrupted` once that is dropped.
struct Owner(mpsc::Receiver<Infallible>);

impl Owner {
    fn pause(&self, time: Duration) -> Result<()> {
        match self.0.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => Err(EmbeddedError::Interrupted),
        }
    }

    fn wait_for<T>(
        &self,
        limit: Duration,
        mut attempt: impl FnMut() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let start = Instant::now();
        loop {
            match attempt()? {
                None if start.elapsed() < limit => self.pause(POLL)?,
                outcome => return Ok(outcome),
            }
        }
    }
}

/// Returns only when the first start fails or the owner is gone.
fn supervise(
    data: &Path,
    programs: Option<&Path>,
    owner: &Owner,
    ready: impl FnOnce(String),
) -> Result<()> {
    let cluster = Cluster::locate(data, programs)?;
    let _lock = (owner.wait_for(SERVER_EXIT, || cluster.folder.try_server_lock())?)
        .ok_or_else(|| EmbeddedError::InUse { data: cluster.folder.path().to_owned() })?;
    let mut postgres = Postgres::start(&cluster, owner)?;
    ready(cluster.socket.url());
    loop {
        while postgres.is_alive() {
            log::rotate(&cluster.folder.log());
            owner.pause(WATCH)?;
        }
        drop(postgres);
        tracing::error!(log = %cluster.folder.log().display(), "the embedded PostgreSQL ended; starting it again");
        postgres = Postgres::restart(&cluster, owner)?;
    }
}

/// PostgreSQL's main process. Dropping it shuts PostgreSQL down.
struct Postgres<'a> {
    cluster: &'a Cluster,
    child: Child,
}

impl<'a> Postgres<'a> {
    fn start(cluster: &'a Cluster, owner: &Owner) -> Result<Self> {
        let folder = &cluster.folder;
        let lock = owner.wait_for(POSTGRES_EXIT, || {
            let lock = folder.try_postgres_lock()?;
            // Outside Linux, nothing tells PostgreSQL that its server was killed. An answer on the
            // socket shows that the pid file is current.
            if lock.is_none()
                && let Some(orphan) =
                    PidFile::read(folder).filter(PidFile::is_ready).and_then(|file| file.pid())
                && cluster.socket.answers()
            {
                let _ = kill(orphan, Signal::SIGINT);
            }
            Ok(lock)
        })?;
        let lock =
            lock.ok_or_else(|| EmbeddedError::StillStopping { data: folder.path().to_owned() })?;

        log::rotate(&folder.log());
        let mut postgres = Self { cluster, child: cluster.launch(lock)? };
        // No time limit: recovery after a crash takes as long as there is log to replay.
        while !PidFile::read(folder)
            .is_some_and(|file| file.pid() == Some(postgres.pid()) && file.is_ready())
        {
            if !postgres.is_alive() {
                return Err(cluster.failure("postgres"));
            }
            owner.pause(POLL)?;
        }
        Ok(postgres)
    }

    /// Tries until it works: a full disk, for one, can be put right while the server waits.
    fn restart(cluster: &'a Cluster, owner: &Owner) -> Result<Self> {
        let mut backoff = WATCH;
        loop {
            match Self::start(cluster, owner) {
                Err(EmbeddedError::Interrupted) => return Err(EmbeddedError::Interrupted),
                Err(error) => tracing::error!(%error, "the embedded PostgreSQL did not start"),
                Ok(postgres) => return Ok(postgres),
            }
            owner.pause(backoff)?;
            backoff = LONGEST_BACKOFF.min(backoff * 2);
        }
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.child.id().cast_signed())
    }

    fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }
}

impl Drop for Postgres<'_> {
    fn drop(&mut self) {
        // A fast shutdown, then an immediate one, then no more asking. None of them loses a commit.
        for signal in [Signal::SIGINT, Signal::SIGQUIT, Signal::SIGKILL] {
            let start = Instant::now();
            if self.is_alive() {
                let _ = kill(self.pid(), signal);
            }
            while self.is_alive() && start.elapsed() < POSTGRES_EXIT {
                thread::sleep(POLL);
            }
        }
        self.cluster.socket.tidy();
    }
}
