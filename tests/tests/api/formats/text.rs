//! Blame, diff and restore of `text`.

use annals_tests::*;

fn edit(seq: u64, user: &str, patches: Value) -> Value {
    json!({"seq": seq, "clientId": "c", "userId": user, "patches": patches})
}

fn span(text: &str, user: Option<&str>, first: u64, last: u64) -> Value {
    json!({"text": text, "userId": user, "firstSeq": first, "lastSeq": last})
}

/// `Hi` becomes `Hi 😀 world`, `Hi 😀 there` and `Hi 😀 there!`.
fn greeting(t: &Tenant) {
    t.create("a", "text", json!("Hi"));
    let entries = [
        edit(1, "ann", json!([{"at": 2, "insert": " 😀 world"}])),
        edit(2, "bo", json!([{"at": 6.0, "delete": 5.0, "insert": "there"}])),
        edit(3, "bo", json!([{"at": 11, "insert": "!"}])),
    ];
    t.append("a", entries).ok();
}

#[test]
fn blame_and_diff_name_who_wrote_and_who_deleted_across_snapshots() {
    for t in each_storage_with(&[("SNAPSHOT_EVERY", "2")]) {
        greeting(&t);
        let spans = [
            span("Hi", None, 0, 0),
            span(" 😀 ", Some("ann"), 1, 1),
            span("there!", Some("bo"), 2, 3),
        ];
        assert_eq!(t.get("/v1/docs/a/blame").ok().array("spans"), spans);
        let changes = json!([
            {"op": "keep", "text": "Hi 😀 ", "userId": null},
            {"op": "delete", "text": "world", "userId": "bo"},
            {"op": "insert", "text": "there!", "userId": "bo"},
        ]);
        assert_eq!(t.get("/v1/docs/a/diff?from=1&to=3").ok()["changes"], changes);
    }
}

#[test]
fn a_restore_leaves_all_text_with_its_writer() {
    for t in each_storage() {
        greeting(&t);
        t.post("/v1/docs/a/restore", json!({"seq": 1, "userId": "cy"}))
            .assert_has(json!({"headSeq": 4}));
        assert_eq!([t.state("a", 3), t.state("a", 4)], ["Hi 😀 there!", "Hi 😀 world"]);
        let spans = [
            span("Hi", None, 0, 0),
            span(" 😀 ", Some("ann"), 1, 1),
            json!({"text": "world", "userId": "ann", "firstSeq": 1, "lastSeq": 1, "placed": {"userId": "cy", "seq": 4}}),
        ];
        assert_eq!(t.get("/v1/docs/a/blame").ok().array("spans"), spans);
    }
}

#[test]
fn a_refused_last_patch_leaves_no_mark_on_blame() {
    for t in each_storage() {
        greeting(&t);
        let before = t.get("/v1/docs/a/blame").ok();
        let patches = json!([{"at": 0, "delete": 2, "insert": "Yo"}, {"at": 4, "insert": "x"}]);
        t.append("a", [edit(4, "cy", patches)])
            .assert_problem(422, "invalid_patch")
            .assert_detail("patches[1]: offset 4 splits a surrogate pair");
        assert_eq!(t.get("/v1/docs/a/blame").text, before.text);
        t.append("a", [insert(4, 2, ",")]).ok();
        assert_eq!(t.state("a", None), "Hi, 😀 there!");
    }
}
