//! The page of API keys.

use annals_tests::*;

#[test]
fn an_admin_creates_a_key_that_works_until_it_is_revoked() {
    let t = tenant();
    let (admin, keys) = (t.member("admin"), t.page("/keys"));
    let form = [("name", "<b>sync</b>"), ("scope", "read"), ("scope", "write"), ("days", "")];
    let made =
        admin.submit(&keys, &form).ok().assert_shows(&["&lt;b&gt;sync"]).assert_hides(&["<b>"]);
    let secret = made
        .text
        .split("<code>")
        .find_map(|part| part.split('<').next().filter(|it| it.starts_with("annals_")));
    let sync = t.with_key(secret.unwrap());
    sync.get("/v1/docs").ok();
    admin.get(&keys).ok().assert_hides(&[sync.key()]);

    let listed = t.list("/v1/keys").pop().unwrap();
    assert_eq!(listed["scopes"], json!(["read", "write"]));
    let revoke = format!("{keys}/{}/revoke", listed["keyId"].as_str().unwrap());
    admin.act(&revoke, &[]).assert_shows(&["The key is revoked."]);
    admin.get(&keys).ok().assert_hides(&["The key is revoked."]);
    sync.get("/v1/docs").assert_status(401);
}

#[test]
fn a_refused_form_keeps_what_was_typed() {
    let t = tenant();
    let refused =
        t.member("admin").submit(&t.page("/keys"), &[("name", "nightly"), ("days", "30")]);
    refused.assert_status(400).assert_shows(&[
        "Tick at least one scope",
        r#"value="nightly""#,
        r#"value="30""#,
    ]);
}

#[test]
fn the_page_is_sound_in_a_browser() {
    let t = tenant();
    t.post("/v1/keys", json!({"name": "k".repeat(512), "scopes": ["read"]})).ok();
    t.member("admin").survey(&[("keys", t.page("/keys"))]);
}
