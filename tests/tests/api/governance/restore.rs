//! Restoring a backup, and replaying the receipts on it.

use std::{fs, path::PathBuf};

use annals_tests::*;

const NEXT_SECRET: &str = "the-secret-that-a-rotation-moves-to";

fn erasures(db: &Database, args: &[&str]) -> Command {
    let command = annals(&[&["erasures"], args].concat());
    command.env("DATABASE_URL", db.url()).env("ANNALS_SECRET", SECRET)
}

fn export(db: &Database) -> String {
    erasures(db, &["export"]).run().ok().stdout
}

fn replay(db: &Database, receipts: &str) -> Ran {
    erasures(db, &["replay", "-"]).stdin(receipts).run()
}

fn erase(t: &Tenant, kind: &str, id: &str) -> Reply {
    t.post("/v1/erasures", json!({"kind": kind, "id": id})).ok()
}

fn by(user: &str, seq: u64, patch: Value) -> Value {
    json!({"seq": seq, "clientId": format!("{user}-tab"), "userId": user, "patches": [patch]})
}

fn authors(t: &Tenant, doc: &str) -> Value {
    t.entries(doc).iter().map(|entry| entry["userId"].clone()).collect()
}

/// All that a replay may change.
fn contents(db: &Database) -> Vec<String> {
    let tables = ["documents", "segments", "actors", "comments", "versions", "receipts", "audit"];
    let rows = |table| db.sql(&format!("SELECT t::text FROM annals.{table} t ORDER BY 1"));
    tables.into_iter().flat_map(rows).collect()
}

/// A backup with the documents `a` and `b`, and the tenant that has erased both since.
fn two_erasures() -> (PathBuf, Tenant, [Reply; 2]) {
    let t = Database::fresh().node().tenant();
    t.type_text("a", "one");
    t.type_text("b", "two");
    let backup = t.node().database().dump();
    let receipts = ["a", "b"].map(|id| erase(&t, "document", id));
    (backup, t, receipts)
}

#[test]
fn every_kind_of_erasure_is_gone_again_and_later_writes_are_untouched() {
    let live = Database::owned_by_role("NOSUPERUSER");
    let node = live.node();
    let (t, leaver) = (node.tenant(), node.tenant());
    let markers =
        ["first-essay", "a-draft-line", "user-zoe", "zoe@example.com", "leaver-text", "user-yan"];
    t.create("essay", "text", json!("first-essay"));
    t.create("draft", "text", json!("a-draft-line"));
    t.append("draft", [by("ann", 1, json!({"at": 0, "delete": 12, "insert": "final"}))]).ok();
    t.put("/v1/docs/draft/versions/early", json!({"seq": 0})).ok();
    t.create("shared", "text", json!(""));
    let letter = |user, seq| by(user, seq, json!({"at": 0, "insert": "x"}));
    t.append("shared", [letter("user-zoe", 1), letter("ann", 2)]).ok();
    let thread = |user| json!({"createdAt": 1, "text": "hi", "author": user});
    let zoe = json!({"id": "user-zoe", "email": "zoe@example.com"});
    t.put("/v1/docs/shared/comments/old", thread(zoe)).ok();
    t.put("/v1/docs/shared/comments/yan", thread(json!({"id": "user-yan"}))).ok();
    leaver.create("a", "text", json!("leaver-text"));
    let backup = live.dump();

    erase(&t, "document", "essay");
    erase(&t, "history", "draft");
    erase(&t, "user", "user-zoe");
    t.post("/v1/erasures", json!({"kind": "user", "id": "user-yan", "comments": "delete"})).ok();
    t.type_text("unsaved", "made and erased after the backup");
    erase(&t, "document", "unsaved");
    leaver.change(json!({"suspended": true})).ok();
    let farewell = node.operator().delete(&format!("/v1/tenants/{}", leaver.id())).ok();
    let file = scratch().join("receipts.jsonl.gz");
    erasures(&live, &["export", "-o"]).arg(&file).run().ok();

    let restored = Database::restored(&backup);
    restored.scan().assert_has(&markers);
    let again = t.via(&restored.node());
    again.append("draft", [by("ann", 2, json!({"at": 5, "insert": "!"}))]).ok();
    erasures(&restored, &["replay"]).arg(&file).run().ok();
    restored.scan().assert_lacks(&markers);

    again.get("/v1/docs/essay").assert_status(404).assert_has(json!({"erased": true}));
    assert_eq!([again.state("draft", 1), again.state("draft", 2)], ["final", "final!"]);
    assert_eq!(authors(&again, "shared"), json!([null, "ann"]));
    for path in ["/v1/erasures", "/v1/docs/shared/comments", "/v1/docs/draft/versions"] {
        assert_eq!(again.list(path), t.list(path), "{path}");
    }
    let operator = again.node().operator();
    assert_eq!(operator.delete(&format!("/v1/tenants/{}", leaver.id())).ok().text, farewell.text);
    assert_eq!(export(&restored), export(&live));
    again.get("/v1/audit/verify").assert_has(json!({"ok": true}));
    again.post("/v1/docs/shared/verify", "{}").assert_has(json!({"ok": true}));

    again.type_text("essay", "second");
    again.append("shared", [letter("user-zoe", 3)]).ok();
    again.put("/v1/docs/draft/versions/later", json!({"seq": 1})).ok();
    let late = json!({"createdAt": annals_store::world::now(), "userId": "user-zoe"});
    again.put("/v1/docs/shared/comments/new", late).ok();
    let before = contents(&restored);
    erasures(&restored, &["replay"]).arg(&file).run().ok();
    assert_eq!(contents(&restored), before);
    assert_eq!(authors(&again, "shared"), json!([null, "ann", "user-zoe"]));
}

