//! Keeps PostgreSQL's log from filling the disk.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Read, Seek, SeekFrom},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

const MAX_BYTES: u64 = 4 << 20;

/// Moves the end of a full log to `postgres.log.1`, and empties it.
///
/// It stays the same file, since every process of PostgreSQL has it open for appending.
pub(super) fn rotate(log: &Path) {
    let Some(size) = fs::metadata(log).ok().map(|it| it.len()).filter(|&size| size > MAX_BYTES)
    else {
        return;
    };
    // A full disk fails the copy, and is all the more reason to empty the log.
    let kept = keep_end(log, size);
    if let Err(error) = OpenOptions::new().write(true).truncate(true).open(log).and(kept) {
        tracing::debug!(%error, "the embedded PostgreSQL's log was not rotated");
    }
}

fn keep_end(log: &Path, size: u64) -> io::Result<u64> {
    let mut full = File::open(log)?;
    full.seek(SeekFrom::Start(size - MAX_BYTES))?;
    let mut options = OpenOptions::new();
    options.create(true).write(true).truncate(true).mode(0o600);
    io::copy(&mut full.take(2 * MAX_BYTES), &mut options.open(log.with_extension("log.1"))?)
}
