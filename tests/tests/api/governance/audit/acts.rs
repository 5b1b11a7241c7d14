//! What leaves a row, and what does not.

use annals_tests::*;

use super::{column, key, rows};

/// Runs `act`, and compares the rows that it added: each as `[action, refusal, docId, details]`.
#[track_caller]
fn check(t: &Tenant, act: impl FnOnce() -> Reply, expected: Value) {
    let before = rows(t, "").len();
    let reply = act();
    let brief = |row: &Value| json!([row["action"], row["refusal"], row["docId"], row["details"]]);
    assert_eq!(Value::from_iter(rows(t, "")[before..].iter().map(brief)), expected, "{reply:?}");
}

#[test]
fn keys_are_audited_with_who_issued_and_revoked_them() {
    let t = tenant();
    let first = format!("key:{}", t.list("/v1/keys")[0]["keyId"].as_str().unwrap());
    let new = json!({"name": "sync", "scopes": ["write"], "expiresAt": "2999-01-01T00:00:00Z"});
    let issued = t.post("/v1/keys", new).ok();
    let path = format!("/v1/tenants/{}/keys/{}", t.id(), issued.str("keyId"));
    t.node().operator().delete(&path).ok();
    t.node().operator().delete(&path).assert_status(404);

    let log = rows(&t, "");
    assert_eq!(column(&log, "number"), json!([1, 2, 3, 4]));
    let actions = json!(["tenant.create", "key.create", "key.create", "key.revoke"]);
    assert_eq!(column(&log, "action"), actions);
    assert_eq!(column(&log, "actor"), json!(["operator", "operator", first, "operator"]));
    assert_eq!(column(&log, "actorName"), json!([null, null, "first key", null]));
    let (id, expiry) = (&issued["keyId"], "2999-01-01T00:00:00.000Z");
    assert_eq!(log[2]["details"], json!({"keyId": id, "scopes": ["write"], "expiresAt": expiry}));
    assert_eq!(log[3]["details"], json!({"keyId": id}));
}

#[test]
fn imports_exports_and_restores_are_audited() {
    let (source, t) = (tenant(), tenant());
    source.type_text("a", "one");
    let archive = || source.get("/v1/export").ok().text;
    let import = || t.post("/v1/import", archive()).ok();
    let imported = |details| json!([["document.import", null, "a", details]]);
    check(&t, import, imported(json!({"created": true, "entries": 3, "headSeq": 3})));
    check(&t, import, json!([]));
    source.append("a", [insert(4, 0, "x")]).ok();
    check(&t, import, imported(json!({"created": false, "entries": 1, "headSeq": 4})));

    check(&t, || t.get("/v1/docs/a/export").ok(), json!([["document.export", null, "a", {}]]));
    check(&t, || t.get("/v1/export").ok(), json!([["tenant.export", null, null, {}]]));
    check(&t, || t.get("/v1/docs/b/export").assert_status(404), json!([]));

    let restore = || t.post("/v1/docs/a/restore", json!({"seq": 2, "userId": "bo"})).ok();
    check(&t, restore, json!([["document.restore", null, "a", {"seq": 2, "headSeq": 5}]]));
}

#[test]
fn what_loses_a_snapshot_a_version_or_a_thread_is_audited_and_what_adds_one_is_not() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    t.fill("a", 1..=2);
    let thread = json!({"threadCreatedAt": "1970-01-01T00:00:00.001Z"});
    for (path, [first, second], replaced, deleted) in [
        (
            "snapshots/2",
            [json!({"snapshot": 1}), json!({"snapshot": 2})],
            json!(["snapshot.replace", null, "a", {"seq": 2}]),
            None,
        ),
        (
            "versions/v",
            [json!({"seq": 0}), json!({"seq": 2})],
            json!(["version.move", null, "a", {"seq": 0, "toSeq": 2}]),
            Some(json!(["version.delete", null, "a", {"seq": 2}])),
        ),
        (
            "comments/c",
            [json!({"createdAt": 1}), json!({"createdAt": 1, "text": "new"})],
            json!(["comment.replace", null, "a", thread]),
            Some(json!(["comment.delete", null, "a", thread])),
        ),
    ] {
        let path = &format!("/v1/docs/a/{path}");
        check(&t, || t.put(path, &first).ok(), json!([]));
        check(&t, || t.put(path, &first).ok(), json!([]));
        check(&t, || t.put(path, &second).ok(), json!([replaced]));
        if let Some(deleted) = deleted {
            check(&t, || t.delete(path).ok(), json!([deleted]));
            check(&t, || t.delete(path).ok(), json!([]));
        }
    }
}

