//! Tenants are apart twice: in the service, and in PostgreSQL under it.

use annals_tests::*;

/// Leaves a row of `t` in every tenant table.
fn furnish(t: &Tenant, text: &str) {
    t.type_text("same", text);
    t.spill();
    let yesterday =
        format!("UPDATE annals.meters SET day = day - 1 WHERE tenant_id = '{}'", t.id());
    t.node().database().sql(&yesterday);
    t.put("/v1/settings", json!({"retention": []})).ok();
    t.put("/v1/docs/same/comments/c", json!({"createdAt": 1, "userId": "ann", "text": text})).ok();
    t.put("/v1/docs/same/versions/v", json!({"seq": 2})).ok();
    t.create("erased", "opaque", json!(0));
    t.append("erased", [json!({"clientId": "c", "userId": "leaver", "patches": []})]).ok();
    t.post("/v1/erasures", json!({"kind": "user", "id": "leaver"})).ok();
    t.delete("/v1/docs/erased").ok();
    t.member("admin");
    t.webhook_with_delivery();
    t.invite("pending@example.com", "auditor");
    t.create("held", "opaque", json!(0));
    t.hold("document", "held");
    t.put("/v1/docs/held/comments/c", json!({"createdAt": 1, "userId": "bo"})).ok();
    t.delete("/v1/docs/held/comments/c").ok();
}

fn tenant_tables(db: &Database) -> Vec<String> {
    let tables = db.sql(
        "SELECT attrelid::regclass FROM pg_attribute JOIN pg_class ON attrelid = oid
         WHERE attname = 'tenant_id' AND relkind IN ('r', 'p') ORDER BY 1",
    );
    assert!(tables.contains(&"annals.segments".to_owned()), "{tables:?}");
    tables
}

/// Runs `sql` as the service does, with `tenant` as the transaction's setting.
fn as_tenant(db: &Database, tenant: &str, sql: &str) -> sqlx::Result<Vec<String>> {
    let begin = "BEGIN; SET LOCAL ROLE annals_app; SET LOCAL citus.propagate_set_commands = local";
    db.try_steps(&[begin, &format!("SET LOCAL annals.tenant = '{tenant}'"), sql])
}

/// With no tenant a query finds nothing, and on Citus it fails.
fn is_blind(outcome: sqlx::Result<Vec<String>>) -> bool {
    match outcome {
        Ok(rows) => !on_citus() && rows.is_empty(),
        Err(error) => on_citus() && error.to_string().contains("without its tenant"),
    }
}

#[test]
fn two_tenants_with_one_document_id_never_meet() {
    let (a, b) = (tenant(), tenant());
    furnish(&a, "apple");
    b.get("/v1/docs/same").assert_problem(404, "doc_not_found");
    furnish(&b, "birch");
    race(2, |n| {
        let (t, letter) = [(&a, "a"), (&b, "b")][n];
        (6..=15).for_each(|seq| drop(t.append("same", [insert(seq, seq - 1, letter)]).ok()));
    });
    assert_eq!(a.state("same", None), "appleaaaaaaaaaa");
    assert_eq!(b.state("same", None), "birchbbbbbbbbbb");

    let foreign = json!({"uid": a.get("/v1/docs/same")["uid"], "entries": [insert(16, 0, "x")]});
    b.post("/v1/docs/same/entries", foreign).assert_problem(404, "doc_not_found");
    b.delete("/v1/docs/same").ok();
    assert_eq!(a.state("same", 5), "apple");
    assert_eq!(a.list("/v1/docs/same/comments")[0]["text"], "apple");
}

