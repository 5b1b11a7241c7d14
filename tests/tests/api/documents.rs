//! Creating, loading, listing and deleting documents.

use annals_tests::*;

fn ids(t: &Tenant, query: &str) -> Vec<Value> {
    t.list(&format!("/v1/docs?{query}")).iter().map(|doc| doc["id"].clone()).collect()
}

#[test]
fn a_new_document_is_opaque_and_loads_at_seq_0() {
    for t in each_storage() {
        let made = t.put("/v1/docs/a", json!({"snapshot": {"k": 1}})).assert_status(201);
        let uid = made.str("uid").to_owned();
        made.assert_has(json!({"id": "a", "format": "opaque", "headSeq": 0, "earliestSeq": 0}));
        let loaded = t.get("/v1/docs/a").assert_status(200).assert_has(json!({
            "uid": uid, "format": "opaque", "snapshotSeq": 0, "snapshot": {"k": 1},
            "entries": [], "headSeq": 0, "earliestSeq": 0, "more": false,
        }));
        assert_eq!(loaded.header("content-type"), "application/json");
    }
}

#[test]
fn creating_again_changes_nothing() {
    for t in each_storage() {
        let made = t.create("a", "text", json!("first"));
        t.append("a", [insert(1, 5, "!")]).ok();
        t.put("/v1/docs/a", json!({"snapshot": 2, "format": "opaque"}))
            .assert_status(200)
            .assert_has(json!({"uid": made["uid"], "format": "text", "headSeq": 1}));
        assert_eq!(t.state("a", None), "first!");
    }
}

#[test]
fn of_racing_creations_one_wins() {
    for t in each_storage() {
        let replies = race(6, |n| t.put("/v1/docs/a", json!({"snapshot": n})).ok());
        let winners: Vec<_> = (0..6).filter(|&n| replies[n].status == 201).collect();
        assert_eq!(winners.len(), 1, "{replies:?}");
        assert!(replies.iter().all(|reply| reply["uid"] == replies[0]["uid"]), "{replies:?}");
        assert_eq!(t.state("a", 0), winners[0]);
    }
}

#[test]
fn a_refused_creation_stores_nothing() {
    for t in each_storage() {
        let put = |body: Value| t.put("/v1/docs/a", body);
        put(json!({})).assert_problem(400, "invalid_request").assert_detail("snapshot");
        put(json!({"snapshot": "", "format": "docx"}))
            .assert_problem(400, "invalid_request")
            .assert_detail("format")
            .assert_detail("text");
        put(json!({"snapshot": {}, "format": "text"})).assert_problem(422, "invalid_snapshot");
        t.put("/v1/docs/a", r#"{"snapshot":"\ud800","format":"text"}"#)
            .assert_problem(422, "invalid_snapshot");
        t.get("/v1/docs/a").assert_problem(404, "doc_not_found");
    }
}

#[test]
fn an_unknown_document_is_not_found_except_where_there_is_nothing_to_do() {
    for t in each_storage() {
        for reply in [
            t.get("/v1/docs/a"),
            t.get("/v1/docs/a/history"),
            t.get("/v1/docs/a/entries"),
            t.get("/v1/docs/a/state"),
            t.append("a", [entry(1, json!([]))]),
            t.put("/v1/docs/a/snapshots/0", json!({"snapshot": 1})),
            t.put("/v1/docs/a/comments/c", json!({"createdAt": 1})),
        ] {
            reply.assert_problem(404, "doc_not_found");
        }
        t.get("/v1/docs/a/comments").ok().assert_has(json!({"items": [], "next": null}));
        t.post("/v1/docs/a/prune", json!({"keepSnapshots": 1})).assert_status(200);
        t.delete("/v1/docs/a/comments/c").assert_status(204);
        t.delete("/v1/docs/a").assert_status(204);
        assert!(ids(&t, "").is_empty());
    }
}

#[test]
fn documents_are_listed_by_literal_prefix_in_pages() {
    for t in each_storage() {
        for id in ["b", "a_1", "ax1", "a%", "B", "a/é", "a/z"] {
            t.create(id, "opaque", json!(null));
        }
        assert_eq!(ids(&t, "limit=2"), ["B", "a%", "a/z", "a/é", "a_1", "ax1", "b"]);
        assert_eq!(ids(&t, "prefix=a_"), ["a_1"]);
        assert_eq!(ids(&t, "prefix=a%25"), ["a%"]);
        assert_eq!(ids(&t, "prefix=a%2F&limit=1"), ["a/z", "a/é"]);
        t.get("/v1/docs?limit=7").ok().assert_has(json!({"next": null}));
        t.get("/v1/docs?prefix=c").ok().assert_has(json!({"items": [], "next": null}));
    }
}

#[test]
fn a_listed_document_shows_its_head_and_times() {
    for t in each_storage() {
        t.type_text("a", "hi");
        let (doc, last) = (&t.list("/v1/docs")[0], &t.entries("a")[1]);
        assert_eq!(
            json!([doc["id"], doc["format"], doc["headSeq"], doc["earliestSeq"], doc["updatedAt"]]),
            json!(["a", "text", 2, 0, last["createdAt"]])
        );
        assert!(doc["createdAt"].as_str().unwrap() <= doc["updatedAt"].as_str().unwrap());
    }
}

#[test]
fn an_editor_left_open_cannot_bring_a_deleted_document_back() {
    for t in each_storage() {
        let old = t.create("a", "text", json!("secret"))["uid"].clone();
        t.append("a", [insert(1, 0, "my ")]).ok();
        t.put("/v1/docs/a/comments/c", json!({"createdAt": 1})).ok();
        let is_memory = t.node().printed_key().is_some();
        t.delete("/v1/docs/a").assert_status(if is_memory { 204 } else { 200 });
        t.append("a", [insert(2, 0, "x")]).assert_problem(404, "doc_not_found");
        t.get("/v1/docs/a/state").assert_problem(404, "doc_not_found");

        let new = t.create("a", "text", json!(""))["uid"].clone();
        assert_ne!(new, old);
        let append = |uid| json!({"uid": uid, "entries": [insert(1, 0, "x")]});
        t.post("/v1/docs/a/entries", append(&old)).assert_problem(404, "doc_not_found");
        t.put("/v1/docs/a/snapshots/0", json!({"uid": old, "snapshot": ""}))
            .assert_problem(404, "doc_not_found");
        t.post("/v1/docs/a/entries", append(&new)).ok();
        assert_eq!(t.state("a", None), "x");
        assert!(t.list("/v1/docs/a/comments").is_empty());
    }
}

#[test]
fn deleting_leaves_no_row_of_the_document() {
    let t = tenant();
    let db = t.node().database();
    let filled = || {
        let rows = |table| format!("SELECT 1 FROM {table} WHERE tenant_id = '{}'", t.id());
        let tables = ["documents", "segments", "snapshots", "actors", "comments", "unsealed"];
        tables.map(|table| !db.sql(&rows(format!("annals.{table}"))).is_empty())
    };
    t.type_text("a", "hello");
    t.spill();
    t.put("/v1/docs/a/comments/c", json!({"createdAt": 1})).ok();
    assert_eq!(filled(), [true; 6]);
    t.delete("/v1/docs/a").ok();
    assert_eq!(filled(), [false; 6]);
}
