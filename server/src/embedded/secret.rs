//! The generated secret. It is kept beside the database, so that no dump of the database holds it.
//!
//! The file has one line and, during a rotation, a second with the previous secret.

use std::{
    fs::{self, File},
    io::{ErrorKind, Write},
    path::Path,
};

use annals_model::InputError;

use super::{
    EmbeddedError, Result,
    error::cannot,
    folder::{Folder, private_file, remove_if_present},
};
use annals_store::Secret;

/// The secret kept in `data`, generated on first use.
pub fn stored_secret(data: &Path) -> Result<Secret> {
    let folder = Folder::create(data)?;
    let _turn = take_turn(&folder)?;
    let path = folder.secret();
    match fs::read_to_string(&path) {
        Ok(text) => parse(&text).map_err(|_| EmbeddedError::DamagedSecret { path }),
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let secret = Secret::generate();
            write(&folder, secret.expose())?;
            Ok(secret)
        }
        Err(cause) => Err(cannot("read", &path)(cause)),
    }
}

/// A new secret that succeeds the stored one, or that of a rotation which has not ended.
///
/// Both are on disk before the database knows of the new one.
pub fn begin_rotation(data: &Path) -> Result<Secret> {
    let stored = stored_secret(data)?;
    if stored.previous().is_some() {
        return Ok(stored);
    }
    let next = Secret::generate().succeeding(&stored);
    replace(data, &format!("{}\n{}", next.expose(), stored.expose()))?;
    Ok(next)
}

/// Keeps `secret` alone, once the database is on it. Earlier backups need the previous one, so that
/// goes to a file of its own.
pub fn end_rotation(data: &Path, secret: &Secret) -> Result<()> {
    if let Some(previous) = secret.previous() {
        let path = Folder::create(data)?.secret().with_extension("retired");
        let mut file = private_file(&path)?;
        writeln!(file, "{previous}")
            .and_then(|()| file.sync_all())
            .map_err(cannot("write", &path))?;
    }
    replace(data, secret.expose())
}

/// Whether `data` keeps the secret that `secret` succeeds.
pub fn keeps_previous(data: &Path, secret: &Secret) -> Result<bool> {
    let stored = fs::read_to_string(Folder::create(data)?.secret()).ok();
    let stored = stored.and_then(|text| parse(&text).ok());
    Ok(stored.is_some_and(|stored| secret.previous() == Some(stored.expose())))
}

fn parse(text: &str) -> Result<Secret, InputError> {
    let mut lines = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).lines();
    let secret: Secret = lines.next().unwrap_or_default().parse()?;
    Ok(match lines.next().filter(|previous| *previous != secret.expose()) {
        Some(previous) => secret.succeeding(&previous.parse()?),
        None => secret,
    })
}

/// A crash leaves the old file or the new one, whole.
fn replace(data: &Path, text: &str) -> Result<()> {
    let folder = Folder::create(data)?;
    let _turn = take_turn(&folder)?;
    write(&folder, text)
}

/// Keeps two processes that start together from each generating a secret.
fn take_turn(folder: &Folder) -> Result<File> {
    File::open(folder.path())
        .and_then(|file| file.lock().map(|()| file))
        .map_err(cannot("lock", folder.path()))
}

fn write(folder: &Folder, text: &str) -> Result<()> {
    let draft = folder.secret().with_extension("new");
    remove_if_present(&draft)?;
    let mut file = private_file(&draft)?;
    writeln!(file, "{text}").and_then(|()| file.sync_all()).map_err(cannot("write", &draft))?;
    folder.publish(&draft, &folder.secret())
}