#[test]
fn a_change_fails_with_its_row() {
    let t = Database::fresh().node().tenant();
    let db = t.node().database();
    t.type_text("a", "one");
    t.put("/v1/docs/a/versions/v", json!({"seq": 1})).ok();
    db.sql("ALTER TABLE annals.audit ADD CHECK (false) NOT VALID");

    t.post("/v1/keys", json!({"name": "unseen", "scopes": ["admin"]})).assert_status(500);
    t.post("/v1/import", json!({"type": "document", "id": "b", "snapshot": 0})).assert_status(500);
    t.delete("/v1/docs/a/versions/v").assert_status(500);
    assert_eq!(t.list("/v1/docs/a/versions").len(), 1);
    for path in ["/v1/docs/a/state?seq=1", "/v1/docs/a/state?seq=1", "/v1/docs/a/export"] {
        t.get(path).assert_status(500);
    }
    assert_eq!((t.list("/v1/keys").len(), t.list("/v1/docs").len()), (1, 1));
    t.append("a", [insert(4, 3, "!")]).ok();
    assert_eq!(t.state("a", None), "one!");
}

#[test]
fn a_missing_scope_is_audited_as_the_act_that_was_tried() {
    let t = tenant();
    t.create("a/b", "opaque", json!(0));
    let (writer, actor) = key(&t, "sync", &["write"]);
    let refused = |action, doc: Option<&str>, route, scope| json!([[action, "forbidden", doc, {"route": route, "scope": scope}]]);
    for _ in 0..2 {
        let erase = || writer.delete("/v1/docs/a%2Fb").assert_status(403);
        check(&t, erase, refused("document.erase", Some("a/b"), "DELETE /v1/docs/{id}", "erase"));
    }
    let widen = || writer.post("/v1/keys", json!({"name": "x", "scopes": ["admin"]}));
    check(&t, widen, refused("key.create", None, "POST /v1/keys", "admin"));
    let replace = || writer.put("/v1/docs/a%2Fb/snapshots/0", json!({"snapshot": 1}));
    check(&t, replace, json!([["snapshot.replace", "forbidden", "a/b", {"seq": 0}]]));
    let offer =
        || writer.put("/v1/docs/a%2Fb/snapshots/0", json!({"snapshot": 1, "replace": false}));
    check(&t, || offer().assert_problem(409, "already_exists"), json!([]));

    let load = || writer.get("/v1/docs/a%2Fb").assert_status(403);
    check(&t, load, refused("request", Some("a/b"), "GET /v1/docs/{id}", "read"));
    check(&t, load, json!([]));
    assert_eq!(column(&rows(&t, "refused=true"), "actor"), json!(vec![actor; 5]));
}

#[test]
fn a_refusal_stores_no_id_from_its_path() {
    let t = tenant();
    let (doc, name) = (unique(), unique());
    let reader = t.scoped(&["read"]);
    reader.delete(&format!("/v1/docs/{doc}/versions/{name}")).assert_status(403);
    reader.delete("/v1/docs/%00").assert_status(403);
    assert_eq!(column(&rows(&t, &format!("doc={doc}")), "action"), json!(["version.delete"]));
    let stored = format!("SELECT audit::text FROM annals.audit WHERE tenant_id = '{}'", t.id());
    let stored = t.node().database().sql(&stored).concat();
    assert!(stored.contains("document.erase") && !stored.contains(&doc) && !stored.contains(&name));
}
