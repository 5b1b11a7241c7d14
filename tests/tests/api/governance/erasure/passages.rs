//! A redaction is an erasure like the others.

use std::thread;

use super::*;

const SECRET_TEXT: &str = "hunter-two";

fn passage(id: &str) -> Value {
    json!({"kind": "passage", "id": id, "text": SECRET_TEXT})
}

/// `a` has the secret in versions 2 and 3, in a named version and in a thread.
fn scene_for(t: Tenant) -> Tenant {
    write(&t, "a", "ann", " is it");
    write(&t, "a", "bob", "Hunter-Two");
    write(&t, "a", "ann", "so ");
    t.put("/v1/docs/a/versions/sent", json!({"seq": 3})).ok();
    t.append("a", [entry(4, json!([{"at": 3, "delete": 10}]))]).ok();
    discuss(&t, "a", json!([anonymous(1, "not hunter-two!")]));
    t
}

fn scene() -> Tenant {
    scene_for(Database::fresh().node().tenant())
}

fn texts(t: &Tenant) -> Vec<Value> {
    Vec::from_iter((1..=t.head("a")).map(|seq| t.state("a", seq)))
}

const REDACTED: [&str; 4] = [" is it", "██████████ is it", "so ██████████ is it", "so  is it"];

#[test]
fn the_dry_run_shows_each_place_and_the_receipt_hides_the_text() {
    let t = scene();
    let dry = t.post(
        "/v1/erasures",
        json!({"kind": "passage", "id": "a", "text": SECRET_TEXT, "dryRun": true}),
    );
    let dry = dry.assert_has(json!({"editsPresent": false}));
    let shown = dry
        .array("places")
        .iter()
        .map(|it| ["kind", "before", "text", "after"].map(|field| it[field].as_str().unwrap()));
    let expected = [
        ["text", "", "Hunter-Two", " is it"],
        ["version", "so ", "Hunter-Two", " is it"],
        ["thread", "not ", SECRET_TEXT, "!"],
    ];
    assert_eq!(Vec::from_iter(shown), expected);

    let mut request = passage("a");
    request["reason"] = json!("case 7: HUNTER-TWO leaked");
    let receipt =
        erase(&t, request).assert_has(json!({"seq": 4, "reason": "case 7: ██████████ leaked"}));
    assert_eq!(
        counts(&receipt),
        json!({"documents": 1, "entries": 1, "versions": 1, "comments": 1})
    );
    assert_eq!([&receipt["redaction"]["firstSeq"], &receipt["redaction"]["lastSeq"]], [2, 2]);
    assert_eq!(texts(&t), REDACTED);
    assert_eq!(writers(&t, "a"), json!(["ann", "bob", "ann", "ann"]));
    assert_eq!(t.get("/v1/docs/a/versions/sent")["state"], REDACTED[2]);
    assert_eq!(messages_in(&t, "a"), json!([anonymous(1, "not ██████████!")]));
    assert_eq!(t.list("/v1/audit?action=passage.erase").len(), 1);
    t.node().database().scan().assert_lacks(&["unter-", "UNTER-"]);
    t.post("/v1/erasures", passage("a")).assert_status(404).assert_detail("earlier receipt");
}

