//! The `prosemirror` format: the public cases, a later schema, and its limits.

use std::fs;

use annals_tests::*;
use serde::Deserialize;
use serde_json::value::RawValue;

/// A schema stays text, since the order of its marks counts.
#[derive(Deserialize)]
struct Cases {
    schemas: Vec<Box<RawValue>>,
    tests: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    schema: usize,
    start: Value,
    steps: Value,
    result: Value,
}

fn schema() -> Value {
    json!({"nodes": {
        "doc": {"content": "heading block*"},
        "heading": {"content": "text*"},
        "paragraph": {"content": "text*", "group": "block"},
        "quote": {"content": "block+", "group": "block"},
        "text": {},
    }})
}

fn line(kind: &str, text: &str) -> Value {
    json!({"type": kind, "content": [{"type": "text", "text": text}]})
}

fn create(t: &Tenant, doc: &str, schema: Value, blocks: Value) -> Reply {
    let snapshot = json!({"schema": schema, "doc": {"type": "doc", "content": blocks}});
    t.put(&format!("/v1/docs/{doc}"), json!({"format": "prosemirror", "snapshot": snapshot}))
}

fn replace(from: usize, to: usize, content: Value) -> Value {
    json!({"stepType": "replace", "from": from, "to": to, "slice": {"content": content}})
}

#[test]
fn the_public_cases_pass_and_can_be_restored() {
    let Some(path) = shared_file("prosemirror/cases.json") else { return };
    let Cases { schemas, tests } = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(!tests.is_empty());
    let t = Node::memory().tenant();
    for (number, Case { schema, start, steps, result }) in tests.into_iter().enumerate() {
        let (doc, schema) = (&number.to_string(), &schemas[schema]);
        let body =
            format!(r#"{{"format":"prosemirror","snapshot":{{"schema":{schema},"doc":{start}}}}}"#);
        t.put(&format!("/v1/docs/{doc}"), body).ok();
        t.append(doc, [entry(1, steps)]).ok();
        assert_eq!(t.state(doc, None)["doc"], result, "case {number}");
        t.post(&format!("/v1/docs/{doc}/restore"), json!({"seq": 0})).ok();
        assert_eq!(t.state(doc, None)["doc"], start, "the restore of case {number}");
    }
}

#[test]
fn a_refused_last_step_leaves_no_mark() {
    for t in each_storage() {
        create(&t, "a", schema(), json!([line("heading", "Hi")])).ok();
        let typed = replace(3, 3, json!([{"type": "text", "text": "!"}]));
        t.append("a", [entry(1, json!([typed, replace(0, 0, json!([line("paragraph", "a")]))]))])
            .assert_problem(422, "invalid_patch")
            .assert_detail("patches[1]: the schema allows no `paragraph` at index 0 in `doc`");
        t.append("a", [entry(1, json!([typed]))]).ok();
        assert_eq!(t.state("a", None)["doc"]["content"], json!([line("heading", "Hi!")]));
    }
}

#[test]
fn a_document_moves_to_a_later_schema_and_keeps_its_history() {
    for t in each_storage_with(&[("SNAPSHOT_EVERY", "2")]) {
        let mut later = schema();
        later["nodes"]["aside"] = json!({"content": "text*", "group": "block"});
        let moved = |schema| json!([{"stepType": "replace", "from": 0, "to": 0, "schema": schema}]);
        let aside = json!([replace(4, 4, json!([line("aside", "new")]))]);
        create(&t, "a", schema(), json!([line("heading", "Hi")])).ok();
        t.append("a", [entry(1, aside.clone())]).assert_detail("the schema has no node `aside`");
        t.append("a", [entry(1, moved(later.clone())), entry(2, aside)]).ok();
        t.append("a", [entry(3, moved(schema()))])
            .assert_problem(422, "invalid_patch")
            .assert_detail("the document does not fit the new schema");
        assert_eq!([0, 2].map(|seq| t.state("a", seq)["schema"].take()), [schema(), later.clone()]);
        assert_eq!(t.get("/v1/docs/a/content?as=text").ok().text, "Hi\nnew");

        t.post("/v1/docs/a/restore", json!({"seq": 0})).ok();
        assert_eq!(t.state("a", None), json!({"schema": later, "doc": t.state("a", 0)["doc"]}));
    }
}

#[test]
fn nesting_and_multiplying_past_a_limit_are_refused() {
    let t = Node::memory().tenant();
    create(&t, "deep", schema(), json!([line("heading", "Hi"), {"type": "paragraph"}])).ok();
    let wrap = |depth: usize| {
        json!({"stepType": "replaceAround", "from": 4, "to": 6 + 2 * depth, "gapFrom": 4, "gapTo": 6 + 2 * depth,
            "insert": 1, "slice": {"content": [{"type": "quote"}]}})
    };
    t.append("deep", [entry(1, (0..198).map(wrap).collect())]).ok();
    t.append("deep", [entry(2, json!([wrap(198)]))]).assert_detail("nested at most 200 deep");
    for route in ["state", "blame", "content?as=markdown", "content?as=json&since=0"] {
        t.get(&format!("/v1/docs/deep/{route}")).ok();
    }
    t.post("/v1/docs/deep/revert", json!({"of": {"from": 0}})).ok();
    assert_eq!(t.state("deep", None), t.state("deep", 0));

    let sets = r#"{"stepType":"markSet","steps":["#.repeat(250) + &"]}".repeat(250);
    let body = format!(r#"{{"entries":[{{"seq":3,"clientId":"c","patches":[{sets}]}}]}}"#);
    t.post("/v1/docs/deep/entries", body).assert_problem(422, "invalid_patch");

    let mut with_defaults = schema();
    with_defaults["nodes"]["paragraph"]["attrs"] =
        json!({"a": {}, "b": {"default": "x".repeat(500_000)}});
    let mut blocks = vec![json!({"type": "paragraph", "attrs": {"a": 1}}); 100_000];
    blocks[0] = line("heading", "Hi");
    create(&t, "wide", with_defaults, json!(blocks)).assert_problem(413, "too_large");
}
