//! Restoring a version.

use super::*;

#[test]
fn a_restore_is_one_more_entry_and_spares_what_both_versions_have() {
    everywhere(|t| {
        conversation(t);
        let before = t.entries("a");
        t.post("/v1/docs/a/restore", json!({"seq": 1, "userId": "di"}))
            .assert_has(json!({"headSeq": 6}));
        assert_eq!(t.entries("a")[..5], before);
        t.get("/v1/docs/a/blame").assert_has(json!({"seq": 6, "spans": [
            span("> ", None, 0, 0),
            span("H", Some("bo"), 1, 1),
            {"text": "ello", "userId": "bo", "firstSeq": 1, "lastSeq": 1, "placed": {"userId": "di", "seq": 6}},
        ]}));

        for (head, seq) in (7..).zip([5, 7, 0, 3]) {
            t.post("/v1/docs/a/restore", json!({"seq": seq})).assert_has(json!({"headSeq": head}));
            assert_eq!(t.state("a", None), t.state("a", seq));
        }
    });
}

#[test]
fn a_refused_restore_stores_nothing() {
    everywhere(|t| {
        conversation(t);
        prune_to(t, 2);
        for (body, status, code) in [
            (json!({"seq": 1}), 410, "history_pruned"),
            (json!({"seq": 6}), 404, "not_found"),
            (json!({}), 400, "invalid_request"),
            (json!({"seq": 2, "user": "di"}), 400, "invalid_request"),
            (
                json!({"seq": 2, "uid": "00000000-0000-0000-0000-000000000000"}),
                404,
                "doc_not_found",
            ),
        ] {
            t.post("/v1/docs/a/restore", body).assert_problem(status, code);
        }
        assert_eq!(t.head("a"), 5);
    });
    let t = tenant();
    conversation(&t);
    let reader = t.scoped(&["read"]);
    reader.post("/v1/docs/a/restore", json!({"seq": 1})).assert_problem(403, "forbidden");
}

#[test]
fn restores_beside_writers_on_two_nodes_give_exactly_the_old_content() {
    let db = Database::fresh();
    let first = db.node().tenant();
    let nodes = [first.via(&db.node()), first];
    conversation(&nodes[0]);
    race(4, |racer| {
        let t = &nodes[racer % 2];
        for _ in 0..10 {
            if racer < 2 {
                let restored = t.post("/v1/docs/a/restore", json!({"seq": 2})).ok();
                assert_eq!(t.state("a", restored["headSeq"].as_u64()), "> Hello world");
            } else {
                let reply = t.append("a", [insert(t.head("a") + 1, 0, "x")]);
                assert!([200, 409].contains(&reply.status), "{reply:?}");
            }
        }
    });
}
