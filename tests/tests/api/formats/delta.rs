//! The `delta` format: refusals and limits.

use annals_tests::*;

#[test]
fn a_refused_last_change_leaves_no_mark() {
    for t in each_storage() {
        t.create("a", "delta", json!({"ops": [{"insert": "Hi\n"}]}));
        let typed = json!({"ops": [{"retain": 2}, {"insert": "!"}]});
        t.append("a", [entry(1, json!([typed, {"ops": [{"retain": 3}, {"delete": 2}]}]))])
            .assert_problem(422, "invalid_patch")
            .assert_detail("patches[1]: a delete of 2 at 3 is past the end of the document");
        t.append("a", [entry(1, json!([typed]))]).ok();
        assert_eq!(t.state("a", None), json!({"ops": [{"insert": "Hi!\n"}]}));
    }
}

#[test]
fn lines_count_as_nodes() {
    let t = Node::memory().tenant();
    t.create("a", "delta", json!({"ops": [{"insert": "\n"}]}));
    let lines = json!({"ops": [{"insert": "\n".repeat(150_000)}]});
    t.append("a", [entry(1, json!([lines, lines]))]).assert_problem(413, "too_large");
    t.append("a", [entry(1, json!([lines, {"ops": [{"delete": 150_000}]}, lines]))]).ok();
}

#[test]
fn a_change_that_takes_many_formats_off_many_runs_is_refused() {
    let t = Node::memory().tenant();
    let runs = (0..20_000).map(|number| json!({"insert": "x", "attributes": {"n": number}}));
    t.create("a", "delta", json!({"ops": Vec::from_iter(runs)}));
    let nulls = Value::from_iter((0..100_000).map(|number| (number.to_string(), Value::Null)));
    t.append("a", [entry(1, json!([{"ops": [{"retain": 20_000, "attributes": nulls}]}]))])
        .assert_problem(413, "too_large")
        .assert_detail("may visit at most");
}
