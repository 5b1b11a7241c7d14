//! One document's pages.

mod agents;
mod browser;
mod changes;
mod drawing;
mod feed;
mod history;
mod proofs;
mod versions;

use annals_tests::*;

/// An entry is its author, its minute after noon on 1 May 2024, and its one patch.
fn import(t: &Tenant, id: &str, format: &str, snapshot: Value, entries: &[(&str, u32, Value)]) {
    let line = |(seq, (user, minute, patch)): (u32, &(&str, u32, Value))| {
        let at = 1_714_564_800_000 + u64::from(*minute) * 60_000;
        json!({"type": "entry", "seq": seq, "clientId": "c", "userId": user, "createdAt": at, "patches": [patch]})
    };
    let start = json!({"type": "document", "id": id, "format": format, "snapshot": snapshot});
    let lines = std::iter::once(start).chain((1..).zip(entries).map(line));
    t.post("/v1/import", String::from_iter(lines.map(|line| format!("{line}\n")))).ok();
}

/// Ann writes "Hello world", and two hours later Bo makes it "Hello there!".
fn essay(t: &Tenant) -> String {
    let entries = [
        ("ann", 0, json!({"at": 0, "insert": "Hello"})),
        ("ann", 5, json!({"at": 5, "insert": " world"})),
        ("bo", 120, json!({"at": 6, "delete": 5, "insert": "there"})),
        ("bo", 121, json!({"at": 11, "insert": "!"})),
    ];
    import(t, "essay", "text", json!(""), &entries);
    t.page("/docs/essay")
}

/// Nine edits by Ann, with snapshots at 0, 3 and 6.
fn notes(t: &Tenant) -> String {
    let tree = |text: &str| json!({"tag": "div", "children": [{"tag": "h1", "children": [{"text": text}]}]});
    t.create("notes", "opaque", tree("Blank"));
    t.fill("notes", 1..=9);
    for (seq, text) in [(3, "Draft"), (6, "Final")] {
        t.put(&format!("/v1/docs/notes/snapshots/{seq}"), json!({"snapshot": tree(text)}))
            .assert_status(204);
    }
    t.page("/docs/notes")
}

/// The text of the document on a page of history.
#[track_caller]
fn paper(page: &Reply) -> String {
    let (_, rest) = page.text.split_once(r#"id="paper""#).expect("a document");
    let (paper, _) = rest.split_once(r#"id="beside""#).expect("its end");
    paper.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect()
}

/// The versions that people are on record as having read, oldest first.
fn reads(t: &Tenant) -> Vec<u64> {
    let rows = t.list("/v1/audit?action=document.read");
    rows.iter().rev().map(|row| row["details"]["seq"].as_u64().unwrap()).collect()
}
