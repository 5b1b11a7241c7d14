//! Placing, listing and releasing.

use annals_tests::*;

use super::{KINDS, release, rows};

#[test]
fn holds_are_listed_until_they_are_released() {
    let t = tenant();
    let reason = "Smith v. Jones\r\n<b>2024</b>";
    let place = |hold: Value| t.post("/v1/holds", &hold).assert_status(201).assert_has(hold);
    let whole = place(json!({"kind": "tenant", "reason": reason})).assert_has(json!({"id": null}));
    let user = place(json!({"kind": "user", "id": "ann", "reason": "é".repeat(2000)}));
    let mut both = [whole.json().clone(), user.json().clone()];
    both.sort_by_key(|hold| (hold["createdAt"].to_string(), hold["holdId"].to_string()));
    assert_eq!(t.list("/v1/holds?limit=1"), both);

    let path = format!("/v1/holds/{}", whole.str("holdId"));
    assert_eq!(t.get(&path).ok().json(), whole.json());
    release(&t, whole.str("holdId"));
    assert_eq!(t.list("/v1/holds"), [user.json().clone()]);
    for reply in [t.get(&path), t.get(&format!("{path}/documents")), t.delete(&path)] {
        reply.assert_problem(404, "not_found").assert_detail("released");
    }
}

#[test]
fn a_bad_hold_is_refused_with_its_cause() {
    let t = tenant();
    for (hold, cause) in [
        (json!({"kind": "folder", "id": "a", "reason": "r"}), "`prefix`"),
        (json!({"kind": "document", "reason": "r"}), "id: say which"),
        (json!({"kind": "prefix", "id": "", "reason": "r"}), "the kind `tenant`"),
        (json!({"kind": "tenant", "id": "a", "reason": "r"}), "leave it out"),
        (json!({"kind": "user", "id": "a\0", "reason": "r"}), "control characters"),
        (json!({"kind": "prefix", "id": "a".repeat(513), "reason": "r"}), "512 bytes"),
        (json!({"kind": "document", "id": "..", "reason": "r"}), "`..`"),
        (json!({"kind": "tenant"}), "reason"),
        (json!({"kind": "tenant", "reason": " \n"}), "reason: say why"),
        (json!({"kind": "tenant", "reason": "a\0"}), "reason: must not"),
        (json!({"kind": "tenant", "reason": "a".repeat(2001)}), "2000 characters"),
        (json!({"kind": "tenant", "reason": "r", "docId": "a"}), "docId"),
    ] {
        t.post("/v1/holds", hold).assert_problem(400, "invalid_request").assert_detail(cause);
    }
    t.delete("/v1/holds/7").assert_problem(400, "invalid_request").assert_detail("holdId");
    assert!(t.list("/v1/holds").is_empty());
}

#[test]
fn holds_need_the_admin_scope_and_postgres() {
    let t = tenant();
    let path = format!("/v1/holds/{}", t.hold("tenant", ""));
    let calls = |t: &Tenant| {
        let placed = t.post("/v1/holds", json!({"kind": "tenant", "reason": "r"}));
        let covered = t.get(&format!("{path}/documents"));
        [placed, t.get("/v1/holds"), t.get(&path), covered, t.delete(&path)]
    };
    for reply in calls(&t.scoped(&["read", "write", "prune", "erase"])) {
        reply.assert_problem(403, "forbidden");
    }
    for reply in calls(&Node::memory_with(&[]).tenant()) {
        reply.assert_problem(501, "needs_postgres");
    }
}

#[test]
fn a_released_hold_leaves_audit_rows_and_no_names() {
    let (t, secret) = (tenant(), unique());
    let mut expected = Vec::new();
    for (kind, id) in KINDS {
        let id = if id.is_empty() { "" } else { &secret };
        let hold = t.post("/v1/holds", json!({"kind": kind, "id": id, "reason": secret})).ok();
        let hold = hold.str("holdId");
        release(&t, hold);
        let names_subject = matches!(kind, "document" | "user");
        expected.extend(["place", "release"].map(|a| format!("hold.{a}|{hold}|{names_subject}")));
    }
    let columns = "action, details::json->>'holdId', (num_nonnulls(doc_hash, user_hash) = 1)::text";
    assert_eq!(rows(&t, columns, "audit", "AND action LIKE 'hold.%' ORDER BY number"), expected);
    for table in ["audit", "holds"] {
        assert!(!rows(&t, &format!("{table}::text"), table, "").concat().contains(&secret));
    }
}
