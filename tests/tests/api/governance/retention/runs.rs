//! What each cap takes, in a run and in its preview.

use super::*;

#[test]
fn age_cuts_exactly_where_the_format_replays_and_spares_comments_and_versions() {
    let t = tenant_on(&Node::shared());
    aged(&t, "text", "text", &TEN);
    aged(&t, "opaque", "opaque", &TEN);
    aged(&t, "stale", "text", &[99, 98]);
    aged(&t, "young", "text", &[59, 1]);
    t.put("/v1/docs/text/comments/c", json!({"createdAt": 1, "text": "old"})).ok();
    t.put("/v1/docs/text/versions/v", json!({"seq": 1})).ok();
    let kept = t.entries("text").split_off(5);
    set_rules(&t, json!([{"prefix": "", "maxAgeDays": 60}]));

    run(&t).assert_has(json!({"documents": 3, "entries": 5 + 3 + 2, "snapshots": 2 + 1 + 1}));
    assert_eq!(floors(&t), json!({"text": 5, "opaque": 3, "stale": 2, "young": 0}));
    t.get("/v1/docs/text/history").assert_has(json!({"snapshot": "xxxxx", "entries": kept}));
    t.get("/v1/docs/text/state?seq=4").assert_problem(410, "history_pruned");
    assert_eq!(t.list("/v1/docs/text/comments").len(), 1);
    t.get("/v1/docs/text/versions/v").assert_has(json!({"state": "x"}));
    t.append("stale", [insert(3, 2, "!")]).ok();
    assert_eq!(t.state("stale", None), "xx!");
    assert_eq!(
        audited(&t, "retention.run")[0],
        r#"key||{"entries": 5, "snapshots": 2, "earliestSeq": 5}"#
    );
}

#[test]
fn each_cap_deletes_on_its_own_and_the_minimum_limits_them_all() {
    let t = tenant_on(&Node::shared());
    let cases = [
        (json!({"keepSnapshots": 2}), 6),
        (json!({"keepSnapshots": 5}), 0),
        (json!({"keepSnapshots": 2, "maxAgeDays": 85}), 6),
        (json!({"keepSnapshots": 2, "maxAgeDays": 35}), 7),
        (json!({"keepSnapshots": 1, "keepAtLeastDays": 55}), 3),
        (json!({"maxAgeDays": 1, "keepAtLeastDays": 55}), 5),
        (json!({"eraseIdleAfterDays": 5, "keepAtLeastDays": 11}), 0),
        (json!({"eraseIdleAfterDays": 11, "maxAgeDays": 95}), 1),
        (json!({"keepAtLeastDays": 1}), 0),
        (json!({}), 0),
    ];
    // Every case has a longer prefix than this rule, and inherits nothing from it.
    let (mut rules, mut expected) = (vec![json!({"prefix": "", "maxAgeDays": 1})], json!({}));
    for (index, (mut rule, floor)) in cases.into_iter().enumerate() {
        let id = format!("{index}/doc");
        aged(&t, &id, "text", &TEN);
        (rule["prefix"], expected[&id]) = (json!(format!("{index}/")), json!(floor));
        rules.push(rule);
    }
    set_rules(&t, json!(rules));
    run(&t);
    assert_eq!(floors(&t), expected);
}

#[test]
fn an_idle_document_is_erased_with_a_receipt() {
    let t = tenant_on(&Node::shared());
    aged(&t, "idle", "text", &TEN);
    aged(&t, "empty", "opaque", &[]);
    aged(&t, "busy", "text", &[100, 9]);
    set_rules(&t, json!([{"prefix": "", "eraseIdleAfterDays": 10}]));
    run(&t).assert_has(json!({"documents": 2, "erased": 2, "entries": 10, "snapshots": 4 + 1}));
    assert_eq!(floors(&t), json!({"busy": 0}));
    t.get("/v1/docs/idle").assert_problem(404, "doc_not_found").assert_has(json!({"erased": true}));
    let receipt = &t.list("/v1/erasures?kind=document&id=idle")[0];
    assert_eq!([&receipt["counts"]["entries"], &receipt["counts"]["snapshots"]], [10, 4]);
}

#[test]
fn other_rules_can_be_previewed_but_not_run() {
    let t = tenant_on(&Node::shared());
    aged(&t, "a", "text", &TEN);
    let rules = json!([{"prefix": "", "maxAgeDays": 75}]);
    let tried = t.post("/v1/retention/run", json!({"dryRun": true, "retention": rules})).ok();
    t.post("/v1/retention/run", json!({"retention": rules}))
        .assert_problem(400, "invalid_request")
        .assert_detail("dryRun");
    t.post("/v1/retention/run", json!({"dry_run": true})).assert_problem(400, "invalid_request");
    assert!(audited(&t, "retention.run").is_empty());
    run(&t).assert_has(json!({"documents": 0}));
    set_rules(&t, rules);
    assert_eq!(run(&t).assert_has(json!({"entries": 3})).json(), tried.json());
}

