//! The user that PostgreSQL runs as, since it refuses to run as root.

use std::{
    env,
    fs::{self, Permissions},
    os::unix::{
        fs::{MetadataExt, PermissionsExt, lchown},
        process::CommandExt,
    },
    path::{Path, PathBuf},
    process::Command,
};

use nix::unistd::{Uid, User};

use super::{EmbeddedError, Result, error::cannot};

#[derive(Clone, Copy, Debug)]
pub(super) enum SystemUser {
    /// This process is not root, so PostgreSQL runs as the same user.
    Own,
    Other {
        uid: u32,
        gid: u32,
    },
}

impl SystemUser {
    /// The account for a new database.
    pub fn unprivileged() -> Result<Self> {
        if !Uid::effective().is_root() {
            return Ok(Self::Own);
        }
        let user = ["postgres", "nobody"]
            .into_iter()
            .find_map(|name| User::from_name(name).ok().flatten());
        user.map(|user| Self::Other { uid: user.uid.as_raw(), gid: user.gid.as_raw() })
            .ok_or(EmbeddedError::NoAccount)
    }

    /// A database stays with its owner, so that one start with `sudo` does not take it from them.
    pub fn for_cluster(cluster: &Path) -> Result<Self> {
        match fs::metadata(cluster) {
            Ok(found) if Uid::effective().is_root() && found.uid() != 0 => {
                Ok(Self::Other { uid: found.uid(), gid: found.gid() })
            }
            _ => Self::unprivileged(),
        }
    }

    pub fn uid(self) -> u32 {
        match self {
            Self::Own => Uid::effective().as_raw(),
            Self::Other { uid, .. } => uid,
        }
    }

    /// The outermost folder on the way into `path` that this process can enter and the account cannot.
    pub fn obstacle(self, path: &Path) -> Option<PathBuf> {
        let Self::Other { uid, gid } = self else { return None };
        let is_closed = |folder: &&Path| {
            fs::metadata(folder).is_ok_and(|found| {
                let search = match (found.uid() == uid, found.gid() == gid) {
                    (true, _) => 0o100,
                    (false, true) => 0o010,
                    (false, false) => 0o001,
                };
                found.mode() & search == 0
            })
        };
        path.ancestors().filter(is_closed).last().map(Path::to_owned)
    }

    /// Gives a folder to the account and closes it to everyone else. A copy of a database, as
    /// restored from a backup, often has neither the owner nor the mode that PostgreSQL insists on.
    pub fn claim(self, folder: &Path) -> Result<()> {
        if let Self::Other { uid, gid } = self
            && fs::metadata(folder).map_err(cannot("read", folder))?.uid() != uid
        {
            hand_over(folder, uid, gid).map_err(cannot("change the owner of", folder))?;
        }
        fs::set_permissions(folder, Permissions::from_mode(0o700))
            .map_err(cannot("set the mode of", folder))
    }

    /// A command that runs as the account, and sees neither Annals' secrets nor any `PG*` setting.
    pub fn command(self, program: &Path) -> Command {
        let mut command = Command::new(program);
        let kept = ["PATH", "LD_LIBRARY_PATH"]
            .into_iter()
            .filter_map(|name| Some((name, env::var_os(name)?)));
        command.env_clear().envs(kept).env("LC_ALL", "C").current_dir("/");
        // Ctrl-C must not reach PostgreSQL: the server finishes its requests first.
        command.process_group(0);
        if let Self::Other { uid, gid } = self {
            command.uid(uid).gid(gid);
        }
        #[cfg(target_os = "linux")]
        end_with_parent(&mut command);
        command
    }
}

/// A folder changes hands after its contents, so a run that is cut short is taken up again.
fn hand_over(path: &Path, uid: u32, gid: u32) -> std::io::Result<()> {
    if fs::symlink_metadata(path)?.is_dir() {
        for entry in fs::read_dir(path)? {
            hand_over(&entry?.path(), uid, gid)?;
        }
    }
    lchown(path, Some(uid), Some(gid))
}

/// Has the kernel ask the child to shut down when the *thread* that spawned it ends.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn end_with_parent(command: &mut Command) {
    use nix::{
        errno::Errno,
        sys::{prctl, signal::Signal},
        unistd::Pid,
    };

    let parent = Pid::this();
    let arm = move || {
        prctl::set_pdeathsig(Signal::SIGINT)?;
        if Pid::parent() == parent { Ok(()) } else { Err(Errno::ESRCH.into()) }
    };
    // SAFETY: between fork and exec, `arm` makes two system calls and neither allocates nor locks.
    // It runs after the change of user, which would clear the signal.
    unsafe { command.pre_exec(arm) };
}
