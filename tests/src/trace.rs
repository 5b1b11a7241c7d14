//! Real editing histories, kept outside the repository in `../shared`.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

use flate2::read::GzDecoder;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::{Reply, Value};

/// A file under `../shared`. Where it is absent the test says that it is skipped, or fails in CI.
pub fn shared_file(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared").join(name);
    if path.exists() {
        return Some(path);
    }
    assert!(env::var_os("CI").is_none(), "../shared/{name} is missing, and CI skips nothing");
    // `eprintln!` is captured, and would stay hidden when the test passes.
    let note = format!("skipped: ../shared/{name} is absent\n");
    io::stderr().write_all(note.as_bytes()).expect("stderr is open");
    None
}

/// In hex.
pub fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// An archive of one document, whose id is the trace's name, and what it must replay to.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    #[serde(skip)]
    pub path: PathBuf,
    #[serde(rename = "entries")]
    pub head: u64,
    /// The hash of the text at some seqs.
    pub sha256: BTreeMap<u64, String>,
    /// How much of the final text each author wrote.
    pub characters_by_author: BTreeMap<String, u64>,
}

impl Trace {
    /// `None` means that the test is skipped, as with [`shared_file`].
    pub fn named(name: &str) -> Option<Self> {
        let path = shared_file(&format!("traces/{name}.jsonl.gz"))?;
        let expected = fs::read(shared_file("traces/expected.json")?).expect("expected.json");
        let expected: Value = serde_json::from_slice(&expected).expect("JSON");
        let trace = Self::deserialize(&expected[name.trim_end_matches("-yjs")]);
        Some(Self { path, ..trace.expect("the trace is in expected.json") })
    }

    /// Its entries, ready to append.
    pub fn entries(&self) -> impl Iterator<Item = Value> {
        let lines = BufReader::new(GzDecoder::new(File::open(&self.path).expect("the trace")));
        lines.lines().filter_map(|line| {
            let mut line: Value = serde_json::from_str(&line.expect("a line")).expect("JSON");
            (line.as_object_mut()?.remove("type")? == "entry").then_some(line)
        })
    }

    /// Checks a blame of the head: its text, and how much of it each author wrote.
    #[track_caller]
    pub fn assert_blame(&self, blame: &Reply) {
        let (mut text, mut characters) = (String::new(), BTreeMap::new());
        for span in blame.array("spans") {
            // The traces credit whoever put a character where it is.
            let placed = span.get("placed").unwrap_or(span);
            let [written, user] =
                [&span["text"], &placed["userId"]].map(|it| it.as_str().expect("text"));
            text.push_str(written);
            *characters.entry(user.to_owned()).or_default() += written.chars().count() as u64;
        }
        assert_eq!(sha256(&text), self.sha256[&self.head], "the text of the spans");
        assert_eq!(characters, self.characters_by_author);
    }

    /// Checks the text that `text_at` gives at every seq with a known hash.
    #[track_caller]
    pub fn assert_texts(&self, text_at: impl Fn(u64) -> String) {
        for (&seq, hash) in &self.sha256 {
            assert_eq!(&sha256(&text_at(seq)), hash, "the text at seq {seq}");
        }
    }
}
