//! Requests that erase nothing, and what a receipt proves.

use annals_model::{governance::Receipt, signature::PublicKey};

use super::*;

#[test]
fn a_wrong_request_names_its_fault_and_erases_nothing() {
    let t = tenant();
    t.type_text("a", "x");
    let before = archive(&t);
    for (request, cause) in [
        (json!({"id": "a"}), "kind"),
        (json!({"kind": "doc", "id": "a"}), "history"),
        (json!({"kind": "tenant", "id": "a"}), "operator"),
        (json!({"kind": "user", "id": ""}), "id: "),
        (json!({"kind": "document", "id": "a", "dryrun": true}), "dryRun"),
        (json!({"kind": "document", "id": "a", "dryRun": "true"}), "dryRun"),
        (json!({"kind": "history", "id": "a", "comments": "delete"}), "comments: "),
        (json!({"kind": "user", "id": "ann", "comments": "remove"}), "delete"),
        (json!({"kind": "user", "id": "ann", "reason": "x".repeat(1001)}), "reason: "),
    ] {
        t.post("/v1/erasures", request).assert_problem(400, "invalid_request").assert_detail(cause);
    }
    for (kind, code) in
        [("document", "doc_not_found"), ("history", "doc_not_found"), ("user", "not_found")]
    {
        for dry in [true, false] {
            let request = json!({"kind": kind, "id": "nobody", "dryRun": dry});
            t.post("/v1/erasures", request).assert_problem(404, code);
        }
    }
    let others = t.scoped(&["read", "write", "prune", "admin"]);
    others.post("/v1/erasures", user("ann")).assert_problem(403, "forbidden");
    assert_eq!((archive(&t), t.list("/v1/erasures")), (before, vec![]));

    t.delete("/v1/docs/a").ok();
    let again = t.post("/v1/erasures", json!({"kind": "document", "id": "a"}));
    again.assert_problem(404, "doc_not_found").assert_has(json!({"erased": true}));
    let memory = Node::memory().tenant();
    memory.post("/v1/erasures", user("ann")).assert_problem(501, "needs_postgres");
}

#[test]
fn a_hold_refuses_an_erasure_and_the_attempt_is_audited() {
    for (kind, id) in [("tenant", ""), ("user", "ann")] {
        let t = tenant();
        t.type_text("a", "x");
        let (before, _release) = (archive(&t), hold(&t, kind, id));
        for (kind, id) in [("document", "a"), ("history", "a"), ("user", "ann")] {
            for dry in [true, false] {
                let request = json!({"kind": kind, "id": id, "dryRun": dry});
                t.post("/v1/erasures", request).assert_problem(409, "legal_hold");
            }
        }
        t.delete("/v1/docs/a").assert_problem(409, "legal_hold");
        assert_eq!((archive(&t), t.list("/v1/erasures")), (before, vec![]));
        let refused = t.node().database().sql(&format!(
            "SELECT action FROM annals.audit
             WHERE tenant_id = '{}' AND refusal = 'legal_hold' ORDER BY number",
            t.id()
        ));
        assert_eq!(refused, ["document.erase", "history.erase", "user.erase", "document.erase"]);
    }
}

#[test]
fn the_signature_covers_every_field_of_every_kind_of_receipt() {
    let t = tenant();
    t.type_text("a", "x");
    let key: PublicKey = t.get("/v1/signing-key").str("publicKey").parse().unwrap();
    for (kind, id) in [("user", "ann"), ("history", "a"), ("document", "a")] {
        let receipt = erase(&t, json!({"kind": kind, "id": id, "reason": "№ 7\u{0}"}));
        let fields = receipt.json().as_object().unwrap();
        assert!(key.has_signed::<Receipt>(fields.clone()));
        for name in fields.keys() {
            let mut changed = fields.clone();
            changed[name] = json!("0");
            assert!(!key.has_signed::<Receipt>(changed), "{name}");
        }
    }
}