#[test]
fn a_later_document_in_the_backup_survives_the_receipt_of_its_namesake() {
    let t = Database::fresh().node().tenant();
    t.type_text("essay", "first");
    erase(&t, "history", "essay");
    t.append("essay", [by("bo", 6, json!({"at": 0, "insert": "x"}))]).ok();
    erase(&t, "user", "bo");
    erase(&t, "document", "essay");
    t.type_text("essay", "second");
    t.append("essay", [by("bo", 7, json!({"at": 0, "insert": "x"}))]).ok();
    let live = t.node().database();
    let restored = Database::restored(&live.dump());
    let before = contents(&restored);
    replay(&restored, &export(live)).ok();
    assert_eq!(contents(&restored), before);
    assert_eq!(t.via(&restored.node()).state("essay", 3), "sec");
}

#[test]
fn a_history_that_was_erased_past_the_backups_head_goes_up_to_that_head() {
    let t = Database::fresh().node().tenant();
    t.create("a", "text", json!("a-draft-line"));
    t.append("a", [by("ann", 1, json!({"at": 0, "delete": 12, "insert": "x"}))]).ok();
    let restored = Database::restored(&t.node().database().dump());
    t.append("a", [insert(2, 0, "y"), insert(3, 0, "z")]).ok();
    let receipt = erase(&t, "history", "a");

    replay(&restored, &receipt.text).assert_failure(&["`a`"]);
    restored.scan().assert_lacks(&["a-draft-line"]);
    let again = t.via(&restored.node());
    again.append("a", [insert(2, 1, "!")]).ok();
    replay(&restored, &receipt.text).assert_failure(&["`a`"]);
    assert_eq!([again.state("a", 1), again.state("a", 2)], ["x", "x!"]);
}

#[test]
fn a_receipt_fails_until_what_was_deleted_after_the_backup_is_gone_again() {
    let t = Database::fresh().node().tenant();
    t.type_text("notes", "hunter2");
    t.create("blob", "opaque", json!(0));
    t.fill("blob", 1..=3);
    let restored = Database::restored(&t.node().database().dump());
    let clean_up = |t: &Tenant| {
        t.append("notes", [by("ann", 8, json!({"at": 0, "delete": 7}))]).ok();
        t.put("/v1/docs/blob/snapshots/3", json!({"snapshot": 3})).ok();
        [erase(t, "history", "notes"), erase(t, "history", "blob")]
    };
    let [notes, blob] = clean_up(&t);
    let receipts = export(t.node().database());

    let named = [notes.str("receiptId"), "`notes`", blob.str("receiptId"), "erase its history"];
    for _ in 0..2 {
        let ran = replay(&restored, &receipts).assert_failure(&named);
        assert!(ran.code == Some(1) && ran.stdout.contains("Erased again: 0"), "{ran:?}");
    }
    clean_up(&t.via(&restored.node()));
    replay(&restored, &receipts).ok();
}

