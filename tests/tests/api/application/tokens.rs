//! Tokens for browsers. `routes.rs` walks every route with one.

use annals_tests::*;
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};

use super::essay;

fn token(t: &Client, asked: Value) -> Client {
    t.with_key(t.post("/v1/tokens", asked).assert_status(201).str("token"))
}

fn reader(t: &Client) -> Client {
    token(t, json!({"docId": "essay", "scopes": ["read"], "userId": "cy"}))
}

#[test]
fn a_prefix_opens_the_documents_that_start_with_it_in_one_tenant() {
    for t in each_storage() {
        for doc in ["team/a", "team/b", "teams", "x/team/a"] {
            t.type_text(doc, "hi");
        }
        let team = token(&t, json!({"prefix": "team/", "scopes": ["read"]}));
        let status = |doc| team.get(&format!("/v1/docs/{}/state", encode(doc))).status;
        let statuses = ["team/a", "team/b", "team/c", "teams", "x/team/a", "other"].map(status);
        assert_eq!(statuses, [200, 200, 404, 403, 403, 403]);
    }
    essay(&tenant());
    reader(&tenant()).get("/v1/docs/essay/state").assert_problem(404, "doc_not_found");
}

#[test]
fn a_token_ends_on_every_node_with_its_key_and_so_does_its_stream() {
    let db = Database::fresh();
    let (t, other) = (db.node().tenant(), db.node());
    essay(&t);
    let key = t.post("/v1/keys", json!({"name": "web", "scopes": ["read"]})).ok();
    let browser = other.client(reader(&t.with_key(key.str("apiKey"))).key());
    browser.get("/v1/docs/essay/state").ok();
    let mut events = browser.get("/v1/docs/essay/events?after=2").events();
    assert_eq!(events.seqs(1), [3]);

    t.delete(&format!("/v1/keys/{}", key.str("keyId"))).ok();
    browser
        .get("/v1/docs/essay/state")
        .assert_problem(401, "unauthenticated")
        .assert_detail("token");
    t.append("essay", [insert(4, 0, "x")]).ok();
    assert_eq!(events.next(), None);
}

#[test]
fn a_token_and_its_stream_end_at_its_expiry() {
    for t in each_storage() {
        essay(&t);
        let asked = json!({"docId": "essay", "scopes": ["read"], "expiresInSeconds": 2});
        let (browser, stream) = wait_for("a token is used in time", || {
            let browser = token(&t, asked.clone());
            let stream = browser.get("/v1/docs/essay/events?after=3");
            (stream.status == 200).then_some((browser, stream))
        });
        assert_eq!(stream.events().next(), None);
        let refused = browser.get("/v1/docs/essay/state").assert_problem(401, "unauthenticated");
        assert_eq!(refused.header("access-control-allow-origin"), "*");
    }
}

#[test]
fn a_token_whose_claims_were_changed_opens_nothing() {
    for t in each_storage() {
        essay(&t);
        t.type_text("other", "secret");
        let browser = reader(&t);
        let [prefix, claims, mac] = Vec::from_iter(browser.key().split('.'))[..] else { panic!() };
        let said = String::from_utf8(BASE64.decode(claims).unwrap()).unwrap();
        let widened = BASE64.encode(said.replace("essay", "other"));
        for made_up in [format!("{widened}.{mac}"), format!("{widened}."), widened, ".".into()] {
            let forger = t.with_key(&format!("{prefix}.{made_up}"));
            forger.get("/v1/docs/other/state").assert_problem(401, "unauthenticated");
        }
        assert!(!said.contains(t.key()));
    }
}

#[test]
fn a_token_cannot_append_from_inside_a_shared_request() {
    let t = tenant();
    essay(&t);
    let browser = token(&t, json!({"docId": "essay", "scopes": ["read", "write"]}));
    let appends = [json!({"docId": "essay", "entries": [insert(4, 0, "x")]})];
    let line =
        t.post("/v1/batches", json!({"batches": [{"key": browser.key(), "appends": appends}]}));
    assert_eq!((&line["error"]["code"], t.head("essay")), (&json!("forbidden"), 3));
}

#[test]
fn what_a_token_writes_bears_its_user_and_the_audit_log_names_them() {
    let t = tenant();
    essay(&t);
    let cy = token(&t, json!({"docId": "essay", "scopes": ["read", "write"], "userId": "cy"}));
    let named = cy.put("/v1/docs/essay/versions/v", json!({"seq": 1, "userId": "ann"}));
    named.assert_has(json!({"userId": "cy"}));
    cy.post("/v1/docs/essay/revert", json!({"of": {"userId": "bo"}, "userId": "ann"})).ok();
    cy.post("/v1/docs/essay/restore", json!({"seq": 1, "userId": "ann"})).ok();
    cy.get("/v1/docs/essay/content?seq=2").ok();
    let nobody = token(&t, json!({"docId": "essay", "scopes": ["write"]}));
    nobody.post("/v1/docs/essay/restore", json!({"seq": 2, "userId": "ann"})).ok();

    let users = Vec::from_iter(t.entries("essay")[3..].iter().map(|it| it["userId"].clone()));
    assert_eq!(users, [json!("cy"), json!("cy"), Value::Null]);
    let acts = Vec::from_iter(t.list("/v1/audit?user=cy").iter().map(|it| it["action"].clone()));
    for action in ["document.revert", "document.restore", "document.read"] {
        assert!(acts.contains(&json!(action)), "{action} is not in {acts:?}");
    }
}

#[test]
fn a_token_gets_no_more_than_its_key_has_and_a_bad_request_names_its_fault() {
    let t = tenant();
    let writing = json!({"docId": "a", "scopes": ["read", "write"]});
    t.scoped(&["read"])
        .post("/v1/tokens", writing)
        .assert_has(json!({"status": 403, "scope": "write"}));
    for (asked, fault) in [
        (json!({"scopes": ["read"]}), "docId"),
        (json!({"docId": "a", "prefix": "a", "scopes": ["read"]}), "prefix"),
        (json!({"prefix": "", "scopes": ["read"]}), "prefix"),
        (json!({"docId": "a", "scopes": []}), "scopes"),
        (json!({"docId": "a", "scopes": ["read", "erase"]}), "scopes"),
        (json!({"docId": "a", "scopes": ["read"], "expiresInSeconds": 86_401}), "expiresInSeconds"),
        (json!({"docId": "a", "scopes": ["read"], "expiresInSeconds": 0}), "expiresInSeconds"),
    ] {
        t.post("/v1/tokens", asked).assert_problem(400, "invalid_request").assert_detail(fault);
    }
}

#[test]
fn reading_with_an_erased_users_token_does_not_bring_the_name_back() {
    let t = tenant();
    t.type_text("a", "hi");
    t.type_text("ab", "hi");
    let browser = token(&t, json!({"prefix": "a", "scopes": ["read"], "userId": "zelda"}));
    browser.get("/v1/docs/a/content?seq=0").ok();
    t.post("/v1/erasures", json!({"kind": "user", "id": "zelda"})).ok();
    browser.get("/v1/docs/ab/content?seq=0").ok();
    t.get("/v1/users/zelda").assert_status(404);
    assert!(!t.get("/v1/audit").ok().text.contains("zelda"));
}
