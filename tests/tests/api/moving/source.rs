//! Reaching the source, and the cost of many documents.

use annals_tests::{Database, Node, json, tenant};

use super::{assert_report, tables::Tables};

#[test]
fn a_source_that_cannot_be_read_is_explained_without_its_password() {
    let (tables, t) = (Tables::new(), tenant());
    let (url, role) = (tables.database.url(), tables.database.name());
    let password = url.rsplit_once("password=").unwrap().1;
    let check = |args: &[&str], code: i32, words: &[&str]| {
        let ran = t.annals(&[&["import"], args].concat()).run().assert_failure(words);
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(code), ""), "{ran:#?}");
        assert!(!ran.stderr.contains(&format!("={password}")), "{ran:#?}");
    };
    check(&[url], 1, &["put --from-postgres before it"]);
    check(&["--from-postgres", &url.replace("postgres", "mysql")], 1, &["URL is malformed"]);
    check(&["--from-postgres", &format!("{url}&dbname=absent")], 1, &["cannot connect", "absent"]);
    check(&["--from-postgres", url, "file"], 2, &["cannot be used with"]);
    check(&["--from-postgres", url, "--format", "html"], 2, &["opaque, text"]);
    check(&["file", "--overwrite"], 2, &["cannot be used with"]);

    let from = ["--from-postgres", url];
    tables.type_to("a", 3);
    tables.sql("ALTER TABLE collab_entries ENABLE ROW LEVEL SECURITY");
    check(&from, 1, &["row-level security", "sees every row"]);
    tables.sql(&format!(
        "ALTER TABLE collab_entries DISABLE ROW LEVEL SECURITY;
         REVOKE SELECT ON collab_comments FROM {role}"
    ));
    check(&from, 1, &["permission denied", "collab_comments"]);
    tables.sql(&format!(
        r#"GRANT SELECT ON collab_comments TO {role}; ALTER SCHEMA public RENAME TO "The Editor""#
    ));
    check(&from, 1, &["no table collab_documents", "`The Editor`", "--schema"]);
    let reader = t.scoped(&["read"]);
    assert_eq!(
        tables.import(&reader, &["--schema", "The Editor"]).assert_failure(&["admin"]).code,
        Some(1)
    );
    assert_report(tables.import(&t, &["--schema", "The Editor"]), 0, &["1 of 1 document"]);
    tables.sql(r#"DROP TABLE "The Editor".collab_comments"#);
    check(&[&from[..], &["--schema", "The Editor"]].concat(), 1, &["collab_comments", "no schema"]);
}

const SMALL_DOCUMENTS: &str = "
    INSERT INTO collab_documents SELECT (ARRAY['d', 'D', '_'])[n % 3 + 1] || n FROM generate_series(1, 300) n;
    INSERT INTO collab_snapshots SELECT doc_id, 0, '{}' FROM collab_documents;
    INSERT INTO collab_entries SELECT doc_id, 1, 'tab', null, jsonb_build_array(doc_id) FROM collab_documents";

/// With a request for each document, this would take five minutes and the harness would give up.
#[test]
fn small_documents_share_requests_and_a_rate_limit_is_waited_out() {
    let (tables, t) = (Tables::new(), tenant());
    tables.sql(SMALL_DOCUMENTS);
    t.change(json!({"quota": {"requestsPerSecond": 1}})).ok();
    assert_report(tables.import(&t, &[]), 0, &["300 of 300 documents; 300 entries matched"]);
    t.change(json!({"quota": {"requestsPerSecond": null}})).ok();
    tables.assert_same(&t, "D298", 0);
}

#[test]
fn a_server_on_memory_can_be_the_target() {
    let (tables, t) = (Tables::new(), Node::memory().tenant());
    assert_report(tables.import(&t, &[]), 0, &["0 of 0 documents"]);
    for head in [20, 21, 32] {
        tables.type_to("a", head);
        tables.import(&t, &[]).ok();
        tables.assert_same(&t, "a", 0);
    }
}

#[test]
fn a_crash_of_the_server_is_waited_out() {
    let (tables, node) = (Tables::new(), Database::fresh().node());
    let t = node.tenant();
    tables.type_to("a", 25);
    tables.gate("a", 1);
    let address = node.url().replace("http://", "");
    let run = tables.command(&t, &["--schema", "gated"]).piped();
    tables.wait_at_gate();
    node.kill();
    tables.open_gate();
    let successor = node.database().node_with(&[("ANNALS_LISTEN", &address)]);
    let ran = run.wait_with_output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    tables.assert_same(&t.via(&successor), "a", 0);
}
