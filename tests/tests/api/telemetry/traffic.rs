//! `/metrics` against traffic whose figures are known.

use super::*;
use crate::governance::retention::{TEN, aged, set_rules};

#[test]
fn the_metrics_match_the_traffic_of_two_tenants() {
    let db = Database::owned_by_role("NOSUPERUSER NOCREATEROLE");
    let node = db.node();
    let (ann, bob) = (node.tenant(), node.tenant());

    ann.type_text("a", "hello");
    ann.type_text("b", "hi");
    // A retry, a retry with one entry more, and two refusals.
    ann.append("b", [insert(2, 1, "i")]).ok();
    ann.append("b", [insert(2, 1, "i"), insert(3, 2, "!")]).ok();
    ann.append("b", [insert(9, 0, "x")]).assert_status(409);
    ann.append("b", [insert(4, 99, "x")]).assert_status(422);
    ann.get("/v1/docs/absent").assert_status(404);

    ["a", "b", "c"].into_iter().for_each(|id| _ = bob.create(id, "opaque", json!(0)));
    let append = |id, seq| json!({"docId": id, "entries": [entry(seq, json!([0]))]});
    let appends = [append("a", 1), append("a", 2), append("b", 1), append("c", 7)];
    bob.post("/v1/batch", json!({"appends": appends})).ok();
    bob.fill("c", 1..=3000);
    bob.scoped(&["read"]).delete("/v1/docs/a").assert_status(403);

    let scrape = Scrape::of(&node);
    assert_eq!(
        scrape.requests(ann.id()),
        [
            "GET /v1/docs/{id} 404 x1",
            "POST /v1/docs/{id}/entries 200 x4",
            "POST /v1/docs/{id}/entries 409 x1",
            "POST /v1/docs/{id}/entries 422 x1",
            "PUT /v1/docs/{id} 201 x2",
        ]
    );
    assert_eq!(
        scrape.requests(bob.id()),
        [
            "DELETE /v1/docs/{id} 403 x1",
            "POST /v1/batch 200 x1",
            "POST /v1/docs/{id}/entries 200 x1",
            "POST /v1/keys 201 x1",
            "PUT /v1/docs/{id} 201 x3",
        ]
    );
    let idle_node = Scrape::of(&db.node());
    let route = ("route", "/v1/docs/{id}/entries");
    let duration = |part, labels: &[(&str, &str)]| {
        scrape.sum(&format!("annals_http_request_duration_seconds_{part}"), labels)
    };
    assert_eq!(duration("count", &[route]), Some(7.0));
    assert_eq!(duration("bucket", &[route, ("le", "+Inf")]), Some(7.0));
    assert!(duration("bucket", &[route, ("le", "0.025")]).is_some());
    assert!(duration("sum", &[route]) > Some(0.0));
    assert_eq!(duration("count", &[("tenant", ann.id())]), None);
    for (t, documents, entries) in [(&ann, 2.0, 8.0), (&bob, 3.0, 3003.0)] {
        let own = [("tenant", t.id())];
        assert_eq!(scrape.sum("annals_entries_appended_total", &own), Some(entries));
        assert_eq!(idle_node.sum("annals_entries_appended_total", &own), Some(0.0));

        let bytes = t.get("/v1/usage").ok()["storedBytes"].as_f64().unwrap();
        for scrape in [&scrape, &idle_node] {
            let stored = ["annals_documents", "annals_entries", "annals_stored_bytes"];
            let stored = stored.map(|name| scrape.sum(name, &own));
            assert_eq!(stored, [documents, entries, bytes].map(Some));
        }
    }
}

