//! A node remembers a key that it has just checked, and still refuses it the moment that it ends.

use annals_store::world::now;
use annals_tests::*;

/// Each way through the routes that take a remembered key, also to a refusal of another kind.
fn calls() -> Vec<(&'static str, &'static str, String)> {
    let entries = |entry: Value| json!({"entries": [entry]}).to_string();
    let batch = |doc, entry: Value| json!({"appends": [{"docId": doc, "entries": [entry]}]});
    let reads = [
        "/v1/docs/a",
        "/v1/docs/missing",
        "/v1/docs/a/history",
        "/v1/docs/a/entries",
        "/v1/docs/a/state",
        "/v1/docs/a/state?seq=2",
        "/v1/docs/a/state?time=2999-01-01T00:00:00Z",
    ];
    let writes = [
        ("POST", "/v1/docs/a/entries", entries(insert(6, 5, "!"))),
        ("POST", "/v1/docs/a/entries", entries(insert(6, 5, &"!".repeat(5000)))),
        ("POST", "/v1/docs/a/entries", entries(insert(5, 4, "o"))),
        ("POST", "/v1/docs/a/entries", entries(insert(9, 0, "!"))),
        ("POST", "/v1/docs/a/entries", entries(insert(6, 99, "!"))),
        ("POST", "/v1/docs/a/entries", json!({"entries": []}).to_string()),
        ("POST", "/v1/docs/log/entries", entries(entry(4, json!([])))),
        ("POST", "/v1/docs/missing/entries", entries(entry(1, json!([])))),
        ("POST", "/v1/batch", batch("a", insert(6, 5, "!")).to_string()),
        ("POST", "/v1/batch", batch("log", entry(4, json!([]))).to_string()),
        ("POST", "/v1/batch", json!({"appends": []}).to_string()),
        ("POST", "/v1/batch", batch("a", json!("malformed")).to_string()),
        ("POST", "/v1/batch", batch("a", json!({"clientId": "c", "patches": []})).to_string()),
        ("PUT", "/v1/docs/a", json!({"snapshot": 0}).to_string()),
        ("PUT", "/v1/docs/new", json!({"snapshot": 0}).to_string()),
        ("PUT", "/v1/docs/a/snapshots/5", json!({"snapshot": "hello"}).to_string()),
        ("PUT", "/v1/docs/a/snapshots/5", json!({"snapshot": "wrong"}).to_string()),
        ("PUT", "/v1/docs/log/snapshots/3", json!({"snapshot": 3}).to_string()),
        ("PUT", "/v1/docs/log/snapshots/0", json!({"snapshot": 1}).to_string()),
    ];
    reads.map(|path| ("GET", path, String::new())).into_iter().chain(writes).collect()
}

/// Runs `check` with the tenant on two nodes, of which the second knows the documents.
fn check_nothing_is_stored(check: impl Fn(&Tenant, &Tenant)) {
    let near = tenant();
    let far = near.via(&near.node().database().node());
    far.type_text("a", "hello");
    far.create("log", "opaque", json!(0));
    far.fill("log", 1..=3);
    let stored = || content(&near.get("/v1/export").ok().text).join("\n");
    let before = stored();
    check(&near, &far);
    assert_eq!(stored(), before);
}

fn issue(t: &Tenant, expires_at: Option<i64>) -> Reply {
    let scopes = ["read", "write", "prune"];
    t.post("/v1/keys", json!({"name": "k", "scopes": scopes, "expiresAt": expires_at}))
}

#[test]
fn a_revoked_key_is_refused_at_once_on_another_node() {
    check_nothing_is_stored(|near, far| {
        for (method, path, body) in calls() {
            let key = issue(near, None).ok();
            let holder = far.with_key(key.str("apiKey"));
            // The retry brings the document back into the node's caches.
            far.append("a", [insert(5, 4, "o")]).ok();
            holder.get("/v1/docs/a/state").ok();
            near.delete(&format!("/v1/keys/{}", key.str("keyId"))).ok();
            holder.send(method, path, body).assert_problem(401, "unauthenticated");
        }
    });
}

#[test]
fn an_expired_key_is_refused_at_once() {
    check_nothing_is_stored(|near, far| {
        let (holder, end) = wait_for("a key is used before its end", || {
            let end = now().plus_millis(400);
            let key = Some(issue(near, Some(end.millis()))).filter(|key| key.status == 201)?;
            let holder = far.with_key(key.str("apiKey"));
            (holder.get("/v1/docs/a").status == 200).then_some((holder, end))
        });
        wait_until("its time has come", || now() > end);
        for (method, path, body) in calls() {
            holder.send(method, path, body).assert_problem(401, "unauthenticated");
        }
    });
}
