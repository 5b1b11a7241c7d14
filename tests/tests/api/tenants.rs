//! The operator's routes for tenants.

use annals_tests::*;

#[test]
fn tenants_have_unique_names_and_a_key_with_every_scope() {
    let node = Database::fresh().node();
    let create = |name: &str| node.operator().post("/v1/tenants", json!({"name": name}));
    let acme = create("acme").assert_status(201).assert_has(json!({"name": "acme"}));
    create("acme").assert_problem(409, "already_exists");
    create("").assert_problem(400, "invalid_request").assert_detail("name");
    create("a\0").assert_problem(400, "invalid_request").assert_detail("name");
    assert_eq!(race(4, |_| create("zenith").status).iter().filter(|s| **s == 201).count(), 1);

    let keys = node.client(acme.str("apiKey")).list("/v1/keys");
    assert_eq!(keys[0]["scopes"], json!(["read", "write", "prune", "erase", "admin"]));
    let tenants = node.operator().list("/v1/tenants?limit=1");
    let named = |name| Vec::from_iter(tenants.iter().filter(|tenant| tenant["name"] == name));
    assert_eq!((named("acme").len(), named("zenith").len()), (1, 1));
    assert_eq!(named("acme")[0]["tenantId"], acme["tenantId"]);
    assert!(!json!(tenants).to_string().contains(acme.str("apiKey")));
}

#[test]
fn a_change_keeps_what_it_leaves_out_and_is_audited() {
    let (t, name) = (tenant(), unique());
    let read = || t.node().operator().get(&format!("/v1/tenants/{}", t.id())).ok();
    let quota = |bytes: Value, documents: Value, rate: Value| json!({"quota": {"storedBytes": bytes, "documents": documents, "requestsPerSecond": rate}});
    let unlimited = quota(json!(null), json!(null), json!(null));
    read().assert_has(json!({"suspended": false})).assert_has(unlimited.clone());

    t.change(quota(json!(1e9), json!(5), json!(10))).ok();
    t.change(json!({"name": name, "suspended": true})).ok();
    t.change(json!({"quota": {"documents": null}})).ok();
    let unchanged = t.change(json!({})).ok();
    assert_eq!(unchanged.json(), read().json());
    unchanged.assert_has(json!({"name": name, "suspended": true})).assert_has(quota(
        json!(1_000_000_000),
        json!(null),
        json!(10),
    ));
    t.change(json!({"quota": null})).assert_has(unlimited);

    let actors = t.node().database().sql(&format!(
        "SELECT actor FROM annals.audit WHERE tenant_id = '{}' AND action = 'tenant.change'",
        t.id()
    ));
    assert_eq!(actors, ["operator"; 4]);
}

#[test]
fn a_bad_change_names_its_field_and_changes_nothing() {
    let (t, other) = (tenant(), tenant());
    let before = t.change(json!({})).ok().text;
    for (change, field) in [
        (json!({"suspended": "yes"}), "suspended"),
        (json!({"suspended": null}), "suspended"),
        (json!({"suspend": true}), "suspend"),
        (json!({"name": ""}), "name"),
        (json!({"quota": {"bytes": 1}}), "bytes"),
        (json!({"quota": {"storedBytes": -1}}), "quota.storedBytes"),
        (json!({"quota": {"storedBytes": "1GB"}}), "quota.storedBytes"),
        (json!({"quota": {"documents": 1.5}}), "quota.documents"),
        (json!({"quota": {"documents": 1e30}}), "quota.documents"),
        (json!({"quota": {"requestsPerSecond": 0}}), "quota.requestsPerSecond"),
    ] {
        t.change(change).assert_problem(400, "invalid_request").assert_detail(field);
    }
    let taken = json!({"name": other.change(json!({}))["name"], "suspended": true});
    t.change(taken).assert_problem(409, "already_exists");
    assert_eq!(t.change(json!({})).text, before);

    let nobody = format!("/v1/tenants/{}", annals_store::world::random_uuid());
    let operator = t.node().operator();
    operator.get(&nobody).assert_problem(404, "not_found");
    operator.get(&format!("{nobody}/usage")).assert_problem(404, "not_found");
    operator.send("PATCH", &nobody, "{}").assert_problem(404, "not_found");
    operator.post(&format!("{nobody}/compact"), "").assert_problem(404, "not_found");
}

#[test]
fn without_an_operator_key_the_operator_routes_refuse() {
    let db = Database::fresh();
    let serve = Node::command(&[("DATABASE_URL", db.url()), ("ANNALS_SECRET", SECRET)]);
    let node = Node::start(serve.env_remove("ANNALS_OPERATOR_KEY"));
    for client in [node.anonymous(), node.client(""), node.operator()] {
        let reply = client.post("/v1/tenants", json!({"name": "acme"}));
        assert!([401, 403].contains(&reply.status), "{reply:?}");
        client.get("/metrics").assert_problem(401, "unauthenticated");
    }
    assert!(!db.holds("acme"));
}

#[test]
fn on_memory_tenants_and_keys_need_postgres() {
    let t = Node::memory().tenant();
    for reply in [
        t.node().operator().get("/v1/tenants"),
        t.node().operator().post("/v1/tenants", json!({"name": "acme"})),
        t.get("/v1/keys"),
        t.get("/v1/usage"),
        t.post("/v1/keys", json!({"name": "k", "scopes": ["read"]})),
    ] {
        reply.assert_problem(501, "needs_postgres");
    }
}

#[test]
fn the_operator_replaces_a_leaked_key() {
    let (t, bystander) = (tenant(), tenant());
    let operator = t.node().operator();
    let keys = |tenant: &str| format!("/v1/tenants/{tenant}/keys");
    let leaked = operator.list(&keys(t.id()))[0]["keyId"].as_str().unwrap().to_owned();
    let request = json!({"name": "new", "scopes": ["read"]});
    let new = operator.post(&keys(t.id()), &request).assert_status(201);
    t.create("a", "opaque", json!(0));

    operator.delete(&format!("{}/{leaked}", keys(bystander.id()))).assert_problem(404, "not_found");
    operator.delete(&format!("{}/{leaked}", keys(t.id()))).assert_status(204);
    t.get("/v1/docs/a").assert_problem(401, "unauthenticated");
    t.with_key(new.str("apiKey")).get("/v1/docs/a").ok();

    let nobody = keys(&annals_store::world::random_uuid().to_string());
    operator.get(&nobody).assert_problem(404, "not_found");
    operator.post(&nobody, &request).assert_problem(404, "not_found");
}

#[test]
fn an_invitation_needs_a_tenant_an_email_and_one_of_two_roles() {
    let t = tenant();
    let invite = |tenant: &str, email: &str, role: &str| {
        let path = format!("/v1/tenants/{tenant}/invitations");
        t.node().operator().post(&path, json!({"email": email, "role": role}))
    };
    for (email, role, cause) in [("ann", "admin", "email"), ("a@example.com", "owner", "auditor")] {
        invite(t.id(), email, role).assert_problem(400, "invalid_request").assert_detail(cause);
    }
    let nobody = annals_store::world::random_uuid().to_string();
    invite(&nobody, "a@example.com", "admin").assert_problem(404, "not_found");
}