#[test]
fn a_hold_blocks_its_receipts_alone_until_it_is_released() {
    let (backup, t, _) = two_erasures();
    let restored = Database::restored(&backup);
    let again = t.via(&restored.node());
    let hold = again.post("/v1/holds", json!({"kind": "document", "id": "a", "reason": "x"})).ok();
    let receipts = export(t.node().database());
    t.change(json!({"suspended": true})).ok();
    let farewell = t.node().operator().delete(&format!("/v1/tenants/{}", t.id())).ok();

    replay(&restored, &(receipts.clone() + &farewell.text)).assert_failure(&[
        "legal hold",
        farewell.str("receiptId"),
        "2 of 3",
    ]);
    assert_eq!(again.state("a", None), "one");
    again.get("/v1/docs/b").assert_status(404);
    let replays = restored
        .sql("SELECT refusal FROM annals.audit WHERE action = 'erasure.replay' ORDER BY refusal");
    assert_eq!(replays, ["legal_hold", "legal_hold", ""]);

    again.delete(&format!("/v1/holds/{}", hold.str("holdId"))).ok();
    replay(&restored, &receipts).ok();
    assert!(again.list("/v1/docs").is_empty());
    again.get("/v1/usage").assert_has(json!({"documents": 0, "storedBytes": 0}));
}

#[test]
fn a_file_with_a_fault_changes_nothing_and_any_layout_is_read() {
    let (backup, _live, [a, b]) = two_erasures();
    let restored = Database::restored(&backup);
    let before = contents(&restored);
    let mut redirected = a.json().clone();
    redirected["uid"] = b["uid"].clone();
    for (rest, cause) in [
        (redirected.to_string(), "other values than were signed"),
        (b.text[..80].to_owned(), "number 2 is cut short"),
        (json!({"kind": "document"}).to_string(), "not signed"),
    ] {
        replay(&restored, &format!("{}\n{rest}", a.text)).assert_failure(&[cause]);
    }
    erasures(&restored, &["replay", "missing.jsonl"]).run().assert_failure(&["missing.jsonl"]);
    assert_eq!(contents(&restored), before);

    let resaved = format!("\u{feff}{:#}\n\n{:#}\n", b.json(), a.json()).replace('\n', "\r\n");
    replay(&restored, &resaved).ok();
    assert!(restored.sql("SELECT 1 FROM annals.documents").is_empty());
    let array =
        json!([a.json(), b.json()]).to_string().replace(r#""entries":3"#, r#""entries":3.0"#);
    assert!(replay(&restored, &array).ok().stdout.contains("Already gone: 2"));
    for empty in ["", "\u{feff}\r\n", "[]"] {
        assert!(replay(&restored, empty).ok().stderr.contains("no receipt"));
    }
}

#[test]
fn receipts_replay_across_a_rotation_of_the_secret() {
    let (backup, t, [old, _]) = two_erasures();
    let rotate = |db: &Database| {
        let rotate = annals(&["secret", "rotate"]).env("DATABASE_URL", db.url());
        rotate.env("ANNALS_SECRET", NEXT_SECRET).env("ANNALS_SECRET_PREVIOUS", SECRET).run().ok();
    };
    let with_next = |db: &Database, receipt: &Reply| {
        erasures(db, &["replay", "-"]).env("ANNALS_SECRET", NEXT_SECRET).stdin(&receipt.text)
    };
    let documents = |db: &Database| db.sql("SELECT id FROM annals.documents");

    let rotated = Database::restored(&backup);
    rotate(&rotated);
    with_next(&rotated, &old).run().ok();
    assert_eq!(documents(&rotated), ["b"]);

    let node = rotated.node_with(&[("ANNALS_SECRET", NEXT_SECRET)]);
    let new = erase(&t.via(&node), "document", "b");
    let unrotated = Database::restored(&backup);
    replay(&unrotated, &new.text).assert_failure(&["ANNALS_SECRET_PREVIOUS"]);
    with_next(&unrotated, &new).env("ANNALS_SECRET_PREVIOUS", SECRET).run().ok();
    assert_eq!(documents(&unrotated), ["a"]);
}

#[test]
fn the_embedded_database_exports_whether_its_server_runs_or_not() {
    let data = scratch().join("data");
    let export = || annals(&["erasures", "export"]).env("ANNALS_DATA", &data).run();
    export().assert_failure(&["no database", "ANNALS_DATA"]);
    assert!(fs::metadata(&data).is_err());

    let node = Node::start(Node::command(&[]).env("ANNALS_DATA", &data));
    let t = node.tenant();
    t.type_text("a", "x");
    let receipt = erase(&t, "document", "a").text + "\n";
    assert_eq!(export().ok().stdout, receipt);
    node.stop().ok();
    assert_eq!(export().ok().stdout, receipt);
}
