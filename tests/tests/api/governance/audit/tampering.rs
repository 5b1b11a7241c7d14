//! What someone who can write to the database, and lacks the secret, cannot hide.

use annals_tests::*;

use super::import_empty;

/// A tenant whose log has the rows 1 to 6.
fn furnished() -> Tenant {
    let t = tenant();
    import_empty(&t, ["a", "b", "c", "d"]);
    t.get("/v1/audit/verify").ok().assert_has(json!({"ok": true, "rows": 6}));
    t
}

/// In `sql`, `OWN` is the condition for the tenant's rows.
fn tamper(t: &Tenant, sql: &str) {
    let sql = sql.replace("OWN", &format!("tenant_id = '{}'", t.id()));
    t.node().database().sql(&format!("SET search_path = annals; {sql}"));
}

/// It shows at once, and still after the log has grown.
fn check(sql: &str, kind: &str, number: i64) {
    let t = furnished();
    tamper(&t, sql);
    for _ in 0..2 {
        let verdict = t.get("/v1/audit/verify").ok().assert_has(json!({"ok": false}));
        assert_eq!(verdict["problem"]["number"], number, "{sql}: {verdict:?}");
        assert!(
            kind.split(" or ").any(|it| verdict["problem"]["kind"] == it),
            "{sql}: {verdict:?}"
        );
        t.scoped(&["read"]);
    }
}

#[test]
fn an_edit_of_any_column_is_located() {
    let edits: [&str; _] = [
        &shift("at", "1 second"),
        &shift("at", "1 microsecond"),
        "at = 'infinity'",
        "actor = 'system'",
        "action = 'made.up'",
        "refusal = ''",
        "doc_key = doc_key - 1",
        "doc_hash = NULL",
        "user_hash = doc_hash",
        "user_clue = 0",
        "details = '{}'",
        "link = 'short'",
    ];
    let columns = Node::shared().database().sql(
        "SELECT attname FROM pg_attribute WHERE attrelid = 'annals.audit'::regclass AND attnum > 2",
    );
    for column in columns {
        assert!(edits.iter().any(|edit| edit.starts_with(&format!("{column} ="))), "{column}");
    }
    for edit in edits {
        check(&format!("UPDATE audit SET {edit} WHERE OWN AND number = 4"), "altered", 4);
    }
}

#[test]
fn dropped_moved_and_added_rows_are_located() {
    check("DELETE FROM audit WHERE OWN AND number = 1", "missing", 1);
    check("DELETE FROM audit WHERE OWN AND number IN (3, 4)", "missing", 3);
    let drop_and_close_up = "DELETE FROM audit WHERE OWN AND number = 5;
                             UPDATE audit SET number = 5 WHERE OWN AND number = 6";
    check(drop_and_close_up, "altered", 5);
    let swap = "UPDATE audit SET number = -number WHERE OWN AND number IN (3, 5);
                UPDATE audit SET number = 8 + number WHERE OWN AND number < 0";
    check(swap, "altered", 3);
    for number in [0, 7] {
        let copy = format!(
            "INSERT INTO audit (tenant_id, number, at, actor, action, details, link)
             SELECT tenant_id, {number}, at, actor, action, details, link
             FROM audit WHERE OWN AND number = 6"
        );
        check(&copy, "altered", number);
    }
}

#[test]
fn a_cut_tail_is_located_whatever_is_done_to_the_head() {
    let cut = "DELETE FROM audit WHERE OWN AND number > 4";
    check(cut, "cut_short or missing", 5);
    check("DELETE FROM audit WHERE OWN", "cut_short or missing", 1);
    for head in [
        "DELETE FROM audit_heads WHERE OWN",
        "UPDATE audit_heads SET link = '' WHERE OWN",
        "UPDATE audit_heads SET (number, at, link) = (
             SELECT number, at, link FROM audit WHERE OWN AND number = 4
         ) WHERE OWN",
    ] {
        check(&format!("{cut}; {head}"), "head_altered", 5);
    }
}

#[test]
fn a_rollback_shows_against_an_earlier_link() {
    let t = furnished();
    let verify = |since: &Reply| t.get(&format!("/v1/audit/verify?link={}", since.str("link")));
    let old = t.get("/v1/audit/verify");
    let head = format!("SELECT h FROM annals.audit_heads h WHERE tenant_id = '{}'", t.id());
    let head = t.node().database().sql(&head).concat();
    t.scoped(&["erase"]);
    let new = verify(&old).assert_has(json!({"ok": true, "rows": 7}));

    let roll_back = format!(
        "DELETE FROM audit WHERE OWN AND number = 7;
         DELETE FROM audit_heads WHERE OWN;
         INSERT INTO audit_heads SELECT ('{head}'::audit_heads).*"
    );
    tamper(&t, &roll_back);
    t.scoped(&["read"]);
    verify(&old).assert_has(json!({"ok": true}));
    assert_eq!(verify(&new).assert_has(json!({"ok": false}))["problem"]["kind"], "rolled_back");
}

#[test]
fn a_renamed_document_does_not_inherit_rows() {
    let t = furnished();
    tamper(&t, "UPDATE documents SET id = 'innocent' WHERE OWN AND id = 'd'");
    assert_eq!(t.list("/v1/audit")[0]["docId"], Value::Null);
    assert_eq!(t.list("/v1/audit?doc=d").len(), 1);
}
