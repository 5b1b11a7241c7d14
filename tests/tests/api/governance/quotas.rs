//! Suspension, quotas and usage.

use annals_tests::*;

/// Text that does not compress away.
fn noise(pieces: usize) -> String {
    (0..pieces).map(|_| annals_store::world::random_uuid().to_string()).collect()
}

fn furnish(t: &Tenant) {
    t.type_text("text", "hello");
    t.create("log", "opaque", json!(0));
    t.fill("log", 1..=3);
    t.put("/v1/docs/log/snapshots/2", json!({"snapshot": 2})).ok();
    t.put("/v1/docs/text/comments/old", json!({"createdAt": 1, "userId": "ann"})).ok();
    t.put("/v1/docs/text/versions/old", json!({"seq": 1})).ok();
}

/// Every way to add to a furnished tenant is refused with `code`, and changes nothing.
fn check_writes_are_refused(t: &Tenant, code: &str) {
    let stored = || ["/v1/usage", "/v1/docs"].map(|path| t.get(path).ok().text);
    let before = stored();
    let extension = r#"{"type":"document","id":"log","snapshot":0}
        {"type":"comment","id":"new","thread":{"createdAt":1}}"#;
    for reply in [
        t.put("/v1/docs/new", json!({"snapshot": 0})),
        t.append("text", [insert(6, 0, "x")]),
        t.append("log", [entry(4, json!([]))]),
        t.put("/v1/docs/log/snapshots/3", json!({"snapshot": 3})),
        t.put("/v1/docs/text/comments/new", json!({"createdAt": 1})),
        t.put("/v1/docs/text/versions/new", json!({"seq": 2})),
        t.post("/v1/docs/text/restore", json!({"seq": 2})),
        t.post("/v1/import", json!({"type": "document", "id": "new", "snapshot": 0})),
        t.post("/v1/import", extension),
    ] {
        reply.assert_problem(403, code);
    }
    let batch = json!({"appends": [{"docId": "log", "entries": [entry(4, json!([]))]}]});
    assert_eq!(t.post("/v1/batch", batch).ok()["results"][0]["error"]["code"], code);
    assert_eq!(stored(), before);
}