#[test]
fn the_export_of_a_redacted_document_imports() {
    let (t, other) = (scene_for(tenant()), tenant());
    erase(&t, passage("a"));
    let export = t.get("/v1/export").ok().text;
    assert!(export.contains(r#"{"type":"redaction""#));
    other.post("/v1/import", &export).assert_has(json!({"documents": 1}));
    assert_eq!(texts(&other), REDACTED);
    t.post("/v1/import", &export).assert_has(json!({"skippedDocuments": 1}));
}

#[test]
fn it_needs_the_scope_and_a_text_and_no_hold() {
    let t = scene_for(tenant());
    let before = archive(&t);
    t.scoped(&["read", "write"]).post("/v1/erasures", passage("a")).assert_status(403);
    for request in [
        json!({"kind": "passage", "id": "a"}),
        json!({"kind": "passage", "id": "a", "text": " "}),
        json!({"kind": "history", "id": "a", "text": SECRET_TEXT}),
    ] {
        t.post("/v1/erasures", request)
            .assert_problem(400, "invalid_request")
            .assert_detail("text");
    }
    t.post("/v1/erasures", passage("b")).assert_problem(404, "doc_not_found");
    for (kind, id) in [("document", "a"), ("user", "bob"), ("tenant", "")] {
        let release = hold(&t, kind, id);
        assert_eq!(t.post("/v1/erasures", passage("a"))["code"], "legal_hold");
        release();
    }
    assert_eq!(t.list("/v1/audit?action=passage.erase&refused=true").len(), 3);
    assert_eq!(archive(&t), before);
}

#[test]
fn another_node_forgets_what_it_had_cached() {
    let t = scene();
    let other = t.via(&t.node().database().node());
    other.append("a", [insert(5, 0, "hunter-two ")]).ok();
    let read = || {
        ["state", "state?seq=3", "blame?seq=2", "history"]
            .map(|it| other.get(&format!("/v1/docs/a/{it}")).text)
            .concat()
    };
    assert!(read().contains("unter"));
    erase(&t, passage("a")).assert_has(json!({"seq": 6}));
    assert!(!read().contains("unter"), "{}", read());
    other.append("a", [insert(7, 0, "!")]).ok();
    assert_eq!(t.state("a", None), "! so  is it");
    other.post("/v1/docs/a/verify", "").assert_has(json!({"ok": true}));
}

#[test]
fn a_crash_leaves_all_as_it_was_and_the_same_request_finishes_it() {
    let t = scene();
    let (before, db) = (archive(&t), t.node().database());
    // The receipt is written last.
    let gate = Gate::close(db, &["receipts"]);
    thread::scope(|scope| {
        let request =
            stall(scope, db, || t.try_send("POST", "/v1/erasures", passage("a")).is_err());
        t.node().kill();
        assert!(request.join().unwrap());
    });
    drop(gate);
    t.node().restart();
    assert_eq!((archive(&t), t.list("/v1/erasures").len()), (before, 0));
    t.post("/v1/erasures", passage("a")).ok();
    assert_eq!(texts(&t), REDACTED);
}

#[test]
fn a_receipt_redacts_a_restored_backup_without_the_text() {
    let t = scene();
    let (live, backup) = (t.node().database(), t.node().database().dump());
    t.post("/v1/erasures", passage("a")).ok();
    let erasures = |db: &Database, args: &[&str]| {
        annals(&[&["erasures"], args].concat())
            .env("DATABASE_URL", db.url())
            .env("ANNALS_SECRET", SECRET)
    };
    let receipts = erasures(live, &["export"]).run().ok().stdout;
    let restored = Database::restored(&backup);
    restored.scan().assert_has(&["Hunter-Two"]);
    let again = t.via(&restored.node());
    for _ in 0..2 {
        erasures(&restored, &["replay", "-"]).stdin(&receipts).run().ok();
        assert_eq!(texts(&again), REDACTED);
        assert_eq!(again.list("/v1/erasures").len(), 2);
    }
    restored.scan().assert_lacks(&["unter-"]);
    again.post("/v1/docs/a/verify", "").assert_has(json!({"ok": true}));
}

#[test]
fn what_retention_has_left_is_redacted_too() {
    let t = scene();
    write(&t, "a", "bob", "hunter-two ");
    erase(&t, json!({"kind": "history", "id": "a"}));
    write(&t, "a", "ann", "and ");
    erase(&t, passage("a"));
    assert_eq!(
        [5, 6, 7].map(|seq| t.state("a", seq)),
        ["██████████ so  is it", "and ██████████ so  is it", "and  so  is it"]
    );
    t.node().database().scan().assert_lacks(&["unter-"]);
    t.post("/v1/docs/a/verify", "").assert_has(json!({"ok": true}));
}

#[test]
fn opaque_loses_whole_occurrences_and_the_dry_run_says_what_stays() {
    let t = Database::fresh().node().tenant();
    t.create("a", "opaque", json!({"html": "<p>hunter-two</p>"}));
    t.append("a", [entry(1, json!([{"put": "a hunter-two"}])), entry(2, json!(["h", "u"]))]).ok();
    t.put("/v1/docs/a/snapshots/2", json!({"snapshot": ["hunter-two", 7]})).ok();
    let dry = t
        .post(
            "/v1/erasures",
            json!({"kind": "passage", "id": "a", "text": SECRET_TEXT, "dryRun": true}),
        )
        .ok();
    assert!(dry.str("unreachable").contains("typed one at a time"));
    assert_eq!(
        counts(&erase(&t, passage("a"))),
        json!({"documents": 1, "entries": 1, "snapshots": 2})
    );
    let patches = Value::from_iter(t.entries("a").iter().map(|it| it["patches"].clone()));
    assert_eq!(patches, json!([[{"put": "a ██████████"}], ["h", "u"]]));
    assert_eq!(t.get("/v1/docs/a")["snapshot"], json!(["██████████", 7]));
    t.node().database().scan().assert_lacks(&["unter-"]);
    t.post("/v1/docs/a/verify", "").assert_has(json!({"ok": true}));
}

#[test]
fn an_entrys_meta_and_a_key_are_redacted_but_not_what_replay_needs() {
    let t = Database::fresh().node().tenant();
    t.create("a", "text", json!(""));
    let mut noted = insert(1, 0, "x");
    noted["meta"] = json!({"prompt": "use hunter-two"});
    t.append("a", [noted]).ok();
    erase(&t, passage("a"));
    assert_eq!(t.entries("a")[0]["meta"], json!({"prompt": "use ██████████"}));

    t.create("b", "json-patch", json!({"hunter-two": [1], "note": "hunter-two", "pin": "0"}));
    t.append("b", [entry(1, json!([{"op": "replace", "path": "/hunter-two/0", "value": 2}]))]).ok();
    let (before, request) = (archive(&t), json!({"kind": "passage", "id": "b", "text": "0"}));
    t.post("/v1/erasures", request)
        .assert_problem(400, "invalid_request")
        .assert_detail("nothing was changed");
    assert_eq!(archive(&t), before);
    erase(&t, passage("b"));
    assert_eq!(t.state("b", 1), json!({"██████████": [2], "note": "██████████", "pin": "0"}));
    assert!(!t.state("b", None).to_string().contains("unter"));
    t.post("/v1/docs/b/verify", "").assert_has(json!({"ok": true}));
}