#[test]
fn sql_that_forgets_its_tenant_filter_reaches_one_tenant() {
    let (a, b) = (tenant(), tenant());
    furnish(&a, "apple");
    furnish(&b, "birch");
    // A blame of so many snapshots is cached.
    for t in [&a, &b] {
        t.create("long", "opaque", json!(""));
        t.fill("long", 1..=40);
        for seq in 1..=40 {
            t.put(&format!("/v1/docs/long/snapshots/{seq}"), json!({"snapshot": "x"})).ok();
        }
        t.get("/v1/docs/long/blame").ok();
    }
    let db = a.node().database();
    for table in tenant_tables(db) {
        let owners = format!("SELECT DISTINCT tenant_id FROM {table}");
        let everyone = db.sql(&owners);
        assert!(everyone.contains(&b.id().to_owned()), "`furnish` leaves {table} empty");
        assert_eq!(as_tenant(db, a.id(), &owners).unwrap(), [a.id()], "{table}");
        assert!(is_blind(as_tenant(db, "", &owners)), "{table}");
        assert!(is_blind(db.try_sql(&format!("SET ROLE annals_app; {owners}"))), "{table}");
    }
    let deleted = as_tenant(db, a.id(), "DELETE FROM annals.comments RETURNING tenant_id");
    assert_eq!(deleted.unwrap(), [a.id()]);
    let handed_over = format!("UPDATE annals.tenant_names SET tenant_id = '{}'", b.id());
    let refusal = as_tenant(db, a.id(), &handed_over).unwrap_err().to_string();
    assert!(refusal.contains("row-level security"), "{refusal}");
    let planted = format!("INSERT INTO annals.jobs VALUES ('{}', 'x', now(), NULL, 0, '')", b.id());
    let refusal = as_tenant(db, a.id(), &planted).unwrap_err().to_string();
    assert!(refusal.contains("row-level security"), "{refusal}");
}

#[test]
fn every_table_but_the_shared_ones_has_forced_row_level_security() {
    let node = Node::shared();
    let db = node.database();
    let isolated = tenant_tables(db);
    for table in &isolated {
        let security = format!(
            "SELECT relrowsecurity, relforcerowsecurity FROM pg_class WHERE oid = '{table}'::regclass"
        );
        assert_eq!(db.sql(&security), ["t|t"], "{table}");
    }
    let shared = Vec::from_iter(db.tables().into_iter().filter(|table| !isolated.contains(table)));
    let expected =
        ["accounts", "keyring", "migrations", "sessions", "sign_in_attempts", "submissions"];
    assert_eq!(shared, expected.map(|table| format!("annals.{table}")));
    let powers = "SELECT rolsuper, rolbypassrls FROM pg_roles WHERE rolname = 'annals_app'";
    assert_eq!(db.sql(powers), ["f|f"]);
}

/// A table without a policy hides everything, but only if the service is subject to policies.
fn check_policies_bind(db: Database) {
    let t = db.node().tenant();
    furnish(&t, "apple");
    assert_eq!(t.state("same", 3), "app");
    db.sql("DROP POLICY tenant ON annals.documents");
    assert!(t.list("/v1/docs").is_empty());
    t.get("/v1/docs/same").assert_problem(404, "doc_not_found");
    t.append("same", [insert(6, 0, "x")]).assert_problem(404, "doc_not_found");

    db.sql("CREATE POLICY tenant ON annals.documents USING (tenant_id = annals.tenant())");
    t.node().restart();
    assert_eq!(t.state("same", None), "apple");
    t.node().tenant().get("/v1/docs/same").assert_problem(404, "doc_not_found");
    assert!(t.node().operator().list("/v1/tenants").len() >= 2);
}

#[test]
fn policies_bind_a_superuser() {
    check_policies_bind(Database::fresh());
}

#[test]
fn policies_bind_an_owner_with_no_other_power() {
    check_policies_bind(Database::owned_by_role("NOSUPERUSER NOCREATEROLE"));
}

#[test]
fn policies_bind_an_owner_who_could_bypass_them() {
    // A superuser's node has made the role.
    Node::shared();
    check_policies_bind(Database::owned_by_role("BYPASSRLS IN ROLE annals_app"));
}

#[test]
fn an_owner_who_can_only_bypass_policies_is_refused_with_the_remedy() {
    let db = Database::empty().given_to_role("BYPASSRLS NOCREATEROLE");
    let serve = Node::command(&[("DATABASE_URL", db.url()), ("ANNALS_SECRET", SECRET)]);
    Node::refusal(serve).assert_failure(&["annals_app", "use a user without BYPASSRLS"]);
}