#[test]
fn a_hold_stops_every_cap_and_prune_until_it_is_released() {
    let t = tenant_on(&Node::shared());
    ["held/idle", "held/old", "free"].into_iter().for_each(|id| aged(&t, id, "text", &TEN));
    let hold = t.post("/v1/holds", json!({"kind": "prefix", "id": "held/", "reason": "suit"})).ok();
    let idle = json!({"prefix": "held/idle", "eraseIdleAfterDays": 1});
    set_rules(&t, json!([{"prefix": "", "keepSnapshots": 2, "maxAgeDays": 25}, idle]));

    run(&t).assert_has(json!({"documents": 1, "held": 2}));
    t.append("held/old", (11..=12).map(|seq| insert(seq, 0, "y"))).ok();
    assert_eq!(prune(&t, &encode("held/old"), 1), 0);
    assert_eq!(floors(&t), json!({"held/idle": 0, "held/old": 0, "free": 8}));
    assert_eq!(audited(&t, "document.prune"), ["key|legal_hold|{}"]);

    t.delete(&format!("/v1/holds/{}", hold.str("holdId"))).ok();
    run(&t).assert_has(json!({"documents": 2, "held": 0}));
    assert_eq!(floors(&t), json!({"held/old": 9, "free": 8}));
}

#[test]
fn a_run_frees_space_for_a_tenant_that_is_suspended_and_over_its_quota() {
    let t = tenant_on(&Node::shared());
    aged(&t, "a", "text", &TEN);
    set_rules(&t, json!([{"prefix": "", "maxAgeDays": 5}]));
    let bar = json!({"suspended": true, "quota": {"storedBytes": 1}});
    t.node().operator().send("PATCH", &format!("/v1/tenants/{}", t.id()), bar).ok();
    let stored = || t.get("/v1/usage").ok()["storedBytes"].as_u64().unwrap();
    let before = stored();
    t.post("/v1/retention/run", "").assert_has(json!({"entries": 10, "failed": 0}));
    assert!(stored() < before);
}

#[test]
fn a_long_history_is_cut_in_steps_that_add_up_to_the_preview() {
    let t = tenant();
    t.create("long", "opaque", json!(0));
    t.fill("long", 1..=41_000);
    for seq in [15_000, 30_000, 40_500] {
        t.put(&format!("/v1/docs/long/snapshots/{seq}"), json!({"snapshot": seq})).ok();
    }
    set_rules(&t, json!([{"prefix": "", "keepSnapshots": 1}]));
    run(&t).assert_has(json!({"documents": 1, "entries": 40_500, "snapshots": 3}));
    assert_eq!(audited(&t, "retention.run").len(), 3 + 1, "each step, and the total");
    assert_eq!(t.list("/v1/docs/long/authors")[0]["entries"], 500);
}

#[test]
fn runs_on_two_nodes_beside_appends_drop_each_entry_once() {
    let db = Database::fresh();
    let t = tenant_on(&db.node());
    let nodes = [t.clone(), t.via(&db.node())];
    let ids = ["a", "b", "c", "d", "e"];
    ids.into_iter().for_each(|id| aged(&t, id, "text", &TEN));
    set_rules(&t, json!([{"prefix": "", "maxAgeDays": 5}]));
    let dropped = race(3, |n| match nodes.get(n) {
        Some(t) => t.post("/v1/retention/run", json!({})).ok()["entries"].as_u64().unwrap(),
        None => {
            ids.into_iter().for_each(|id| drop(t.append(id, [insert(11, 10, "!")]).ok()));
            0
        }
    });
    assert_eq!(dropped.iter().sum::<u64>(), 50);
    for id in ids {
        assert_eq!((t.state(id, None), t.entries(id).len()), (json!("xxxxxxxxxx!"), 1));
    }
}

#[test]
fn the_import_of_a_pruned_document_is_no_more_idle_than_its_source() {
    let (t, other) = (tenant(), tenant());
    let old = r#"{"type":"document","id":"a","format":"text","createdAt":"2020-01-01T00:00:00Z","snapshot":""}"#;
    t.post("/v1/import", old).ok();
    t.append("a", [insert(1, 0, "today")]).ok();
    t.post("/v1/erasures", json!({"kind": "history", "id": "a"})).ok();
    other.post("/v1/import", t.get("/v1/export").ok().text).ok();
    other
        .put("/v1/settings", json!({"retention": [{"prefix": "", "eraseIdleAfterDays": 90}]}))
        .ok();
    other.post("/v1/retention/run", json!({})).ok();
    assert_eq!(other.list("/v1/docs")[0]["updatedAt"], t.list("/v1/docs")[0]["updatedAt"]);
    other.get("/v1/docs/a/state?time=2021-01-01T00:00:00Z").assert_status(410);
}
