//! What a restore records, restoring once with `ifHead`, and restoring a named version.

use annals_model::{Entry, Seq};

use super::*;

/// For each format: a first state, and a patch that changes it.
fn formats() -> [(&'static str, Value, Value); 4] {
    let slate = json!({"type": "insert_text", "path": [0, 0], "offset": 0, "text": "Not "});
    [
        ("text", json!("signed"), json!({"at": 0, "insert": "Not "})),
        ("slate", json!([{"children": [{"text": "signed"}]}]), slate),
        ("json-patch", json!({"a": [1]}), json!({"op": "add", "path": "/a/0", "value": 0})),
        // "Hi" in the root `t`, and the deletion of its "i".
        ("yjs", json!("AQEBAAQBAXQCSGkA"), json!("AAEBAQEB")),
    ]
}

fn content(t: &Tenant, doc: &str) -> Value {
    let state = t.get(&format!("/v1/docs/{doc}/state")).ok();
    state.json().get("json").unwrap_or(&state["state"]).clone()
}

fn restored_from(t: &Tenant, doc: &str) -> Vec<Option<u64>> {
    let page = t.get(&format!("/v1/docs/{doc}/entries")).ok();
    let page: std::collections::BTreeMap<String, annals_model::Json> =
        serde_json::from_str(&page.text).unwrap();
    let entries: Vec<Entry> = page["entries"].to().unwrap();
    entries.iter().map(|entry| entry.restored_from().map(Seq::get)).collect()
}

#[test]
fn a_repeat_answers_as_the_first_did_and_any_other_head_conflicts() {
    everywhere(|t| {
        for (doc, start, patch) in formats() {
            t.create(doc, doc, start);
            t.append(doc, [edit(1, Some("ann"), patch)]).ok();
            let restore = |body: Value| t.post(&format!("/v1/docs/{doc}/restore"), body);
            let first = json!({"seq": 0, "ifHead": 1, "userId": "bo"});
            restore(first.clone()).assert_has(json!({"headSeq": 2}));
            restore(json!({"seq": 1, "ifHead": 2})).assert_has(json!({"headSeq": 3}));
            // This one changes nothing, and is recorded all the same.
            restore(json!({"seq": 3, "ifHead": 3})).assert_has(json!({"headSeq": 4}));
            restore(json!({"seq": 3, "ifHead": 3})).assert_has(json!({"headSeq": 4}));
            restore(first).assert_has(json!({"headSeq": 2}));
            for other in [
                json!({"seq": 1, "ifHead": 1, "userId": "bo"}),
                json!({"seq": 0, "ifHead": 1, "userId": "cy"}),
                json!({"seq": 0, "ifHead": 0, "userId": "ann"}),
                json!({"seq": 0, "ifHead": 5}),
            ] {
                assert_eq!(restore(other).assert_problem(409, "seq_conflict")["headSeq"], 4);
            }
            assert_eq!(restored_from(t, doc), [None, Some(0), Some(1), Some(3)], "{doc}");
        }
    });
}

#[test]
fn one_request_sent_to_two_nodes_at_once_makes_one_entry_and_one_audit_row() {
    let db = Database::fresh();
    let first = db.node().tenant();
    let nodes = [first.via(&db.node()), first];
    for (doc, start, patch) in formats() {
        nodes[0].create(doc, doc, start);
        nodes[0].append(doc, [edit(1, Some("ann"), patch)]).ok();
        race(4, |racer| {
            let (t, body) = (&nodes[racer % 2], json!({"seq": 0, "ifHead": 1}));
            t.post(&format!("/v1/docs/{doc}/restore"), body).assert_has(json!({"headSeq": 2}));
        });
        assert_eq!(nodes[0].head(doc), 2);
    }
    assert_eq!(nodes[0].list("/v1/audit?action=document.restore").len(), 4);
}

#[test]
fn the_record_outlives_the_erasure_of_the_restorer_and_an_export() {
    let (t, other) = (tenant(), tenant());
    let body = json!({"seq": 0, "ifHead": 1, "userId": "bo"});
    for (doc, start, patch) in formats() {
        t.create(doc, doc, start);
        t.append(doc, [edit(1, Some("ann"), patch)]).ok();
        t.post(&format!("/v1/docs/{doc}/restore"), body.clone()).ok();
    }
    t.post("/v1/erasures", json!({"kind": "user", "id": "bo"})).ok();
    other.post("/v1/import", &t.get("/v1/export").ok().text).ok();
    for (doc, ..) in formats() {
        assert_eq!(other.entries(doc)[1]["clientId"], "");
        assert_eq!(restored_from(&other, doc), [None, Some(0)]);
        t.post(&format!("/v1/docs/{doc}/restore"), body.clone()).assert_has(json!({"headSeq": 2}));
    }
}

#[test]
fn a_named_version_is_restored_after_its_history_was_pruned() {
    for t in each_storage() {
        for (doc, start, patch) in formats() {
            let at = |route: &str| format!("/v1/docs/{doc}/{route}");
            t.create(doc, doc, start);
            let signed = content(&t, doc);
            t.put(&at("versions/Signed"), json!({"seq": 0})).ok();
            t.append(doc, [edit(1, Some("ann"), patch)]).ok();
            t.put(&at("snapshots/1"), json!({"snapshot": t.state(doc, 1)})).ok();
            t.post(&at("prune"), json!({"keepSnapshots": 1})).assert_has(json!({"earliestSeq": 1}));
            assert_ne!(content(&t, doc), signed);

            for _ in 0..2 {
                t.post(&at("restore"), json!({"version": "Signed", "ifHead": 1}))
                    .assert_has(json!({"headSeq": 2}));
            }
            assert_eq!((content(&t, doc), restored_from(&t, doc)), (signed, vec![Some(0)]));
            t.post(&at("restore"), json!({"version": "Unknown"})).assert_problem(404, "not_found");
            t.post(&at("restore"), json!({"version": "Signed", "seq": 1}))
                .assert_problem(400, "invalid_request");
        }
        t.post("/v1/docs/text/restore", json!({"seq": 1, "roots": ["t"]}))
            .assert_problem(400, "invalid_request");
    }
}

#[test]
fn an_entry_whose_audit_row_cannot_be_written_is_not_stored() {
    let db = Database::fresh();
    let t = db.node().tenant();
    conversation(&t);
    db.sql("ALTER TABLE annals.audit ADD CHECK (action <> 'document.restore')");
    t.post("/v1/docs/a/restore", json!({"seq": 1})).assert_status(500);
    assert_eq!((t.head("a"), t.state("a", None)), (5, json!("> Hi 😀orld!")));
}

#[test]
fn a_restore_that_is_under_way_brings_back_nothing_that_an_erasure_removed() {
    let db = Database::fresh();
    let t = db.node().tenant();
    conversation(&t);
    let gate = t.lock_documents("true");
    std::thread::scope(|scope| {
        let erasure = json!({"kind": "history", "id": "a"});
        let erase = stall(scope, &db, || t.post("/v1/erasures", erasure));
        let restore = stall(scope, &db, || t.post("/v1/docs/a/restore", json!({"seq": 2})));
        drop(gate);
        erase.join().unwrap().ok();
        restore.join().unwrap().assert_problem(410, "history_pruned");
    });
    assert_eq!(t.head("a"), 5);
}
