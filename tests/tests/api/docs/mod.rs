//! Every Rust example in the docs is code that a test compiles and runs.

mod counter;
mod fragments;

use std::{
    fs,
    path::{Path, PathBuf},
};

const TESTED: [&str; 3] =
    [include_str!("counter.rs"), include_str!("fragments.rs"), include_str!("../example.rs")];

/// Without what rustfmt may change.
fn tokens(code: &str) -> String {
    code.replace(|it: char| it.is_whitespace() || it == ',', "")
}

/// The Markdown files in `folder` and in the folders below it.
fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let mut pages = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            pages.extend(pages_in(&path));
        } else if path.extension().is_some_and(|it| it == "md") {
            pages.push(path);
        }
    }
    pages
}

#[test]
fn every_rust_example_is_tested_as_it_is_written() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let pages = pages_in(&root.join("docs"));
    assert!(pages.contains(&root.join("docs/reference/library.md")));
    let others = ["README.md", "clients/rust/src/lib.rs"].map(|page| root.join(page));
    let (tested, mut count) = (tokens(&TESTED.concat()), 0);
    for page in pages.into_iter().chain(others) {
        let text = fs::read_to_string(&page).unwrap().replace("//!", "");
        for block in text.split("```rust").skip(1) {
            let code = block.split_once('\n').unwrap().1.split_once("```").unwrap().0;
            assert!(tested.contains(&tokens(code)), "no test runs this, from {page:?}:\n{code}");
            count += 1;
        }
    }
    assert_ne!(count, 0);
}
