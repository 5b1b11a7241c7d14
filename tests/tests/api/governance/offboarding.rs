//! Erasing a tenant.

use annals_tests::*;

fn path(t: &Tenant) -> String {
    format!("/v1/tenants/{}", t.id())
}

fn erase(t: &Tenant) -> Reply {
    t.node().operator().delete(&path(t))
}

fn suspend(t: &Tenant) {
    t.change(json!({"suspended": true})).ok();
}

/// Writes a marker wherever a tenant can, and returns them.
fn plant(t: &Tenant) -> Vec<String> {
    let markers: [String; 12] = std::array::from_fn(|_| format!("marker{}", unique()));
    let [name, doc, text, user, client, author, email, version, key, prefix, reason, hold] =
        &markers;
    t.change(json!({"name": name})).ok();
    t.create(doc, "text", json!(""));
    let patches = json!([{"at": 0, "insert": text.repeat(50)}]);
    t.append(doc, [json!({"seq": 1, "clientId": client, "userId": user, "patches": patches})]).ok();
    let thread = json!({"createdAt": 1, "author": {"id": user, "name": author, "email": email}});
    t.put(&format!("/v1/docs/{doc}/comments/c"), thread).ok();
    t.put(&format!("/v1/docs/{doc}/versions/{version}"), json!({"seq": 1})).ok();
    t.post("/v1/keys", json!({"name": key, "scopes": ["read"]})).ok();
    t.put("/v1/settings", json!({"retention": [{"prefix": prefix, "maxAgeDays": 9}]})).ok();
    t.type_text("gone", "x");
    t.post("/v1/erasures", json!({"kind": "document", "id": "gone", "reason": reason})).ok();
    let placed = t.post("/v1/holds", json!({"kind": "tenant", "reason": hold})).ok();
    t.node().database().scan().assert_has(&markers.each_ref().map(String::as_str));
    t.delete(&format!("/v1/holds/{}", placed.str("holdId"))).ok();
    markers.into()
}

/// The rows of a tenant, less those that merely using it or waiting changes.
fn rows(t: &Tenant) -> Vec<String> {
    let db = t.node().database();
    let tables = db.tables().into_iter().filter(|table| table != "annals.jobs");
    let of_tenant = |table| {
        db.sql(&format!(
            "SELECT '{table}', t::text FROM {table} t WHERE strpos(t::text, '{}') > 0 ORDER BY 2",
            t.id()
        ))
    };
    tables.flat_map(of_tenant).collect()
}

/// A suspended tenant with more documents than one step deletes.
fn large_tenant(node: &Node) -> Tenant {
    let t = node.tenant();
    let line = |n| json!({"type": "document", "id": format!("{n:03}"), "snapshot": n}).to_string();
    t.post("/v1/import", (0..120).map(line).collect::<Vec<_>>().join("\n")).ok();
    suspend(&t);
    t
}

/// Starts an erasure that fails in its second step.
fn interrupt_erasure(t: &Tenant) {
    let db = t.node().database();
    db.sql(
        "CREATE TABLE obstacle (
             tenant_id uuid, doc_key bigint, FOREIGN KEY (tenant_id, doc_key) REFERENCES annals.documents
         );
         CALL annals.isolate('obstacle')",
    );
    db.sql("INSERT INTO obstacle SELECT tenant_id, doc_key FROM annals.documents WHERE id = '110'");
    erase(t).assert_status(500);
    assert_eq!(t.list("/v1/docs").len(), 20);
    t.node().operator().get(&path(t)).assert_has(json!({"erasing": true}));
    t.change(json!({"suspended": false})).assert_problem(400, "invalid_request");
}

