//! Pages say how things stand: quotas, keys, holds and searches.

use annals_tests::*;

#[test]
fn a_tenant_whose_writes_are_refused_is_not_shown_as_active() {
    let t = tenant();
    let (operator, page) = (Person::operator(t.node()), format!("/operator/tenants/{}", t.id()));
    t.type_text("a", "Some text");
    let used = t.get("/v1/usage").ok()["storedBytes"].as_u64().unwrap();
    t.change(json!({"quota": {"storedBytes": used + 5}})).ok();
    t.append("a", [insert(10, 0, "More text")]).assert_problem(403, "quota_exceeded");
    operator.get(&page).ok().assert_shows(&["At its quota"]).assert_hides(&["Active"]);
    t.member("auditor").get(&t.page("")).ok().assert_shows(&["quota of storage is used up"]);
}

#[test]
fn the_rate_of_requests_can_be_set_and_seen() {
    let t = tenant();
    let (operator, page) = (Person::operator(t.node()), format!("/operator/tenants/{}", t.id()));
    let auditor = t.member("auditor");
    operator
        .send_form(&operator.form(&page, "/quota").with(&[("requests", "2500")]))
        .assert_status(303);
    assert_eq!(t.get("/v1/usage").ok()["quota"]["requestsPerSecond"], 2500);
    operator.get(&page).ok().assert_shows(&[r#"value="2500""#]);
    auditor.get(&t.page("")).ok().assert_shows(&["2,500 requests a second"]);
}

#[test]
fn a_key_shows_its_id_and_ending_and_is_warned_of_after_it_expires() {
    let t = tenant();
    let auditor = t.member("auditor");
    let key = t.post("/v1/keys", json!({"name": "sync", "scopes": ["read"]})).ok();
    let (id, secret) = (key.str("keyId"), key.str("apiKey"));
    let ending = format!("<code>{}</code>", &secret[secret.len() - 4..]);
    auditor.get(&t.page("/keys")).ok().assert_shows(&[id, &ending]);

    let expire = format!(
        "UPDATE annals.keys SET expires_at = now() - interval '1 day' WHERE key_id = '{id}'"
    );
    t.node().database().sql(&expire);
    auditor.get(&t.page("")).ok().assert_shows(&["1 key has expired"]);
    t.delete(&format!("/v1/keys/{id}")).ok();
    auditor.get(&t.page("")).ok().assert_hides(&["has expired"]);
}

#[test]
fn a_hold_is_named_where_it_is_in_the_way_and_its_link_outlives_it() {
    let t = tenant();
    let admin = t.member("admin");
    t.create("a", "text", json!(""));
    let typed =
        json!({"seq": 1, "clientId": "c", "userId": "ann", "patches": [{"at": 0, "insert": "x"}]});
    t.append("a", [typed]).ok();
    t.put("/v1/docs/a/versions/v", json!({"seq": 1})).ok();
    t.post("/v1/holds", json!({"kind": "document", "id": "b", "reason": "Unrelated"})).ok();
    let hold = t.post("/v1/holds", json!({"kind": "user", "id": "ann", "reason": "Case 7"})).ok();
    let link = t.page(&format!("/holds/{}", hold.str("holdId")));

    admin
        .get(&t.page("/people/ann"))
        .ok()
        .assert_shows(&["Case 7", &link])
        .assert_hides(&["Unrelated"]);
    for subject in ["kind=user&id=ann", "kind=document&id=a", "kind=history&id=a"] {
        let refused = admin.get(&t.page(&format!("/erasures/new?{subject}"))).assert_status(409);
        refused.assert_shows(&["Case 7", &link]).assert_hides(&["Unrelated"]);
    }
    assert_eq!(t.list("/v1/audit?refused=true").len(), 3);
    let deleted = admin.submit(&t.page("/docs/a/versions/v/delete"), &[]);
    deleted.assert_status(409).assert_shows(&["Case 7"]);

    t.delete(&format!("/v1/holds/{}", hold.str("holdId"))).ok();
    admin.get(&t.page("/audit")).ok().assert_shows(&[&link]);
    admin.get(&link).ok().assert_shows(&["Released hold"]);
    admin.get(&t.page("/people/ann")).ok().assert_hides(&["legal hold"]);
    admin.get(&t.page(&format!("/holds/{}", t.id()))).assert_status(404);
}

#[test]
fn the_audit_log_says_which_rule_changed() {
    let t = tenant();
    let rule = |prefix: &str, days: u32| json!({"prefix": prefix, "maxAgeDays": days});
    let set = |rules: Value| t.put("/v1/settings", json!({"retention": rules})).ok();
    set(json!([rule("drafts/", 30), rule("papers/", 90), rule("ann/", 5)]));
    set(json!([rule("drafts/", 7), rule("papers/", 90)]));

    let page = t.member("auditor").get(&t.page("/audit?action=settings.change")).ok().text;
    let newest = page.split("<tbody>").nth(1).unwrap().split("</tr>").next().unwrap();
    let changed =
        "Changed the rule for ids that start with “drafts/” to: drop edits older than 7 days";
    assert!(
        newest.contains(changed) && newest.contains("It was: drop edits older than 30"),
        "{newest}"
    );
    assert!(newest.contains("Removed the former rule") && !newest.contains("papers/"), "{newest}");
    assert!(!page.contains("ann/"));
}

#[test]
fn a_search_minds_neither_capitals_nor_spaces_around_it() {
    let t = tenant();
    let auditor = t.member("auditor");
    let mut wanted =
        Vec::from_iter((0..60).map(|n| format!("{}-31{n:02}", ["Éport", "éPORT"][n % 2])));
    for id in wanted.iter().map(String::as_str).chain(["Éport-32", "éport"]) {
        t.create(id, "opaque", json!(0));
        t.append(id, [json!({"seq": 1, "clientId": "c", "userId": id, "patches": []})]).ok();
    }
    wanted.sort();
    for list in ["/docs?sort=id&", "/docs?", "/people?"] {
        let (mut found, mut next) =
            (Vec::new(), Some(t.page(&format!("{list}prefix={}", encode(" éport-31 ")))));
        while let Some(address) = next {
            let page = auditor.get(&address).ok().text;
            let rows = page.split("<tbody>").nth(1).unwrap().split("<bdi>").skip(1);
            found.extend(rows.map(|row| row.split('<').next().unwrap().to_owned()));
            let link =
                page.split_once(">Next page").and_then(|(before, _)| before.rsplit_once("href=\""));
            next = link.map(|(_, link)| link.split('"').next().unwrap().replace("&amp;", "&"));
        }
        found.sort();
        assert_eq!(found, wanted, "{list}");
    }
    let name = format!("Acme {}", unique());
    t.change(json!({"name": name})).ok();
    let search = format!("/operator?name={}", encode(&name.to_uppercase()));
    Person::operator(t.node()).get(&search).ok().assert_shows(&[t.id()]);
}
