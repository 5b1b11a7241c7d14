//! The operator's pages.

use annals_tests::*;

use super::{audited, link_in, operated};

#[test]
fn the_operator_creates_a_tenant_and_invites_its_admin() {
    let node = Node::shared();
    let (operator, name) = (Person::operator(&node), unique());
    let made = operator.submit("/operator/tenants", &[("name", &format!(" {name} "))]).ok().text;
    let key = made
        .split("<code>")
        .find_map(|it| it.split('<').next().filter(|it| it.starts_with("annals_")));
    let id = made.split_once("/operator/tenants/").unwrap().1.split('/').next();
    let t = Tenant::new(node.client(key.unwrap()), id);
    t.type_text("secret-id", "abc");
    operator
        .get(&operated(&t, ""))
        .ok()
        .assert_shows(&[&name])
        .assert_hides(&[t.key(), "secret-id"]);
    operator
        .submit("/operator/tenants", &[("name", &name)])
        .assert_status(409)
        .assert_shows(&[&format!(r#"value="{name}""#)]);
    operator.submit("/operator/tenants", &[("name", " ")]).assert_status(400);

    let ann = Person::stranger(&node);
    let invited =
        operator.submit(&operated(&t, "/invitations"), &[("email", &ann.email), ("role", "admin")]);
    let ann = ann.enter(&link_in(&invited.ok().text, &node), &[("password", PASSWORD)]);
    ann.get(&t.page("/members")).ok().assert_shows(&["Invite someone"]);
    assert_eq!(audited(&t, "member.invite")[0]["actor"], "operator");
}

#[test]
fn tenants_are_searched_and_paged_with_their_usage() {
    let (node, prefix) = (Node::shared(), unique());
    let made = race(4, |n| {
        let create = |m| {
            node.operator().post("/v1/tenants", json!({"name": format!("{prefix} {m:02}")})).ok()
        };
        Vec::from_iter((n * 13..n * 13 + 13).map(create))
    });
    let last =
        Tenant::new(node.client(made[3][12].str("apiKey")), Some(made[3][12].str("tenantId")));
    last.create("a", "opaque", json!(0));
    last.fill("a", 1..=1234);
    last.change(json!({"quota": {"documents": 1}})).ok();

    let operator = Person::operator(&node);
    let first = operator.get(&format!("/operator?name={prefix}")).ok().text;
    let rows = |page: &str| page.matches("href=\"/operator/tenants/").count();
    let cursor = first.split_once("cursor=").unwrap().1.split('"').next().unwrap();
    let second = operator.get(&format!("/operator?name={prefix}&cursor={cursor}"));
    let second = second.assert_shows(&[last.id(), "1,234", "At its quota"]);
    assert_eq!((rows(&first), rows(&second.text)), (50, 2));
    operator.get("/operator?name=%00").ok().assert_shows(&["No name starts that way"]);
}

#[test]
fn a_name_a_quota_and_a_suspension_take_effect() {
    let t = tenant();
    let (operator, name) = (Person::operator(t.node()), unique());
    t.change(json!({"quota": {"requestsPerSecond": 1000}})).ok();
    let quota = |documents, storage| {
        [("documents", documents), ("storage", storage), ("unit", "GiB"), ("requests", "1000")]
    };
    operator
        .act(&operated(&t, "/quota"), &quota("1", " 5 "))
        .assert_shows(&[r#"value="5""#, "of 5.0 GiB"]);
    operator.act(&operated(&t, "/name"), &[("name", &name)]);
    for bad in ["1,000", "-1", "1.5", "99999999999"] {
        let refused = operator.submit(&operated(&t, "/quota"), &quota("7", bad));
        refused.assert_status(400).assert_shows(&[r#"value="7""#, &format!(r#"value="{bad}""#)]);
    }
    let limits = json!({"documents": 1, "storedBytes": 5_u64 << 30, "requestsPerSecond": 1000});
    t.change(json!({})).assert_has(json!({"name": name, "quota": limits}));
    t.type_text("a", "a");
    let create = |doc: &str| t.put(&format!("/v1/docs/{doc}"), json!({"snapshot": 0}));
    create("b").assert_problem(403, "quota_exceeded");
    operator.act(&operated(&t, "/quota"), &quota("", ""));

    operator.act(&operated(&t, "/suspension"), &[("suspended", "true")]).assert_shows(&["Resume"]);
    create("b").assert_problem(403, "tenant_suspended");
    operator.act(&operated(&t, "/suspension"), &[("suspended", "false")]);
    create("b").ok();
}

#[test]
fn the_operator_sees_a_tenant_only_while_joined_and_its_audit_log_shows_that() {
    let (t, other) = (tenant(), tenant());
    let (operator, keys) = (Person::operator(t.node()), t.page("/keys"));
    operator.act(&operated(&t, "/leave"), &[]);
    operator.get(&keys).assert_status(404);
    operator.submit(&operated(&t, "/join"), &[("role", "auditor")]).assert_status(303);
    operator.get(&keys).ok().assert_shows(&["You are here as the operator"]);
    operator.get(&other.page("/keys")).assert_status(404);
    Person::operator(t.node()).get(&keys).assert_status(404);
    let key = [("name", "k"), ("scope", "read")];
    operator.submit(&keys, &key).assert_status(403);

    operator.submit(&operated(&t, "/join"), &[("role", "admin")]).assert_status(303);
    operator.submit(&keys, &key).ok();
    operator.act(&operated(&t, "/leave"), &[]);
    operator.get(&keys).assert_status(404);

    let rows = t.list("/v1/audit?actor=operator&refused=false").into_iter().take(4).rev();
    let rows = Vec::from_iter(rows.map(|row| json!([row["action"], row["details"]["role"]])));
    let expected = json!([
        ["operator.join", "auditor"],
        ["operator.join", "admin"],
        ["key.create", null],
        ["operator.leave", null]
    ]);
    assert_eq!(json!(rows), expected);
    assert_eq!(audited(&t, "operator.leave").len(), 1);
    let unknown = "/operator/tenants/00000000-0000-0000-0000-000000000009";
    operator.submit(&format!("{unknown}/join"), &[("role", "admin")]).assert_status(404);
    operator.get(unknown).assert_status(404);
}

#[test]
fn another_operator_key_ends_the_operators_sessions() {
    let db = Database::fresh();
    let operator = Person::operator(&db.node());
    let cookie = &operator.for_browser()["cookie"];
    let cookie =
        format!("{}={}", cookie["name"].as_str().unwrap(), cookie["value"].as_str().unwrap());
    let status = |key| {
        let node = db.node_with(&[("ANNALS_OPERATOR_KEY", key)]);
        node.anonymous().with_header("cookie", &cookie).get("/operator").status
    };
    assert_eq!([OPERATOR_KEY, "a-key-that-replaces-a-leaked-one", ""].map(status), [200, 303, 303]);
}

#[test]
fn erasing_a_tenant_takes_a_suspension_no_hold_and_its_name_and_leaves_a_receipt() {
    let t = tenant();
    let (operator, erase, name) = (Person::operator(t.node()), operated(&t, "/erase"), unique());
    t.change(json!({"name": name})).ok();
    t.create("a", "opaque", json!(0));
    t.fill("a", 1..=1234);
    let confirmed = [("confirm", name.as_str())];
    operator.get(&erase).ok().assert_shows(&["1,234", "Suspend the tenant first"]);
    operator.submit(&erase, &confirmed).assert_status(409);
    t.change(json!({"suspended": true})).ok();
    let hold = t.hold("document", "a");
    operator.get(&erase).ok().assert_shows(&["A legal hold"]);
    operator.submit(&erase, &confirmed).assert_status(409);
    t.delete(&format!("/v1/holds/{hold}")).ok();
    for wrong in ["", "yes", &name[1..]] {
        operator
            .submit(&erase, &[("confirm", wrong)])
            .assert_status(400)
            .assert_shows(&["Nothing was erased"]);
    }
    assert_eq!(t.head("a"), 1234);

    operator.submit(&operated(&t, "/join"), &[("role", "auditor")]).assert_status(303);
    for _ in 0..2 {
        operator
            .act(&erase, &confirmed)
            .assert_shows(&["1,234", "Download the receipt"])
            .assert_hides(&[&name]);
    }
    t.get("/v1/docs").assert_status(401);
    operator.get(&t.page("/keys")).assert_status(404);
    operator.act(&operated(&t, "/leave"), &[]);
    let receipt = t.node().operator().delete(&format!("/v1/tenants/{}", t.id())).ok();
    assert_eq!(operator.get(&operated(&t, "/receipt")).ok().json(), receipt.json());
}

#[test]
fn an_erasure_that_a_hold_stopped_partway_says_what_is_gone() {
    let t = Database::fresh().node().tenant();
    let (operator, db) = (Person::operator(t.node()), t.node().database());
    for number in 100..220 {
        t.create(&number.to_string(), "opaque", json!(0));
    }
    t.change(json!({"suspended": true})).ok();
    db.sql(
        "CREATE TABLE obstacle (
             tenant_id uuid, doc_key bigint, FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents
         );
         CALL annals.isolate('obstacle')",
    );
    db.sql("INSERT INTO obstacle SELECT tenant_id, doc_key FROM annals.documents WHERE id = '210'");
    t.node().operator().delete(&format!("/v1/tenants/{}", t.id())).assert_status(500);
    t.hold("document", "210");
    (operator.get(&operated(&t, "/erase")).ok())
        .assert_shows(&["stopped the erasure partway", "Erased so far", ">100<"])
        .assert_hides(&["Nothing has been erased"]);
}

#[test]
fn the_operator_sees_and_withdraws_an_invitation_which_is_for_an_admin_by_default() {
    let t = tenant();
    let (operator, page) = (Person::operator(t.node()), operated(&t, ""));
    let invite = operator.form(&page, "/invitations").with(&[("email", "first@example.com")]);
    operator.send_form(&invite).ok();
    assert_eq!(audited(&t, "member.invite")[0]["details"]["role"], "admin");
    operator.get(&page).ok().assert_shows(&["first@example.com"]);
    operator.send_form(&operator.form(&page, "/withdraw")).assert_status(303);
    operator.get(&page).ok().assert_hides(&["/withdraw"]);
}
