//! API keys: who is let in, and to do what.

use annals_store::world::now;
use annals_tests::*;

const SCOPES: [&str; 5] = ["read", "write", "prune", "erase", "admin"];

fn issue(t: &Tenant, name: &str) -> Reply {
    t.post("/v1/keys", json!({"name": name, "scopes": ["read"]})).assert_status(201)
}

fn listed(t: &Tenant, key: &Reply) -> Value {
    t.list("/v1/keys?limit=1").into_iter().find(|item| item["keyId"] == key["keyId"]).unwrap()
}

#[test]
fn only_the_exact_key_is_let_in() {
    for t in each_storage() {
        let key = t.key();
        let altered = |at: usize| {
            let other = if &key[at..=at] == "a" { "b" } else { "a" };
            format!("{}{other}{}", &key[..at], &key[at + 1..])
        };
        let wrong =
            (0..key.len()).map(altered).chain([&key[1..], "", OPERATOR_KEY].map(Into::into));
        for wrong in wrong {
            t.with_key(&wrong).get("/v1/docs").assert_problem(401, "unauthenticated");
        }
        let refused = t.node().anonymous().get("/v1/docs").assert_problem(401, "unauthenticated");
        assert!(refused.header("www-authenticate").starts_with("Bearer"));
        t.with_header("authorization", &format!("bearer {key}")).get("/v1/docs").ok();
    }
}

#[test]
fn each_call_needs_its_scope_and_no_other() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    let append = json!({"docId": "a", "entries": [entry(2, json!([]))]});
    let keys = SCOPES.map(|scope| {
        let others = Vec::from_iter(SCOPES.into_iter().filter(|other| *other != scope));
        (scope, t.scoped(&[scope]), t.scoped(&others))
    });
    let revoke = format!("/v1/keys/{}", issue(&t, "spare").str("keyId"));
    for (scope, method, path, body) in [
        ("write", "PUT", "/v1/docs/b", json!({"snapshot": 0})),
        ("write", "POST", "/v1/docs/a/entries", json!({"entries": [entry(1, json!([]))]})),
        ("write", "POST", "/v1/batch", json!({"appends": [append]})),
        ("write", "PUT", "/v1/docs/a/snapshots/2", json!({"snapshot": 2})),
        ("write", "PUT", "/v1/docs/a/comments/c", json!({"createdAt": 1})),
        ("read", "GET", "/v1/docs", Value::Null),
        ("read", "GET", "/v1/docs/a", Value::Null),
        ("read", "GET", "/v1/docs/a/history", Value::Null),
        ("read", "GET", "/v1/docs/a/entries", Value::Null),
        ("read", "GET", "/v1/docs/a/state", Value::Null),
        ("read", "GET", "/v1/docs/a/comments", Value::Null),
        ("read", "GET", "/v1/docs/a/comments/c", Value::Null),
        ("read", "GET", "/v1/docs/a/events", Value::Null),
        ("read", "GET", "/v1/docs/a/export", Value::Null),
        ("read", "GET", "/v1/export", Value::Null),
        ("write", "DELETE", "/v1/docs/a/comments/c", Value::Null),
        ("prune", "POST", "/v1/docs/a/prune", json!({"keepSnapshots": 1})),
        ("erase", "DELETE", "/v1/docs/a", Value::Null),
        ("admin", "POST", "/v1/import", json!({"type": "document", "id": "c", "snapshot": 0})),
        ("admin", "POST", "/v1/keys", json!({"name": "k", "scopes": ["admin"]})),
        ("admin", "GET", "/v1/keys", Value::Null),
        ("admin", "DELETE", &revoke, Value::Null),
    ] {
        let (_, with, without) = keys.iter().find(|key| key.0 == scope).unwrap();
        let body = if body.is_null() { String::new() } else { body.to_string() };
        without.send(method, path, &body).assert_problem(403, "forbidden").assert_detail(scope);
        with.send(method, path, &body).ok();
    }
}