#[test]
fn an_erased_tenant_leaves_its_receipt_and_nothing_else() {
    let db = Database::owned_by_role("NOSUPERUSER");
    let node = db.node();
    let (t, bystander) = (node.tenant(), node.tenant());
    let markers = plant(&t);
    plant(&bystander);
    let (planted, untouched) = (rows(&t), rows(&bystander));

    let preview = node.operator().delete(&format!("{}?dryRun=true", path(&t))).ok();
    assert_eq!(rows(&t), planted);
    suspend(&t);
    let receipt = erase(&t).ok().assert_has(json!({"kind": "tenant", "tenantId": t.id()}));
    assert_eq!(receipt["counts"], preview["counts"]);
    for counted in ["documents", "entries", "snapshots", "versions", "comments"] {
        assert_eq!(receipt["counts"][counted], 1, "{counted}");
    }

    db.scan().assert_lacks(&Vec::from_iter(markers.iter().map(String::as_str)));
    let left = rows(&t);
    assert!(left.len() == 1 && left[0].starts_with("annals.receipts|"), "{left:#?}");
    assert_eq!(rows(&bystander), untouched);
    t.get("/v1/docs").assert_problem(401, "unauthenticated");
    node.operator().get(&path(&t)).assert_problem(404, "not_found");
    node.operator().post("/v1/tenants", json!({"name": markers[0]})).assert_status(201);

    assert_eq!(erase(&t).ok().text, receipt.text);
    let key = node.anonymous().get("/v1/signing-key").ok();
    annals(&["verify", "-", "--public-key", key.str("publicKey")]).stdin(&receipt.text).run().ok();
}

#[test]
fn a_tenant_in_use_or_with_any_hold_is_not_erased_and_the_attempt_is_audited() {
    let t = tenant();
    t.type_text("a", "kept");
    erase(&t).assert_problem(409, "not_suspended");
    suspend(&t);
    let hold = t.post("/v1/holds", json!({"kind": "user", "id": "nobody", "reason": "case"})).ok();
    erase(&t).assert_problem(409, "legal_hold");
    let operator = t.node().operator();
    operator.delete(&format!("{}?dryRun=true", path(&t))).assert_problem(409, "legal_hold");
    assert_eq!(t.state("a", None), "kept");
    let attempts = t.node().database().sql(&format!(
        "SELECT actor, refusal FROM annals.audit
         WHERE tenant_id = '{}' AND action = 'tenant.erase' ORDER BY number",
        t.id()
    ));
    assert_eq!(attempts, ["operator|not_suspended", "operator|legal_hold"]);

    t.delete(&format!("/v1/holds/{}", hold.str("holdId"))).ok();
    let receipts = race(3, |_| erase(&t).ok().text);
    assert!(receipts.iter().all(|receipt| *receipt == receipts[0]), "{receipts:#?}");
    let nobody = format!("/v1/tenants/{}", annals_store::world::random_uuid());
    operator.delete(&nobody).assert_problem(404, "not_found");
}

#[test]
fn another_node_finishes_the_erasure_after_a_crash_and_counts_each_document_once() {
    let db = Database::fresh();
    let t = large_tenant(&db.node());
    db.sql(&format!(
        "INSERT INTO annals.audit (tenant_id, number, at, actor, action, details, link)
         SELECT '{}', -n, now(), 'system', 'document.read', '{{}}', '' FROM generate_series(0, 10500) n",
        t.id()
    ));
    interrupt_erasure(&t);
    t.node().kill();
    db.sql("DROP TABLE obstacle; UPDATE annals.jobs SET due_at = now()");

    let t = t.via(&db.node());
    wait_until("the tenant is gone", || t.node().operator().get(&path(&t)).status == 404);
    assert_eq!(erase(&t).ok()["counts"]["documents"], 120);
    assert_eq!(rows(&t).len(), 1);
}

#[test]
fn a_hold_stops_an_erasure_under_way_until_it_is_released() {
    let db = Database::fresh();
    let t = large_tenant(&db.node());
    interrupt_erasure(&t);
    let hold = t.post("/v1/holds", json!({"kind": "document", "id": "119", "reason": "case"})).ok();
    db.sql("DROP TABLE obstacle; UPDATE annals.jobs SET due_at = now()");
    let resting = "SELECT 1 FROM annals.jobs
                   WHERE name = 'offboarding' AND lease IS NULL AND due_at > now() + interval '15s'";
    wait_until("the job has met the hold", || !db.sql(resting).is_empty());
    erase(&t).assert_problem(409, "legal_hold");
    assert_eq!(t.list("/v1/docs").len(), 20);

    t.delete(&format!("/v1/holds/{}", hold.str("holdId"))).ok();
    assert_eq!(erase(&t).ok()["counts"]["documents"], 120);
}
