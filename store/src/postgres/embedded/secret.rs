//! The generated secret. It is kept beside the database, so that no dump of the database holds it.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Write},
    path::Path,
};

use super::{
    Result,
    error::cannot,
    folder::{Folder, private_file, remove_if_present},
};

/// The secret kept in `data`, generated on first use.
pub fn stored_secret(data: &Path) -> Result<String> {
    let folder = Folder::create(data)?;
    let _turn = take_turn(&folder)?;
    let path = folder.secret();
    match fs::read_to_string(&path) {
        Ok(text) => Ok(text.trim_end_matches(['\r', '\n']).to_owned()),
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            let mut bytes = [0; 32];
            getrandom::fill(&mut bytes)
                .map_err(|cause| cannot("generate", &path)(io::Error::other(cause)))?;
            let secret = hex::encode(bytes);
            write(&folder, &secret)?;
            Ok(secret)
        }
        Err(cause) => Err(cannot("read", &path)(cause)),
    }
}

/// Replaces the secret kept in `data`. A crash leaves the old one or the new one, whole.
pub fn replace_stored_secret(data: &Path, secret: &str) -> Result<()> {
    let folder = Folder::create(data)?;
    let _turn = take_turn(&folder)?;
    write(&folder, secret)
}

/// Keeps two processes that start together from each generating a secret.
fn take_turn(folder: &Folder) -> Result<File> {
    File::open(folder.path())
        .and_then(|file| file.lock().map(|()| file))
        .map_err(cannot("lock", folder.path()))
}

fn write(folder: &Folder, secret: &str) -> Result<()> {
    let draft = folder.secret().with_extension("new");
    remove_if_present(&draft)?;
    let mut file = private_file(&draft)?;
    writeln!(file, "{secret}").and_then(|()| file.sync_all()).map_err(cannot("write", &draft))?;
    folder.publish(&draft, &folder.secret())
}