#[test]
fn replacing_a_snapshot_with_another_needs_prune() {
    let t = tenant();
    t.create("a", "opaque", json!("first"));
    let save = |t: Tenant, snapshot| t.put("/v1/docs/a/snapshots/0", json!({"snapshot": snapshot}));
    save(t.scoped(&["write"]), "first").assert_status(204);
    save(t.scoped(&["write"]), "second").assert_problem(403, "forbidden").assert_detail("prune");
    assert_eq!(t.state("a", 0), "first");
    save(t.scoped(&["write", "prune"]), "second").assert_status(204);
    assert_eq!(t.state("a", 0), "second");
}

#[test]
fn a_key_is_shown_once_and_never_stored() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let key = issue(&t, "the backup job");
    assert_eq!(listed(&t, &key)["scopes"], json!(["read"]));
    assert!(db.holds("the backup job"));
    for secret in [key.str("apiKey"), t.key(), SECRET] {
        let tail = &secret[secret.len() - 16..];
        assert!(!db.holds(tail) && !t.get("/v1/keys").text.contains(tail), "{secret}");
    }
}

#[test]
fn a_revoked_key_fails_at_once_on_every_node() {
    let db = Database::fresh();
    let (t, other) = (db.node().tenant(), db.node());
    let key = issue(&t, "leaked");
    let holders = [t.node(), &other].map(|node| node.client(key.str("apiKey")));
    holders.iter().for_each(|holder| drop(holder.get("/v1/docs").ok()));
    t.delete(&format!("/v1/keys/{}", key.str("keyId"))).assert_status(204);
    for holder in holders {
        holder.get("/v1/docs").assert_problem(401, "unauthenticated");
    }
    t.via(&other).get("/v1/docs").ok();
}

#[test]
fn a_key_works_until_it_expires() {
    let t = tenant();
    let expiring =
        |at: Value| t.post("/v1/keys", json!({"name": "k", "scopes": ["read"], "expiresAt": at}));
    let lasting = expiring(json!("2999-01-01T02:00:00+02:00")).ok();
    t.with_key(lasting.str("apiKey")).get("/v1/docs").ok();
    assert_eq!(listed(&t, &lasting)["expiresAt"], "2999-01-01T00:00:00.000Z");

    let (brief, end) = wait_for("a key is issued before its end", || {
        let end = now().plus_millis(500);
        Some((expiring(json!(end.millis())), end)).filter(|(key, _)| key.status == 201)
    });
    let holder = t.with_key(brief.str("apiKey"));
    holder.get("/v1/docs");
    wait_until("its time has come", || now() > end);
    holder.get("/v1/docs").assert_problem(401, "unauthenticated");
}

#[test]
fn the_list_shows_when_a_key_was_last_used() {
    let t = tenant();
    let (key, before) = (issue(&t, "k"), now().to_string());
    assert_eq!(listed(&t, &key)["lastUsedAt"], Value::Null);
    t.with_key(key.str("apiKey")).get("/v1/docs").ok();
    let used =
        wait_for("the use shows", || listed(&t, &key)["lastUsedAt"].as_str().map(String::from));
    assert!(before <= used && used <= now().to_string(), "{used}");
}

#[test]
fn a_bad_request_for_a_key_names_its_field() {
    let t = tenant();
    for (field, bad) in [
        ("name", json!("")),
        ("name", json!("a\0")),
        ("scopes", json!([])),
        ("scopes", json!(["root"])),
        ("expiresAt", json!("tomorrow")),
        ("expiresAt", json!("2001-01-01T00:00:00Z")),
    ] {
        let mut body = json!({"name": "k", "scopes": ["read"]});
        body[field] = bad;
        t.post("/v1/keys", body).assert_problem(400, "invalid_request").assert_detail(field);
    }
    assert_eq!(t.list("/v1/keys").len(), 1);
}
