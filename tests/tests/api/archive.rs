//! Import and export over HTTP, on memory and on PostgreSQL.

use std::io::Write;

use annals_tests::{Database, Tenant, content, each_storage, insert, json, sha256, tenant};
use flate2::{Compression, write::GzEncoder};

/// A `text` document of `entries` keystrokes, with entry `n` on line `n + 1`.
fn typed(id: &str, entries: u64) -> String {
    let document = json!({"type": "document", "id": id, "format": "text", "snapshot": ""});
    let entries = (1..=entries).map(|seq| {
        let mut entry = insert(seq, seq - 1, "x");
        (entry["type"], entry["createdAt"]) = (json!("entry"), json!(seq));
        entry
    });
    std::iter::once(document).chain(entries).map(|line| format!("{line}\n")).collect()
}

fn snapshot(seq: usize) -> String {
    format!("{}\n", json!({"type": "snapshot", "seq": seq, "snapshot": "x".repeat(seq)}))
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn export(t: &Tenant) -> String {
    t.get("/v1/export").ok().text
}

#[test]
fn an_export_imports_as_the_same_documents() {
    for t in each_storage() {
        t.type_text("a/b", &"A😀B".repeat(220));
        t.post("/v1/docs/a%2Fb/prune", json!({"keepSnapshots": 2})).ok();
        t.create("opaque", "opaque", json!(null));
        t.fill("opaque", 1..=5);
        t.put("/v1/docs/opaque/snapshots/3", r#"{"snapshot":{"z":1e400,"a":"\ud800"}}"#).ok();
        t.put("/v1/docs/opaque/comments/t", json!({"createdAt": 1, "text": "Hi"})).ok();

        let exported = export(&t);
        let (body, end) = exported.split_at(exported.trim_end().rfind('\n').unwrap() + 1);
        assert!(end.starts_with(&format!(r#"{{"type":"end","sha256":"{}""#, sha256(body))));
        for copy in each_storage() {
            let imported = copy.post("/v1/import", &exported).ok();
            imported.assert_has(json!({"documents": 2, "entries": 265, "skipped": 0}));
            assert!(content(&export(&copy)) == content(&exported));
            assert_eq!(copy.state("a/b", None), "A😀B".repeat(220));
        }
        let again = t.post("/v1/import?recreate=true", &exported).ok();
        again.assert_has(json!({"documents": 0, "skipped": 265, "skippedDocuments": 2}));

        let one = t.get("/v1/docs/opaque/export").ok();
        assert_eq!(one.header("content-type"), "application/x-ndjson");
        assert!(one.text.contains(r#"{"z":1e400,"a":"\ud800"}"#) && !one.text.contains("a/b"));
        t.get("/v1/docs/other/export").assert_problem(404, "doc_not_found");
    }
}

#[test]
fn importing_again_appends_the_rest_and_refuses_another_history() {
    for t in each_storage() {
        t.post("/v1/import", typed("a", 450) + &snapshot(401) + &snapshot(7)).ok();
        let longer = typed("a", 5000) + &snapshot(4999) + &snapshot(451);
        let other = t.post("/v1/import", longer.replace("ann", "bob"));
        other.assert_problem(409, "already_exists").assert_has(json!({"line": 2}));
        let extended = t.post("/v1/import", longer).ok();
        extended.assert_has(json!({"documents": 1, "entries": 4550, "skipped": 450}));
        for (from, base) in [(8, 7), (450, 401), (599, 451), (600, 600), (4999, 4999)] {
            let history = t.get(&format!("/v1/docs/a/history?from={from}&to={from}")).ok();
            history.assert_has(json!({"snapshotSeq": base, "snapshot": "x".repeat(base)}));
        }
        t.append("a", [insert(5001, 5000, "!")]).ok();
    }
}

#[test]
fn a_document_with_a_late_fault_does_not_appear() {
    for t in each_storage() {
        let archive = typed("good", 1) + &typed("bad", 5000).replace(":4999,\"i", ":9999,\"i");
        let refused = t.post("/v1/import", archive).assert_problem(422, "invalid_patch");
        refused.assert_has(json!({"line": 5003, "seq": 5000})).assert_detail("line 5003");
        t.get("/v1/docs/bad").assert_problem(404, "doc_not_found");
        assert_eq!(t.head("good"), 1);
    }
}

#[test]
fn gzip_is_read_where_the_request_declares_it() {
    let t = tenant();
    let packed = [gzip(&typed("a", 3)), gzip(&typed("b", 2))].concat();
    t.post("/v1/import", &packed[..])
        .assert_problem(400, "invalid_request")
        .assert_detail("unpack");
    let form = t.with_header("content-type", "multipart/form-data; boundary=x");
    form.post("/v1/import", "--x").assert_problem(400, "invalid_request").assert_detail("a form");
    let brotli = t.with_header("content-encoding", "br").post("/v1/import", &packed[..]);
    brotli.assert_problem(400, "invalid_request").assert_detail("Content-Encoding");

    let declared = t.with_header("content-encoding", "gzip");
    let cut = declared.post("/v1/import", &packed[..packed.len() - 1]);
    cut.assert_problem(400, "invalid_request").assert_detail("cut short");
    t.get("/v1/docs/b").assert_problem(404, "doc_not_found");
    declared.post("/v1/import", packed).ok();
    assert_eq!((t.head("a"), t.head("b")), (3, 2));
}

#[test]
fn an_export_that_fails_midway_breaks_off() {
    let database = Database::fresh();
    let t = database.node().tenant();
    t.post("/v1/import", typed("a", 4000) + &typed("b", 1)).ok();
    database.sql("DELETE FROM annals.segments WHERE last_seq = 1");
    assert!(t.get("/v1/docs/a/export").ok().text.contains(r#""type":"end""#));
    assert!(t.try_send("GET", "/v1/export", "").is_err());
    assert!(t.with_header("accept-encoding", "gzip").try_send("GET", "/v1/export", "").is_err());
}

#[test]
fn an_export_has_the_snapshots_that_replay_cannot_give_unless_all_are_asked_for() {
    for t in each_storage() {
        t.create("opaque", "opaque", json!(0));
        t.fill("opaque", 1..=2);
        t.put("/v1/docs/opaque/snapshots/1", json!({"snapshot": "saved"})).ok();
        t.type_text("text", &"x".repeat(450));
        let snapshots = |path: &str| {
            let lines = t.get(path).ok().text;
            let lines =
                lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
            serde_json::Value::from_iter(
                lines.filter(|it| it["type"] == "snapshot").map(|it| it["seq"].clone()),
            )
        };
        assert_eq!(snapshots("/v1/export"), json!([1]));
        assert_eq!(snapshots("/v1/export?snapshots=all"), json!([1, 200, 400]));
        assert_eq!(snapshots("/v1/docs/text/export"), json!([]));
        assert_eq!(snapshots("/v1/docs/text/export?snapshots=all"), json!([200, 400]));
        t.get("/v1/export?snapshots=some").assert_problem(400, "invalid_request");
        let printed = t.annals(&["export", "text", "--all-snapshots"]).run().ok().stdout;
        assert_eq!(printed.matches(r#""type":"snapshot""#).count(), 2);

        let copy = tenant();
        copy.post("/v1/import", export(&t)).ok();
        let whole = |t: &Tenant| content(&t.get("/v1/export?snapshots=all").ok().text).join("\n");
        assert_eq!(whole(&copy), whole(&t));
    }
}
