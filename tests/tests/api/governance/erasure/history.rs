//! Erasing a document's past.

use base64::{Engine, prelude::BASE64_STANDARD};

use super::*;

fn history(id: &str) -> Value {
    json!({"kind": "history", "id": id})
}

#[test]
fn the_present_stays_and_every_node_goes_on_from_it() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let other = t.via(&db.node());
    other.type_text("a", "abc");
    other.put("/v1/docs/a/versions/now", json!({"seq": 3})).ok();
    let uid = t.get("/v1/docs/a")["uid"].clone();
    erase(&t, history("a")).assert_has(json!({"uid": uid, "seq": 3}));

    let gone = other.get("/v1/docs/a/state?seq=2").assert_problem(410, "history_pruned");
    gone.assert_has(json!({"earliestSeq": 3}));
    assert!(other.list("/v1/docs/a/versions").is_empty());
    assert!(other.list("/v1/docs/a/authors").is_empty());
    assert_eq!(counts(&erase(&t, history("a"))), json!({"documents": 1}));

    other.append("a", [insert(4, 3, "d")]).ok();
    assert_eq!((t.state("a", None), writers(&t, "a")), (json!("abcd"), json!(["ann"])));
}

#[test]
fn an_opaque_history_goes_up_to_its_latest_snapshot() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    t.fill("a", 1..=9);
    assert_eq!(counts(&erase(&t, history("a"))), json!({"documents": 1, "kept": 9}));
    for seq in [3, 7] {
        t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": seq})).ok();
    }
    let receipt = erase(&t, history("a")).assert_has(json!({"seq": 7}));
    assert_eq!(counts(&receipt), json!({"documents": 1, "entries": 7, "snapshots": 2, "kept": 2}));
    let loaded = t.get("/v1/docs/a/history").assert_has(json!({"snapshot": 7}));
    assert_eq!(loaded.seqs(), [8, 9]);
}

#[test]
fn importing_an_older_archive_brings_nothing_back() {
    let t = tenant();
    t.type_text("a", "abc");
    t.put("/v1/docs/a/versions/v", json!({"seq": 1})).ok();
    let old = t.get("/v1/export?snapshots=all").ok().text;
    erase(&t, history("a"));
    let erased = archive(&t);
    t.post("/v1/import", old).assert_has(json!({"entries": 0, "skipped": 3}));
    assert_eq!(archive(&t), erased);
}

#[test]
fn text_that_was_deleted_from_a_yjs_document_is_gone() {
    // One client types `{word}!` into the text `t`, and deletes the word.
    let update = |word: &str, inserts: bool, deletes: bool| {
        let length = word.len() as u8;
        let item = [&[1, 1, 7, 0, 4, 1, 1, b't', length + 1], word.as_bytes(), b"!"].concat();
        let items = if inserts { &item[..] } else { &[0] };
        let deletions = if deletes { &[1, 7, 1, 0, length][..] } else { &[0] };
        json!(BASE64_STANDARD.encode([items, deletions].concat()))
    };
    let db = Database::fresh();
    let t = db.node().tenant();
    let words = ["in-the-log", "in-a-snapshot", "in-the-first-snapshot"];
    for (doc, word) in ["a", "b"].into_iter().zip(words) {
        t.create(doc, "yjs", json!(""));
        let (typed, deleted) = (update(word, true, false), update(word, false, true));
        t.append(doc, [entry(1, json!([typed])), entry(2, json!([deleted]))]).ok();
    }
    // An editor that collects no garbage keeps deleted text in its own snapshots.
    t.put("/v1/docs/b/snapshots/2", json!({"snapshot": update(words[1], true, true)})).ok();
    t.create("c", "yjs", update(words[2], true, true));
    db.scan().assert_has(&words);

    for doc in ["a", "b", "c"] {
        erase(&t, history(doc));
        assert_eq!(t.get(&format!("/v1/docs/{doc}/state"))["json"]["t"], "!");
    }
    db.scan().assert_lacks(&words);
}

#[test]
fn whoever_named_a_version_goes_with_it_and_an_earlier_export_then_changes_nothing() {
    let t = Database::fresh().node().tenant();
    write(&t, "a", "ann", "Hi");
    t.put("/v1/docs/a/versions/v", json!({"seq": 1, "userId": "user-zed"})).ok();
    let export = t.get("/v1/export").ok().text;
    erase(&t, json!({"kind": "history", "id": "a"}));
    t.post("/v1/import", export).assert_has(json!({"documents": 0, "skippedDocuments": 1}));
    t.node().database().scan().assert_lacks(&["user-zed"]);
}
