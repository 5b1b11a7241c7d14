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
fn without_an_operator_key_the_operator_routes_refuse() {
    let db = Database::fresh();
    let serve = Node::command(&[("DATABASE_URL", db.url()), ("ANNALS_SECRET", SECRET)]);
    let node = Node::start(serve.env_remove("ANNALS_OPERATOR_KEY"));
    for client in [node.anonymous(), node.client(""), node.operator()] {
        let reply = client.post("/v1/tenants", json!({"name": "acme"}));
        assert!([401, 403].contains(&reply.status), "{reply:?}");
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
