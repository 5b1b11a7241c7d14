//! Old copies do not bring an erased name back.

use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

const FUTURE: &str = "2999-01-01T00:00:00Z";
const LATER: &str = "2998-01-01T00:00:00Z";

/// Messages by ann with an old time, none, and one from a clock that ran ahead.
fn thread_in_an_open_editor(t: &Tenant) -> Vec<Value> {
    t.create("a", "text", json!(""));
    let times = [json!(1), Value::Null, json!(FUTURE)];
    let messages = Vec::from(times.map(|time| message("ann", time, "old")));
    discuss(t, "a", json!(messages));
    messages
}

#[test]
fn a_stale_thread_is_saved_without_the_name_and_a_new_message_with_it() {
    let t = tenant();
    let stale = thread_in_an_open_editor(&t);
    erase(&t, user("ann"));
    let erased = vec![anonymous(1, "old"), anonymous(Value::Null, "old"), anonymous(FUTURE, "old")];
    assert_eq!(messages_in(&t, "a"), json!(erased));

    let new = vec![message("bob", 2, "reply"), message("ann", LATER, "I am back")];
    let (sent, expected) = (json!([stale, new.clone()].concat()), json!([erased, new].concat()));
    assert_eq!(discuss(&t, "a", sent.clone()), expected);
    assert_eq!(discuss(&t, "a", sent.clone()), expected, "over a thread that names her again");
    t.delete("/v1/docs/a/comments/c").ok();
    let _release = hold(&t, "document", "a");
    assert_eq!(discuss(&t, "a", sent), expected, "under a later hold");
}

#[test]
fn deleted_messages_stay_deleted() {
    let t = tenant();
    let stale = thread_in_an_open_editor(&t);
    erase(&t, json!({"kind": "user", "id": "ann", "comments": "delete"}));
    discuss(&t, "a", json!(stale));
    assert!(t.list("/v1/docs/a/comments").is_empty());
    let reply = vec![message("bob", 2, "reply")];
    assert_eq!(discuss(&t, "a", json!([stale, reply.clone()].concat())), json!(reply));
}

#[test]
fn an_old_archive_is_imported_without_the_name() {
    let t = tenant();
    write(&t, "a", "ann", "x");
    write(&t, "a", "bob", "y");
    discuss(&t, "a", json!([message("ann", 1, "hi")]));
    let old = t.get("/v1/export?snapshots=all").ok().text;
    erase(&t, user("ann"));
    t.post("/v1/import", &old).assert_has(json!({"entries": 0, "skipped": 2}));
    t.delete("/v1/docs/a").ok();
    t.post("/v1/import?recreate=true", &old).assert_has(json!({"entries": 2}));
    assert_eq!(writers(&t, "a"), json!([null, "bob"]));
    assert_eq!(messages_in(&t, "a"), json!([anonymous(1, "hi")]));
    assert!(!t.get("/v1/docs/a/entries").text.contains("ann"));
}

#[test]
fn editors_that_keep_saving_during_the_erasure_leave_no_name() {
    let t = tenant();
    let docs = ["a", "b", "c"];
    let stale = json!([message("ann", 1, "old"), message("bob", 2, "reply")]);
    for doc in docs {
        write(&t, doc, "ann", "x");
        discuss(&t, doc, stale.clone());
    }
    let is_erased = AtomicBool::new(false);
    race(docs.len() + 1, |n| match docs.get(n) {
        Some(doc) => {
            while !is_erased.load(Ordering::Relaxed) {
                write(&t, doc, "bob", "y");
                discuss(&t, doc, stale.clone());
            }
        }
        None => {
            let receipt = t.post("/v1/erasures", user("ann"));
            is_erased.store(true, Ordering::Relaxed);
            let expected = json!({"documents": 3, "entries": 3, "comments": 3, "messages": 3});
            assert_eq!(counts(&receipt.ok()), expected);
        }
    });
    for doc in docs {
        assert_eq!(messages_in(&t, doc), json!([anonymous(1, "old"), stale[1]]));
        let writers = writers(&t, doc);
        let (first, rest) = writers.as_array().unwrap().split_first().unwrap();
        assert!(first.is_null() && rest.iter().all(|writer| writer == "bob"), "{writers}");
    }
}

#[test]
fn an_import_brings_no_name_back_by_dates_in_the_future() {
    let t = Database::fresh().node().tenant();
    let archive = r#"{"type":"document","id":"a","snapshot":0}
{"type":"entry","seq":1,"clientId":"c","userId":"user-zed","createdAt":"2990-01-01T00:00:00Z","patches":[]}
{"type":"version","name":"v","seq":0,"userId":"user-zed","createdAt":"2991-01-01T00:00:00Z","state":0}"#;
    t.post("/v1/import", archive).ok();
    erase(&t, user("user-zed"));
    t.post("/v1/import", archive.replace(r#""a""#, r#""b""#)).assert_has(json!({"entries": 1}));
    t.node().database().scan().assert_lacks(&["user-zed"]);
}
