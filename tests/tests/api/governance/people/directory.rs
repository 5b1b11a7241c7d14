//! Listing people, and one person's counts.

use annals_tests::*;

use super::{by, office};

fn counts(t: &Tenant, user: &str) -> Value {
    let counts = &t.get(&format!("/v1/users/{}", encode(user))).ok()["counts"];
    json!([counts["documents"], counts["entries"], counts["messages"]])
}

#[test]
fn writers_and_commenters_are_listed_once_in_byte_order() {
    let t = office();
    t.append("notes", [by("Zoë/1", 4, json!([]))]).ok();
    let people = [("Zoë/1", 1), ("ann", 3), ("bo", 1), ("cy", 1)];
    let people = people.map(|(user, documents)| json!({"userId": user, "documents": documents}));
    for limit in [1, 3, 4, 100] {
        assert_eq!(t.list(&format!("/v1/users?limit={limit}")), people);
    }
    assert_eq!(counts(&t, "Zoë/1"), json!([1, 1, 0]));
    assert!(tenant().list("/v1/users").is_empty());
}

#[test]
fn a_person_has_totals_and_pages_of_documents() {
    let t = office();
    let first = t.get("/v1/users/ann?limit=2").ok();
    let rest = t.get(&format!("/v1/users/ann?cursor={}", first.str("next"))).ok();
    let brief = |doc: &Value| json!([doc["id"], doc["entries"], doc["messages"], doc["lastSeq"]]);
    let documents = [&first, &rest].into_iter().flat_map(|page| page.array("documents"));
    assert_eq!(
        Value::from_iter(documents.map(brief)),
        json!([["brief", 0, 1, null], ["essay", 2, 0, 3], ["notes", 3, 0, 3]])
    );
    rest.assert_has(json!({
        "counts": {"documents": 3, "entries": 5, "messages": 1},
        "firstAt": t.entries("essay")[0]["createdAt"],
        "lastAt": t.entries("notes")[2]["createdAt"],
        "next": null,
    }));
}

#[test]
fn counts_follow_appends_prunes_and_deletions() {
    let t = office();
    assert_eq!(counts(&t, "ann"), json!([3, 5, 1]));
    t.fill("notes", 4..=6);
    assert_eq!(counts(&t, "ann"), json!([3, 8, 1]));
    t.put("/v1/docs/notes/snapshots/5", json!({"snapshot": 5})).ok();
    t.post("/v1/docs/notes/prune", json!({"keepSnapshots": 1})).ok();
    t.delete("/v1/docs/brief/comments/t").ok();
    t.delete("/v1/docs/essay").ok();
    assert_eq!(counts(&t, "ann"), json!([1, 1, 0]));
    assert_eq!(t.list("/v1/users"), [json!({"userId": "ann", "documents": 1})]);
    for path in ["bo", "cy", "Ann", "bo/export"] {
        t.get(&format!("/v1/users/{path}")).assert_problem(404, "not_found");
    }
}

#[test]
fn it_takes_the_read_scope_and_postgresql() {
    let (t, memory) = (office(), Node::memory().tenant());
    let (reader, others) = (t.scoped(&["read"]), t.scoped(&["write", "prune", "erase", "admin"]));
    for path in ["/v1/users", "/v1/users/ann", "/v1/users/ann/export"] {
        reader.get(path).ok();
        others.get(path).assert_problem(403, "forbidden");
        memory.get(path).assert_problem(501, "needs_postgres");
    }
    let refused = t.list("/v1/audit?action=user.export&refused=true&user=ann");
    assert_eq!(refused.len(), 1);
}
