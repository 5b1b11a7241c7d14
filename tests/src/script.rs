//! Running TypeScript: the editors' own npm packages, and Chromium.

use std::{
    fs::{self, File},
    path::Path,
    process::Command,
    sync::{Mutex, PoisonError},
};

use crate::{Value, scratch};

/// Runs the TypeScript file `script` of tests/editors on `input`, and gives its answer.
#[track_caller]
pub fn editor_script(script: &str, input: &Value) -> Value {
    run("editors", script, input)
}

/// As [`editor_script`], in tests/browser.
#[track_caller]
pub fn browser_script(script: &str, input: &Value) -> Value {
    // Each Chromium keeps several cores busy.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    run("browser", script, input)
}

#[track_caller]
fn run(folder: &str, script: &str, input: &Value) -> Value {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    assert!(folder.join("node_modules").exists(), "run `scripts/setup test` to install packages");
    let stdin = scratch().join("stdin");
    fs::write(&stdin, input.to_string()).expect("a scratch file");
    let ran = Command::new("node")
        .args(["--import", "tsx", script])
        .current_dir(folder)
        .stdin(File::open(stdin).expect("a scratch file"))
        .output()
        .expect("Node.js on PATH");
    assert!(ran.status.success(), "{script}: {}", String::from_utf8_lossy(&ran.stderr));
    serde_json::from_slice(&ran.stdout).expect("JSON on stdout")
}
