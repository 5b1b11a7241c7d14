//! Finds PostgreSQL's server programs.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{EmbeddedError, Result, account::SystemUser, folder::Folder};

const OLDEST: u32 = 15;

/// A folder, and how the names of the installations in it begin. `scripts/setup` has the same list.
const INSTALL_FOLDERS: [(&str, &str); 6] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/usr/local", "pgsql"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
    ("/Applications/Postgres.app/Contents/Versions", ""),
];

/// The folder of programs that can run the database in `folder`, or create one there.
pub(super) fn find(chosen: Option<&Path>, folder: &Folder, account: SystemUser) -> Result<PathBuf> {
    // A database opens only with the major version that made it.
    let needed =
        fs::read_to_string(folder.cluster().join("PG_VERSION")).ok().and_then(|text| major(&text));
    let mut rejected = Vec::new();
    for programs in chosen.map_or_else(installed, |chosen| vec![chosen.to_owned()]) {
        let problem = match probe(&programs, account) {
            Ok((programs, found)) if needed.map_or(found >= OLDEST, |needed| found == needed) => {
                return Ok(programs);
            }
            Ok((_, found)) => format!("has version {found}"),
            Err(problem) => problem,
        };
        rejected.push(format!("{} {problem}", programs.display()));
    }
    let found =
        if rejected.is_empty() { "none was found".to_owned() } else { rejected.join(", and ") };
    Err(match needed {
        Some(needed) => {
            EmbeddedError::OtherVersion { data: folder.path().to_owned(), needed, found }
        }
        None => EmbeddedError::NoPrograms { found },
    })
}

/// Those on `PATH` first, then the install folders, latest version first.
fn installed() -> Vec<PathBuf> {
    let on_path = which::which_all("postgres").into_iter().flatten();
    let mut found: Vec<_> =
        on_path.filter_map(|path| Some(path.canonicalize().ok()?.parent()?.to_owned())).collect();
    for (parent, prefix) in INSTALL_FOLDERS {
        let mut versions: Vec<_> = (fs::read_dir(parent).into_iter().flatten().flatten())
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
            .map(|entry| entry.path().join("bin"))
            .filter(|programs| programs.join("postgres").exists() && !found.contains(programs))
            .collect();
        versions.sort();
        found.extend(versions.into_iter().rev());
    }
    found
}

/// The folder's full path and major version, or what is wrong with it.
fn probe(programs: &Path, account: SystemUser) -> Result<(PathBuf, u32), String> {
    if let Some(missing) =
        ["postgres", "initdb"].into_iter().find(|name| !programs.join(name).is_file())
    {
        return Err(format!("has no `{missing}`"));
    }
    let unusable = |cause| format!("cannot be run by the user with id {}: {cause}", account.uid());
    let programs = programs.canonicalize().map_err(unusable)?;
    let output =
        account.command(&programs.join("postgres")).arg("--version").output().map_err(unusable)?;
    let version =
        major(&String::from_utf8_lossy(&output.stdout)).ok_or("does not tell its version")?;
    Ok((programs, version))
}

/// The first number in a text such as `postgres (PostgreSQL) 17.2`.
fn major(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