#[test]
fn what_is_removed_is_counted_by_its_cause() {
    let node = Database::fresh().node();
    let (t, other) = (node.tenant(), node.tenant());
    for id in ["pruned", "old", "idle", "past", "whole", "held"] {
        aged(&t, id, "text", &TEN);
    }
    t.hold("document", "held");
    t.delete("/v1/docs/held").assert_problem(409, "legal_hold");
    t.post("/v1/docs/pruned/prune", json!({"keepSnapshots": 2})).ok();
    let rules = json!([
        {"prefix": "old", "maxAgeDays": 60},
        {"prefix": "idle", "eraseIdleAfterDays": 7},
    ]);
    set_rules(&t, rules);
    t.post("/v1/retention/run", json!({"dryRun": true})).ok();
    t.post("/v1/retention/run", json!({})).ok();
    t.post("/v1/erasures", json!({"kind": "history", "id": "past"})).ok();
    t.delete("/v1/docs/whole").ok();

    let scrape = Scrape::of(&node);
    let removed = |t: &Tenant, what: &str| {
        ["prune", "retention", "erasure"].map(|cause| {
            let labels = [("tenant", t.id()), ("cause", cause)];
            scrape.sum(&format!("annals_removed_{what}_total"), &labels)
        })
    };
    assert_eq!(removed(&t, "entries"), [Some(6.0), Some(15.0), Some(20.0)]);
    assert_eq!(removed(&t, "documents"), [None, Some(1.0), Some(1.0)]);
    assert_eq!(removed(&other, "entries"), [Some(0.0); 3]);
    assert_eq!(scrape.sum("annals_entries", &[("tenant", t.id())]), Some(19.0));

    other.type_text("a", "bye");
    other.change(json!({"suspended": true})).ok();
    node.operator().delete(&format!("/v1/tenants/{}", other.id())).ok();
    let (scrape, gone) = (Scrape::of(&node), [("tenant", other.id())]);
    assert_eq!(scrape.sum("annals_removed_entries_total", &gone), Some(3.0));
    assert_eq!(scrape.sum("annals_stored_bytes", &gone), None);
}

#[test]
fn a_caller_can_make_up_no_label() {
    let node = Node::memory();
    let t = node.tenant();
    for n in 0..3 {
        node.anonymous().get(&format!("/nowhere/{n}")).assert_status(404);
        node.anonymous().send(&format!("BREW{n}"), "/healthz", "").assert_status(405);
        node.client(&format!("guess-{n}")).get(&format!("/v1/docs/{n}")).assert_status(401);
        node.operator().get(&format!("/v1/tenants/00000000-0000-0000-0000-00000000000{n}"));
    }
    t.get("/metrics").assert_problem(401, "unauthenticated");
    t.type_text("a", "hi");

    let scrape = Scrape::of(&node);
    assert_eq!(
        scrape.requests(""),
        [
            "GET /metrics 401 x1",
            "GET /v1/docs/{id} 401 x3",
            "GET /v1/tenants/{tenantId} 501 x3",
            "GET unmatched 404 x3",
            "other /healthz 405 x3",
        ]
    );
    assert_eq!(scrape.sum("annals_entries_appended_total", &[]), Some(2.0));
    assert_eq!(scrape.sum("annals_db_up", &[]), None);
}

#[test]
fn thousands_of_tenants_keep_their_series_and_a_passed_limit_is_reported() {
    let db = Database::fresh();
    let node = db.node();
    db.sql(
        "INSERT INTO annals.tenants (tenant_id, created_at)
         SELECT gen_random_uuid(), now() FROM generate_series(1, 2100)",
    );
    let scrape = Scrape::of(&node);
    assert_eq!(scrape.series("annals_stored_bytes").count(), 2100);
    assert_eq!(scrape.series("annals_removed_entries_total").count(), 3 * 2100);
    assert!(!scrape.0.contains("overflow") && !node.log().contains("ANNALS_MAX_SERIES"));

    let node = Node::memory_with(&[("ANNALS_MAX_SERIES", "1")]);
    ["/healthz", "/readyz", "/nowhere"].into_iter().for_each(|it| _ = node.anonymous().get(it));
    let overflow = [("otel_metric_overflow", "true")];
    assert_eq!(Scrape::of(&node).sum("annals_http_requests_total", &overflow), Some(2.0));
    assert!(node.log().contains("raise ANNALS_MAX_SERIES"), "{}", node.log());
}
