//! The `json-patch` format: the public cases, blame, diff, restore and its limits.

use std::{collections::BTreeMap, fs};

use annals_tests::*;
use serde_json::value::RawValue;

fn edit(seq: u64, user: &str, patch: Value) -> Value {
    json!({"seq": seq, "clientId": "c", "userId": user, "patches": [patch]})
}

fn leaf(path: &str, user: Option<&str>, seq: u64) -> Value {
    json!({"path": path, "userId": user, "firstSeq": seq, "lastSeq": seq})
}

/// Patches are sent as they are written, so the cases that the suite disables for parsers that
/// drop a repeated key run too.
#[test]
fn the_public_cases_pass() {
    for t in each_storage().take(1) {
        for file in ["spec_tests.json", "tests.json"] {
            let Some(path) = shared_file(&format!("json-patch/{file}")) else { return };
            let cases: Vec<BTreeMap<String, Box<RawValue>>> =
                serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
            assert!(!cases.is_empty());
            for (number, case) in cases.iter().enumerate() {
                let value = |name: &str| serde_json::from_str::<Value>(case[name].get()).unwrap();
                let (doc, patches) = (format!("{file}-{number}"), &case["patch"]);
                t.create(&doc, "json-patch", value("doc"));
                let body =
                    format!(r#"{{"entries":[{{"seq":1,"clientId":"c","patches":{patches}}}]}}"#);
                let reply = t.post(&format!("/v1/docs/{doc}/entries"), body);
                match case.contains_key("error") {
                    true => reply.assert_problem(422, "invalid_patch"),
                    false => reply.ok(),
                };
                let expected = if case.contains_key("expected") { "expected" } else { "doc" };
                assert_eq!(t.state(&doc, None), value(expected), "{case:?}");
            }
        }
    }
}

#[test]
fn blame_diff_and_restore_go_by_path() {
    for t in each_storage_with(&[("SNAPSHOT_EVERY", "2")]) {
        t.create("a", "json-patch", json!({"title": "Draft", "todo": []}));
        let entries = [
            edit(1, "ann", json!({"op": "add", "path": "/todo/-", "value": "write"})),
            edit(2, "bo", json!({"op": "move", "from": "/todo/0", "path": "/done"})),
            edit(3, "bo", json!({"op": "replace", "path": "/title", "value": null})),
        ];
        t.append("a", entries).ok();
        let spans =
            [leaf("/title", Some("bo"), 3), leaf("/todo", None, 0), leaf("/done", Some("ann"), 1)];
        assert_eq!(t.get("/v1/docs/a/blame").ok().array("spans"), spans);
        let changes = json!([
            {"op": "delete", "path": "/todo/0", "before": "write", "userId": "bo"},
            {"op": "insert", "path": "/title", "before": "Draft", "after": null, "userId": "bo"},
            {"op": "insert", "path": "/done", "after": "write", "userId": "bo"},
        ]);
        assert_eq!(t.get("/v1/docs/a/diff?from=1&to=3").ok()["changes"], changes);

        t.post("/v1/docs/a/restore", json!({"seq": 1, "userId": "cy"})).ok();
        assert_eq!(t.state("a", 4), json!({"title": "Draft", "todo": ["write"]}));
        let spans = [leaf("/title", Some("cy"), 4), leaf("/todo/0", Some("ann"), 1)];
        assert_eq!(t.get("/v1/docs/a/blame").ok().array("spans"), spans);
    }
}

#[test]
fn a_refused_last_patch_leaves_no_mark() {
    for t in each_storage() {
        t.create("a", "json-patch", json!([]));
        let push = |value| json!({"op": "add", "path": "/-", "value": value});
        t.append("a", [entry(1, json!([push(1)]))]).ok();
        t.append("a", [entry(2, json!([push(2), {"op": "test", "path": "/0", "value": 2}]))])
            .assert_problem(422, "invalid_patch")
            .assert_detail("patches[1]: test failed: `/0` has another value");
        t.append("a", [entry(2, json!([push(3), {"op": "test", "path": "", "value": [1, 3]}]))])
            .ok();
        assert_eq!(t.state("a", None), json!([1, 3]));
    }
}

#[test]
fn doubling_and_nesting_past_a_limit_are_refused() {
    for t in each_storage() {
        t.create("wide", "json-patch", json!([1]));
        let double = json!({"op": "copy", "from": "", "path": "/-"});
        t.append("wide", [entry(1, json!(vec![&double; 40]))]).assert_problem(413, "too_large");
        t.append("wide", [entry(1, json!([double]))]).ok();
        assert_eq!(t.state("wide", None), json!([1, [1]]));

        let deep = "[".repeat(511) + &"]".repeat(511);
        let body = format!(r#"{{"format":"json-patch","snapshot":[[],{deep}]}}"#);
        t.put("/v1/docs/deep", body).assert_status(201);
        t.append("deep", [entry(1, json!([{"op": "move", "from": "/1", "path": "/0/0"}]))])
            .assert_problem(413, "too_large")
            .assert_detail("512 deep");
        t.append("deep", [entry(1, json!([{"op": "remove", "path": "/1"}]))]).ok();
        t.post("/v1/docs/deep/restore", json!({"seq": 0})).ok();
        assert!(t.get("/v1/docs/deep/state").ok().text.contains(&format!("[[],{deep}]")));
        assert_eq!(t.get("/v1/docs/deep/blame").ok().array("spans").len(), 2);
    }
}
