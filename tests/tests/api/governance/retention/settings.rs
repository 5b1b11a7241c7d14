//! `/v1/settings`.

use super::*;

#[test]
fn a_field_left_out_keeps_its_value() {
    let (t, other) = (tenant(), tenant());
    let mut expected = json!({"snapshotEvery": 200, "defaultFormat": "opaque", "retention": []});
    let defaults = expected.clone();
    let rules = json!([{"prefix": "b/", "maxAgeDays": 30}, {"prefix": "", "keepAtLeastDays": 0}]);
    for (field, value) in
        [("retention", rules), ("snapshotEvery", json!(7)), ("defaultFormat", json!("yjs"))]
    {
        expected[field] = value.clone();
        assert_eq!(t.put("/v1/settings", json!({field: value})).ok().json(), &expected);
    }
    for same in [json!({}), json!({"retention": null, "snapshotEvery": 7.0}), expected.clone()] {
        assert_eq!(t.put("/v1/settings", same).ok().json(), &expected);
    }
    assert_eq!(t.get("/v1/settings").ok().json(), &expected);
    assert_eq!(other.get("/v1/settings").ok().json(), &defaults);
}

#[test]
fn a_change_holds_at_once_on_another_node_with_the_document_open() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let there = t.via(&db.node());
    there.type_text("open", "ab");
    let rules = json!([{"prefix": "open", "keepSnapshots": 1}]);
    let change = json!({"snapshotEvery": 4, "defaultFormat": "text", "retention": rules});
    t.put("/v1/settings", change).ok();

    there.append("open", (3..=5).map(|seq| insert(seq, 0, "x"))).ok();
    there.get("/v1/docs/open").assert_has(json!({"snapshotSeq": 4, "earliestSeq": 4}));
    there.put("/v1/docs/new", json!({"snapshot": ""})).assert_has(json!({"format": "text"}));
    there.create("named", "opaque", json!(0)).assert_has(json!({"format": "opaque"}));
    let line = |id, snapshot| json!({"type": "document", "id": id, "snapshot": snapshot});
    import(&there, [line("imported", json!("")), line("named", json!(0))]);
    there.get("/v1/docs/imported").assert_has(json!({"format": "text"}));
}

#[test]
fn the_servers_defaults_apply_until_the_tenant_chooses() {
    let node =
        Database::fresh().node_with(&[("SNAPSHOT_EVERY", "2"), ("RETENTION_SNAPSHOTS", "2")]);
    let t = node.tenant();
    t.put("/v1/settings", json!({"defaultFormat": "text"}))
        .assert_has(json!({"snapshotEvery": 2, "retention": [{"prefix": "", "keepSnapshots": 2}]}));
    t.type_text("by default", "abcdefg");
    set_rules(&t, json!([]));
    t.type_text("by choice", "abcdefg");
    run(&t);
    assert_eq!(floors(&t), json!({"by default": 4, "by choice": 0}));
}

#[test]
fn a_bad_change_names_its_field_and_changes_nothing() {
    let t = tenant();
    let before = t.get("/v1/settings").ok().text;
    let rule = |field: &str, value: Value| json!({"retention": [{"prefix": "", field: value}]});
    let many = Vec::from_iter((0..257).map(|n| json!({"prefix": n.to_string()})));
    for (mut change, words) in [
        (json!({"snapshotEvery": 0}), "snapshotEvery: must be 1 or more"),
        (json!({"snapshotEvery": "5"}), "snapshotEvery: invalid type"),
        (json!({"defaultFormat": "docx"}), "defaultFormat: choose from opaque, text"),
        (json!({"retension": []}), "unknown field `retension`"),
        (json!({"retention": {"prefix": ""}}), "an array of rules"),
        (json!({"retention": [{"maxAgeDays": 1}]}), "missing field `prefix`"),
        (json!({"retention": [{"prefix": "a"}, {"prefix": "a"}]}), "[0] and [1] have the same"),
        (json!({"retention": many}), "at most 256 rules"),
        (rule("prefix", json!("a\u{0}")), "retention[0].prefix: no id starts so"),
        (rule("keepSnapshots", json!(0)), "keepSnapshots: must be 1 or more"),
        (rule("maxAgeDays", json!(0)), "maxAgeDays: must be 1 or more"),
        (rule("maxAgeDays", json!(0.5)), "a whole number"),
        (rule("maxAgeDays", json!(1e300)), "must be at most"),
        (rule("eraseIdleAfterDays", json!(0)), "eraseIdleAfterDays: must be 1 or more"),
        (rule("keepAtLeastDays", json!(-1)), "retention[0].keepAtLeastDays"),
        (rule("keepAtLeast", json!(7)), "unknown field `keepAtLeast`"),
    ] {
        change.as_object_mut().unwrap().entry("snapshotEvery").or_insert(json!(9));
        t.put("/v1/settings", change).assert_problem(400, "invalid_request").assert_detail(words);
    }
    assert_eq!(t.get("/v1/settings").ok().text, before);
}

#[test]
fn a_change_is_audited_without_its_prefixes() {
    let t = tenant();
    set_rules(&t, json!([{"prefix": "ann-smith", "maxAgeDays": 5}]));
    let rule = json!({"maxAgeDays": 5, "prefixBytes": 9});
    let details = t.list("/v1/audit?action=settings.change").remove(0)["details"].take();
    let hash = details["changedRules"][0]["prefixHash"].as_str().unwrap();
    let changed = json!({"prefixHash": hash, "before": null, "after": rule});
    assert_eq!(details, json!({"retention": [rule], "changedRules": [changed]}));
}

#[test]
fn the_routes_need_the_admin_scope_and_postgres() {
    let others = tenant().scoped(&["read", "write", "prune", "erase"]);
    for (t, status, code) in
        [(others, 403, "forbidden"), (Node::memory().tenant(), 501, "needs_postgres")]
    {
        t.get("/v1/settings").assert_problem(status, code);
        t.put("/v1/settings", json!({})).assert_problem(status, code);
        t.post("/v1/retention/run", json!({})).assert_problem(status, code);
    }
}
