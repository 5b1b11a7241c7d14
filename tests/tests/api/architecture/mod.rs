//! Tests that read the source, and keep its structure.

mod layers;
mod sql;

use std::{
    fs,
    path::{Path, PathBuf},
};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Each Rust file below `folder`, by its path from there.
fn sources(folder: &str) -> Vec<(String, String)> {
    let top = root().join(folder);
    let (mut pending, mut found): (Vec<PathBuf>, Vec<_>) = (vec![top.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "rs") {
            let name = path.strip_prefix(&top).unwrap().to_str().unwrap().to_owned();
            found.push((name, fs::read_to_string(path).unwrap()));
        }
    }
    assert!(!found.is_empty(), "{folder} has no sources");
    found.sort();
    found
}