fn check_it_reads_exports_and_erases(t: &Tenant) {
    assert_eq!(t.state("text", None), "hello");
    assert_eq!(t.list("/v1/docs/text/authors").len(), 1);
    assert!(t.get("/v1/export").ok().text.contains(r#""insert":"h""#));
    t.put("/v1/docs/text", json!({"snapshot": "", "format": "text"})).assert_status(200);
    t.delete("/v1/docs/text/comments/old").ok();
    t.delete("/v1/docs/text/versions/old").ok();
    t.post("/v1/docs/log/prune", json!({"keepSnapshots": 1})).assert_has(json!({"earliestSeq": 2}));
    for (kind, id) in [("user", "ann"), ("history", "text")] {
        t.post("/v1/erasures", json!({"kind": kind, "id": id})).ok();
    }
    t.delete("/v1/docs/log").ok();
    assert_eq!(t.list("/v1/docs").len(), 1);
}

/// The usage is what the documents' own rows add up to.
#[track_caller]
fn check_usage(t: &Tenant) -> Reply {
    let summed = t.node().database().sql(&format!(
        "SELECT count(*), coalesce(sum(head_seq - earliest_seq), 0), coalesce(sum(stored_bytes), 0)
         FROM annals.documents WHERE tenant_id = '{}'",
        t.id()
    ));
    let usage = t.get("/v1/usage").ok();
    let metered = format!("{}|{}|{}", usage["documents"], usage["entries"], usage["storedBytes"]);
    assert_eq!([metered], &summed[..]);
    usage
}

#[test]
fn a_tenant_that_is_suspended_or_full_stops_writing_on_every_node_at_once() {
    let db = Database::fresh();
    let (near, far) = (db.node(), db.node());
    for (change, code) in [
        (json!({"suspended": true}), "tenant_suspended"),
        (json!({"quota": {"storedBytes": 1}}), "quota_exceeded"),
    ] {
        let (t, bystander) = (near.tenant(), far.tenant());
        furnish(&t.via(&far));
        t.change(change).ok();
        check_writes_are_refused(&t.via(&far), code);
        check_it_reads_exports_and_erases(&t.via(&far));
        bystander.type_text("text", "hello");

        t.change(json!({"suspended": false, "quota": null})).ok();
        t.via(&far).append("text", [insert(6, 5, "!")]).ok();
        assert_eq!(t.state("text", None), "hello!");
        check_usage(&t);
    }
}

#[test]
fn a_retry_of_stored_entries_succeeds_after_a_suspension_even_on_a_stale_node() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let stale = t.via(&db.node());
    stale.type_text("a", "x");
    t.append("a", [insert(2, 1, "y")]).ok();
    t.change(json!({"suspended": true})).ok();
    stale.append("a", [insert(2, 1, "y")]).ok().assert_has(json!({"headSeq": 2}));
}

#[test]
fn racing_creations_stop_exactly_at_the_quota_and_an_erasure_makes_room() {
    let t = tenant();
    t.change(json!({"quota": {"documents": 3}})).ok();
    let create = |n: usize| t.put(&format!("/v1/docs/{n}"), json!({"snapshot": 0}));
    let created = race(12, |n| (create(n).status == 201).then_some(n.to_string()));
    let created = Vec::from_iter(created.into_iter().flatten());
    assert_eq!(created.len(), 3);
    create(99).assert_problem(403, "quota_exceeded").assert_detail("documents");
    t.fill(&created[0], 1..=5);
    t.delete(&format!("/v1/docs/{}", created[1])).ok();
    create(99).assert_status(201);
}

#[test]
fn a_write_that_does_not_fit_is_refused_whole_and_a_smaller_one_is_taken() {
    let t = tenant();
    t.change(json!({"quota": {"storedBytes": 2000}})).ok();
    t.create("a", "text", json!(""));
    let refused = t.append("a", [insert(1, 0, "x"), insert(2, 0, &noise(200))]);
    refused.assert_problem(403, "quota_exceeded").assert_detail("storedBytes");
    t.append("a", [insert(1, 0, "y")]).ok();
    assert_eq!(t.state("a", None), "y");

    let thread = |text: &str| t.put("/v1/docs/a/comments/c", json!({"createdAt": 1, "text": text}));
    thread(&noise(10)).ok();
    t.change(json!({"quota": {"storedBytes": 0}})).ok();
    thread(&noise(11)).assert_problem(403, "quota_exceeded");
    thread("shorter").ok();
    check_usage(&t);
}

#[test]
fn usage_is_exact_after_every_kind_of_change() {
    let t = tenant();
    check_usage(&t).assert_has(json!({"documents": 0, "entries": 0, "storedBytes": 0}));
    furnish(&t);
    check_usage(&t).assert_has(json!({"documents": 2, "entries": 8}));
    race(6, |n| {
        t.create(&n.to_string(), "opaque", json!(0));
        (1..=10).for_each(|seq| t.fill(&n.to_string(), seq..=seq));
    });
    check_usage(&t).assert_has(json!({"documents": 8, "entries": 68}));
    t.put("/v1/docs/log/snapshots/2", json!({"snapshot": noise(3)})).ok();
    t.post("/v1/docs/log/prune", json!({"keepSnapshots": 1})).ok();
    check_usage(&t).assert_has(json!({"entries": 66}));

    let hold = t.post("/v1/holds", json!({"kind": "tenant", "reason": "case"})).ok();
    t.delete("/v1/docs/text/comments/old").ok();
    check_usage(&t);
    t.delete(&format!("/v1/holds/{}", hold.str("holdId"))).ok();
    check_usage(&t);
    t.put("/v1/docs/text/comments/c", json!({"createdAt": 1, "userId": "ann"})).ok();
    for (kind, id) in [("user", "ann"), ("history", "text")] {
        t.post("/v1/erasures", json!({"kind": kind, "id": id})).ok();
        check_usage(&t);
    }

    let copy = tenant();
    copy.post("/v1/import", &t.get("/v1/export").ok().text).ok();
    check_usage(&copy).assert_has(json!({"documents": 8, "entries": 61}));
    for doc in t.list("/v1/docs") {
        t.delete(&format!("/v1/docs/{}", doc["id"].as_str().unwrap())).ok();
    }
    check_usage(&t).assert_has(json!({"documents": 0, "entries": 0, "storedBytes": 0}));
}

#[test]
fn usage_lists_each_day_since_the_tenant_began() {
    let t = tenant();
    t.type_text("a", "abc");
    let earlier = t.get("/v1/usage")["storedBytes"].clone();
    t.node().database().sql(&format!(
        "UPDATE annals.meters SET day = day - 2 WHERE tenant_id = '{0}';
         UPDATE annals.tenants SET {1} WHERE tenant_id = '{0}'",
        t.id(),
        shift("created_at", "-72 hours")
    ));
    t.type_text("b", "hello");
    let usage = t.get("/v1/usage").ok();
    let days = usage.array("days");
    let column = |name: &str| Value::from_iter(days.iter().map(|day| day[name].clone()));
    assert_eq!(column("entries"), json!([0, 3, 0, 5]));
    assert_eq!(column("storedBytes"), json!([0, earlier, earlier, usage["storedBytes"]]));
    assert_eq!(days[3]["date"], annals_store::world::now().to_string()[..10]);

    let operators = t.node().operator().get(&format!("/v1/tenants/{}/usage?days=2", t.id()));
    assert_eq!(operators.ok().array("days"), &days[2..]);
    for days in ["0", "367", "-1", "week"] {
        let refused = t.get(&format!("/v1/usage?days={days}"));
        refused.assert_problem(400, "invalid_request").assert_detail("days");
    }
}
