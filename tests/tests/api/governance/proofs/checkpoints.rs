//! What only a checkpoint shows.

use annals_tests::*;

use super::*;

#[test]
fn a_rollback_shows_only_against_a_checkpoint() {
    let t = scene();
    let restore = backup(&t);
    t.append("a", [word(9, "nine "), word(10, "ten ")]).ok();
    let kept = checkpoint(&t);
    assert_eq!((&kept["seq"], &kept["docId"]), (&json!(10), &json!("a")));
    assert_eq!(assert_sound(&t, &kept)["checkpoint"], "matches");

    sql(&t, &restore);
    assert_sound(&t, &Value::Null);
    assert_eq!(problem(&t, &kept), "rolled_back 9 10");

    let other = t.via(&t.node().database().node());
    other.append("a", (9..=11).map(|seq| word(seq, "other "))).ok();
    assert_sound(&t, &Value::Null);
    assert_eq!(problem(&t, &kept), "history_differs 1 10");
}

#[test]
fn undoing_a_prune_shows_although_the_head_is_the_same() {
    let t = scene();
    let restore = backup(&t);
    t.post("/v1/docs/a/prune", json!({"keepSnapshots": 1})).ok();
    let kept = checkpoint(&t);
    sql(&t, &restore);
    assert_eq!(problem(&t, &kept), "rolled_back");
}

#[test]
fn a_checkpoint_counts_only_as_it_was_given_and_for_its_own_document() {
    let t = scene();
    let kept = checkpoint(&t);
    let changes = [
        ("seq", json!(7)),
        ("epoch", json!(1)),
        ("hash", json!("0".repeat(64))),
        ("signature", json!("?")),
    ];
    for (field, value) in changes {
        let mut changed = kept.clone();
        changed[field] = value;
        assert_eq!(problem(&t, &changed), "invalid_checkpoint", "{field}");
    }
    t.create("b", "text", json!(""));
    assert_eq!(problem(&t, t.get("/v1/docs/b/checkpoint").ok().json()), "other_document");
    assert_eq!(problem(&t, &checkpoint(&scene())), "other_document");

    t.delete("/v1/docs/a").ok();
    let erased = t.post("/v1/docs/a/verify", json!({"checkpoint": kept}));
    erased.assert_problem(404, "doc_not_found").assert_has(json!({"erased": true}));
    t.create("a", "text", json!(""));
    assert_eq!(problem(&t, &kept), "other_document");
}

#[test]
fn requests_may_have_no_body_and_refusals_name_their_cause() {
    let t = scene().scoped(&["read"]);
    t.post("/v1/docs/a/verify", "").assert_has(json!({"ok": true}));
    for (body, cause) in [(checkpoint(&t), "`checkpoint`"), (json!({"checkpoint": {}}), "missing")]
    {
        t.post("/v1/docs/a/verify", body)
            .assert_problem(400, "invalid_request")
            .assert_detail(cause);
    }
    let memory = Node::memory().tenant();
    for (t, status, code) in [(t, 404, "doc_not_found"), (memory, 501, "needs_postgres")] {
        t.get("/v1/docs/b/checkpoint").assert_problem(status, code);
        t.post("/v1/docs/b/verify", "").assert_problem(status, code);
    }
}
