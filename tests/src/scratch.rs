//! Folders and processes that go when the test process ends, however it ends.
//!
//! Statics are never dropped and a killed process runs no code, so the tidying is left to shells
//! that wait for this process's end of a pipe to close.

use std::{
    fs::{self, Permissions},
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::LazyLock,
};

use annals_store::world::random_uuid;

/// PostgreSQL removes its pid file last, so the folder goes once no database writes to it.
const SWEEP: &str = r#"
    tries=0
    while [ $((tries += 1)) -le 50 ] && [ -n "$(find "$1" -name postmaster.pid)" ]; do sleep 0.2; done
    rm -rf "$1""#;

struct Run {
    folder: PathBuf,
    /// Leads the process group of everything that the tests start.
    reaper: Child,
    _sweeper: Child,
}

static RUN: LazyLock<Run> = LazyLock::new(|| {
    let folder = new_folder(&std::env::temp_dir(), "annals-test-");
    Run { reaper: at_exit("kill -KILL 0", &folder), _sweeper: at_exit(SWEEP, &folder), folder }
});

fn at_exit(script: &str, folder: &Path) -> Child {
    Command::new("sh")
        .args(["-c", &format!("read _; {script}"), "sh"])
        .arg(folder)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("sh starts")
}

/// Others may pass through it: under root, PostgreSQL runs as another user.
fn new_folder(parent: &Path, prefix: &str) -> PathBuf {
    let folder = parent.join(format!("{prefix}{}", unique()));
    fs::create_dir(&folder).expect("a scratch folder");
    fs::set_permissions(&folder, Permissions::from_mode(0o755)).expect("its permissions");
    folder
}

/// A new empty folder.
pub fn scratch() -> PathBuf {
    new_folder(&RUN.folder, "")
}

/// Twelve random hex digits, for a name that no other test has.
pub fn unique() -> String {
    hex::encode(&random_uuid().as_bytes()[10..])
}

/// Starts a process that cannot outlive the tests.
pub fn spawn(command: &mut Command) -> Child {
    let group = RUN.reaper.id().try_into().expect("a pid");
    command.process_group(group).spawn().unwrap_or_else(|error| {
        panic!("{} does not start: {error}", command.get_program().display())
    })
}
