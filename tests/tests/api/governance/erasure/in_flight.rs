//! Writes that are under way when an erasure is made, and dry runs beside writes.

use std::thread;

use super::*;
use crate::overload::Socket;

const ANN: &str = "user-ann";

/// A tenant in a database of its own, where ann has written in `known`.
fn scene() -> Tenant {
    let t = Database::fresh().node().tenant();
    write(&t, "known", ANN, "x");
    t
}

fn lines(lines: impl IntoIterator<Item = Value>) -> String {
    lines.into_iter().map(|line| format!("{line}\n")).collect()
}

fn document(id: &str) -> Value {
    json!({"type": "document", "id": id, "format": "opaque", "snapshot": 0})
}

/// It bears no time, so the import dates it when it reads it.
fn entry_line(seq: u64, user: &str) -> Value {
    json!({"type": "entry", "seq": seq, "clientId": format!("{user}-tab"), "userId": user, "patches": [seq]})
}

fn thread_line(id: &str) -> Value {
    let messages = [message(ANN, "2999-01-01T00:00:00Z", "hi"), message("bob", 2, "reply")];
    json!({"type": "comment", "id": id, "thread": {"createdAt": 1, "messages": messages}})
}

/// Sends `first`, waits until some of it is written, calls `meanwhile`, and sends `rest`.
fn import_in_two(t: &Tenant, query: &str, first: &str, meanwhile: impl FnOnce(), rest: &str) {
    let upload = Socket::uploading(t, &format!("POST /v1/import{query}"), first.len() + rest.len());
    upload.send(first);
    let writing = "SELECT FROM pg_locks JOIN pg_class ON oid = relation
                   WHERE relname LIKE 'segments%' AND mode = 'RowExclusiveLock' AND database =
                       (SELECT oid FROM pg_database WHERE datname = current_database())";
    wait_until("the import writes", || !t.node().database().sql_on_each_server(writing).is_empty());
    meanwhile();
    upload.send(rest);
    assert_eq!(upload.status(), 200);
}

#[test]
fn an_import_loses_a_user_who_is_erased_during_it() {
    let t = scene();
    let entries = (1..=20_000).map(|seq| entry_line(seq, if seq == 7 { "bob" } else { ANN }));
    let first = lines([document("long"), thread_line("early")].into_iter().chain(entries));
    let rest = [entry_line(20_001, ANN), thread_line("late"), document("next"), entry_line(1, ANN)];
    import_in_two(&t, "", &first, || drop(erase(&t, user(ANN))), &lines(rest));

    t.node().database().scan().assert_lacks(&[ANN]).assert_has(&["bob-tab", "bob-email"]);
    assert_eq!([t.head("long"), t.head("next")], [20_001, 1]);
    assert_eq!(t.list("/v1/docs/long/comments").len(), 2);
    t.post("/v1/docs/long/verify", "{}").assert_has(json!({"ok": true}));
    write(&t, "known", ANN, "y");
    assert_eq!(writers(&t, "known"), json!([null, ANN]));
}

#[test]
fn an_import_skips_a_document_that_is_erased_during_it() {
    let t = scene();
    let first =
        lines([document("long")].into_iter().chain((1..=20_000).map(|n| entry_line(n, ANN))));
    let rest = lines([document("known"), entry_line(1, ANN)]);
    import_in_two(&t, "?recreate=true", &first, || drop(t.delete("/v1/docs/known").ok()), &rest);
    assert_eq!(t.head("long"), 20_000);
    t.get("/v1/docs/known").assert_status(404).assert_has(json!({"erased": true}));
}

#[test]
fn appends_and_threads_that_wait_during_an_erasure_lose_the_user() {
    let t = scene();
    let db = t.node().database();
    let by = |user: &str, seq: u64, text: &str| {
        let patches = json!([{"at": 0, "insert": text}]);
        json!({"seq": seq, "clientId": format!("{user}-tab"), "userId": user, "patches": patches})
    };
    for doc in ["small", "large", "discussed"] {
        t.create(doc, "text", json!(""));
    }
    let small = [by(ANN, 1, "x"), by("bob", 2, "y")];
    let gate = t.lock_documents("id <> 'known'");
    thread::scope(|scope| {
        stall(scope, db, || t.append("small", small.clone()).ok());
        stall(scope, db, || t.append("large", [by(ANN, 1, &"x".repeat(5000))]).ok());
        stall(scope, db, || {
            discuss(&t, "discussed", json!([message(ANN, "2999-01-01T00:00:00Z", "hi")]))
        });
        t.post("/v1/erasures", user(ANN)).ok();
        drop(gate);
    });

    db.scan().assert_lacks(&[ANN]);
    assert_eq!(writers(&t, "small"), json!([null, "bob"]));
    t.append("small", small).assert_has(json!({"headSeq": 2}));
    t.append("small", [by(ANN, 3, "z")]).ok();
    assert_eq!(writers(&t, "small"), json!([null, "bob", ANN]));
    assert_eq!(t.state("small", None), "zyx");
    t.post("/v1/docs/small/verify", "{}").assert_has(json!({"ok": true}));
}

#[test]
fn a_dry_run_writes_nothing_and_locks_nothing() {
    let t = scene();
    discuss(&t, "known", json!([message(ANN, 1, "hi")]));
    let _gate = Gate::after(
        t.node().database(),
        "LOCK annals.documents, annals.actors, annals.comments, annals.commenters IN EXCLUSIVE MODE",
    );
    let preview = t.post("/v1/erasures", json!({"kind": "user", "id": ANN, "dryRun": true})).ok();
    assert_eq!(
        counts(&preview),
        json!({"documents": 1, "entries": 1, "comments": 1, "messages": 1})
    );
    for kind in ["document", "history"] {
        t.post("/v1/erasures", json!({"kind": kind, "id": "known", "dryRun": true})).ok();
    }
}
