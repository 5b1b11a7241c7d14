//! The archive of what a hold covers.

use std::{fs, thread};

use annals_tests::*;

use super::{KINDS, furnish, release, rows, thread};

fn export(t: &Tenant, hold: &str) -> Reply {
    t.get(&format!("/v1/export?hold={hold}"))
}

fn lines(archive: &str, kind: &str) -> Vec<Value> {
    let lines = archive.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line["type"] == kind).collect()
}

#[test]
fn it_has_what_the_hold_covers_and_nothing_else() {
    for (kind, id) in KINDS {
        let t = tenant();
        let path = furnish(&t, "case/1");
        t.create("other", "opaque", json!(0));
        let hold = t.hold(kind, id);
        let plain = t.get(&if kind == "tenant" { "/v1/export".into() } else { path + "/export" });
        assert_eq!(export(&t, &hold).ok().text, plain.ok().text, "{kind}");
        let audited = rows(&t, "details::json->>'holdId'", "audit", "AND action = 'hold.export'");
        assert_eq!(audited, [hold]);
    }
}

#[test]
fn it_has_every_earlier_form_of_a_thread_and_nothing_else_shows_them() {
    let t = tenant();
    let comment = furnish(&t, "doc") + "/comments/t";
    let draft = |number| thread("bo", &format!("draft {number}"));
    t.put(&comment, draft(0)).ok();
    let hold = t.hold("document", "doc");
    for number in 1..=32 {
        t.put(&comment, draft(number)).ok();
    }
    // Neither of these destroys anything.
    t.put(&comment, draft(32)).ok();
    let stale = t.with_header("if-match", &format!("\"{}\"", "0".repeat(32)));
    stale.put(&comment, draft(33)).assert_problem(412, "version_mismatch");
    t.delete(&comment).ok();

    let archive = export(&t, &hold).ok().text;
    let kept = lines(&archive, "keptComment");
    let facts = |line: &Value| json!([line["id"], line["deleted"], line["thread"]]);
    let expected = (0..=32).map(|number| json!(["t", number == 32, draft(number)]));
    assert_eq!(Vec::from_iter(kept.iter().map(facts)), Vec::from_iter(expected));
    assert!(kept.iter().map(|line| line["keptAt"].as_str().unwrap()).is_sorted());

    assert!(t.list("/v1/docs/doc/comments").is_empty());
    assert!(!t.get("/v1/export").ok().text.contains("draft"));
    let elsewhere = tenant();
    elsewhere.post("/v1/import", archive).ok().assert_has(json!({"documents": 1, "entries": 3}));
    assert!(elsewhere.list("/v1/docs/doc/comments").is_empty());
}

#[test]
fn the_command_saves_kept_threads_byte_for_byte_and_they_verify_offline() {
    let t = tenant();
    let comment = furnish(&t, "doc") + "/comments/odd";
    let odd = r#"{"z":1e400,"createdAt":1,"text":"owed \ud800\u0000"}"#;
    t.put(&comment, odd).ok();
    let hold = t.hold("tenant", "");
    t.delete(&comment).ok();

    let file = scratch().join("case.jsonl");
    t.annals(&["export", "--hold", &hold, "-o"]).arg(&file).run().ok();
    let archive = fs::read_to_string(&file).unwrap();
    assert!(archive.contains(odd), "{archive}");
    let key = t.get("/v1/signing-key").ok().str("publicKey").to_owned();
    let verify = || annals(&["verify", "--public-key", &key]).arg(&file).run();
    verify().ok();
    fs::write(&file, archive.replace("owed", "owes")).unwrap();
    assert_eq!(verify().code, Some(1));
}

#[test]
fn it_needs_both_scopes_and_a_hold_in_force() {
    let t = tenant();
    let hold = t.hold("prefix", "nothing/");
    assert_eq!(lines(&export(&t.scoped(&["read", "admin"]), &hold).ok().text, "end").len(), 1);
    export(&t.scoped(&["read"]), &hold).assert_problem(403, "forbidden").assert_detail("`admin`");
    export(&t.scoped(&["admin"]), &hold).assert_problem(403, "forbidden").assert_detail("`read`");
    let refused = rows(&t, "refusal", "audit", "AND action = 'hold.export' AND refusal NOTNULL");
    assert_eq!(refused, ["forbidden"]);

    // An unset variable in a script must not export everything.
    export(&t, "").assert_problem(400, "invalid_request").assert_detail("hold");
    export(&tenant(), &hold).assert_problem(404, "not_found");
    export(&Node::memory_with(&[]).tenant(), &hold).assert_problem(501, "needs_postgres");
    release(&t, &hold);
    export(&t, &hold).assert_problem(404, "not_found");
}

#[test]
fn it_breaks_off_if_the_hold_is_released_meanwhile() {
    let db = Database::fresh();
    let t = db.node().tenant();
    furnish(&t, "doc");
    let hold = t.hold("document", "doc");
    thread::scope(|scope| {
        let gate = Gate::blind(&db, &["versions"]);
        let path = format!("/v1/export?hold={hold}");
        let reader = t.clone();
        let exporting = stall(scope, &db, move || reader.try_send("GET", &path, ""));
        release(&t, &hold);
        drop(gate);
        exporting.join().unwrap().expect_err("a response that breaks off");
    });
}
