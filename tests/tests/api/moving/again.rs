//! Running again after either side has changed, and the comparison that finds out.

use annals_tests::{Tenant, insert, json, race, tenant};

use super::{
    assert_report,
    tables::{Tables, thread},
};

/// Each of `docs` has 25 entries and the threads `t1` and `t2`, on both sides.
fn imported(docs: &[&str], flags: &[&str]) -> (Tables, Tenant) {
    let (tables, t) = (Tables::new(), tenant());
    for doc in docs {
        tables.type_to(doc, 25);
        tables.save_thread(doc, "t1", thread(1, "One"));
        tables.save_thread(doc, "t2", thread(2, "Two"));
    }
    tables.import(&t, flags).ok();
    (tables, t)
}

#[test]
fn changes_in_the_source_are_followed() {
    let (tables, t) = imported(&["a", "deleted", "pruned", "to the head"], &[]);
    tables.type_to("a", 41);
    tables.save_thread("a", "t1", thread(1, "Edited"));
    tables.sql(
        r#"DELETE FROM collab_comments WHERE doc_id = 'a' AND comment_id = 't2';
           UPDATE collab_snapshots SET doc = '"replaced"' WHERE doc_id = 'a' AND seq IN (0, 20);
           INSERT INTO collab_snapshots VALUES ('a', 24, '"late"'), ('to the head', 25, '"at 25"');
           DELETE FROM collab_documents WHERE doc_id = 'deleted';
           INSERT INTO collab_entries VALUES ('to the head', 26, 'tab', null, '[1]')"#,
    );
    tables.prune("to the head", 25);
    tables.type_to("pruned", 33);
    tables.prune("pruned", 20);

    let weak = t.scoped(&["read", "write", "admin"]);
    assert_report(tables.import(&weak, &[]), 3, &["the snapshot at seq 20 differs", "prune"]);
    let words = ["3 of 3 documents", "`deleted`: only in Annals", "left as they are: 1."];
    assert_report(tables.import(&t, &[]), 0, &words);
    tables.assert_same(&t, "a", 0);
    assert_eq!([t.entries("pruned").len(), t.entries("to the head").len()], [33, 26]);
    assert_eq!(t.state("to the head", 25), "at 25");
    assert!(!tables.import(&t, &[]).ok().stdout.contains("brought up to date"));
}

#[test]
fn a_source_pruned_past_annals_needs_a_decision() {
    let (tables, t) = imported(&["a", "b"], &["--format", "text"]);
    t.delete("/v1/docs/b").ok();
    tables.type_to("a", 55);
    tables.prune("a", 40);
    let words = ["INCOMPLETE, at seq 25 of 55", "has pruned seqs 26-40", "--recreate"];
    assert_report(tables.import(&t, &[]), 3, &words);

    t.delete("/v1/docs/a").ok();
    assert_report(tables.import(&t, &[]), 0, &["`a`: left out: it was erased in Annals"]);
    t.get("/v1/docs/a").assert_problem(404, "doc_not_found");
    let anew = ["--recreate", "--only", "a", "--format", "text"];
    tables.import(&t, &anew).ok();
    tables.type_to("a", 66);
    assert_report(tables.import(&t, &[]), 3, &["at seq 55 of 66: its id was once erased"]);
    assert_report(tables.import(&t, &anew), 0, &["1 of 1 document"]);
    t.get("/v1/docs/b").assert_problem(404, "doc_not_found");
    tables.import(&t, &["--only", "c"]).assert_failure(&["the source has no document `c`"]);
    tables.assert_same(&t, "a", 40);
    assert_eq!(t.state("a", 63), "x".repeat(63));
}

#[test]
fn the_comparison_finds_each_kind_of_difference() {
    let (tables, t) = imported(&["author", "content", "same", "time"], &[]);
    tables.type_to("content", 30);
    tables.type_to("taken", 3);
    t.create("taken", "opaque", json!("another document"));
    tables.sql(
        "UPDATE collab_entries SET user_id = 'eve' WHERE doc_id = 'author' AND seq = 3;
         UPDATE collab_entries SET patches = '[]' WHERE doc_id = 'content' AND seq = 25;
         UPDATE collab_entries SET created_at = created_at + '1 ms' WHERE doc_id = 'time' AND seq = 9",
    );
    let words = [
        "`author`: DIFFERS: the entry at seq 3 differs in its author",
        "`content`: INCOMPLETE, at seq 25 of 30: the entry at seq 25 differs in its content",
        "`taken`: INCOMPLETE, at seq 0 of 3: the snapshot at seq 0 differs",
        "`time`: DIFFERS: the entry at seq 9 differs in its time",
        "1 of 5 documents",
    ];
    assert_report(tables.import(&t, &[]), 3, &words)
        .assert_failure(&["4 documents need attention"]);
    assert_eq!(t.state("taken", None), "another document");
}

#[test]
fn work_done_in_annals_is_not_undone() {
    let (tables, t) = imported(&["a", "b"], &["--format", "text"]);
    let threads = |doc: &str| t.list(&format!("/v1/docs/{doc}/comments"));
    t.put("/v1/docs/a/comments/new", thread(1000, "After the cut-over")).assert_status(204);
    assert_report(tables.import(&t, &[]), 3, &["the thread `new` is not in the source"]);

    t.append("b", [insert(26, 0, "!")]).ok();
    t.delete("/v1/docs/b/comments/t1").assert_status(204);
    t.put("/v1/docs/a/comments/t1", thread(1, "Edited in Annals")).assert_status(204);
    t.delete("/v1/docs/a/comments/t2").assert_status(204);
    let before = threads("a");
    let words = [
        "the thread `t1` differs",
        "the thread `t2` is only in the source",
        "`b`: left as it is: Annals is at seq 26, the source at 25",
    ];
    assert_report(tables.import(&t, &[]), 3, &words);
    assert_eq!(threads("a"), before);

    tables.import(&t, &["--overwrite"]).ok();
    tables.assert_same(&t, "a", 0);
    assert_eq!((t.head("b"), threads("b").len()), (26, 1));
}

/// The cut-over erases these by the report. One that it left out would outlive its deletion.
#[test]
fn every_document_that_was_deleted_in_the_source_is_named() {
    let ids = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"];
    let (tables, t) = imported(&ids, &[]);
    tables.sql("DELETE FROM collab_documents");
    let report = tables.import(&t, &[]).ok().stdout;
    assert!(ids.iter().all(|id| report.contains(&format!("`{id}`"))), "{report}");
}

#[test]
fn a_thread_resolved_or_deleted_in_annals_stays_so_before_any_new_entry() {
    let (tables, t) = imported(&["resolved", "deleted", "untouched"], &[]);
    let threads = |doc: &str| t.list(&format!("/v1/docs/{doc}/comments"));
    let mut resolved = thread(1, "One");
    resolved["resolved"] = json!(true);
    t.put("/v1/docs/resolved/comments/t1", resolved.clone()).assert_status(204);
    t.delete("/v1/docs/deleted/comments/t1").assert_status(204);
    tables.save_thread("untouched", "t1", resolved.clone());

    let words = ["the thread `t1` differs", "the thread `t1` is only in the source", "1 of 3"];
    assert_report(tables.import(&t, &[]), 3, &words);
    assert_eq!([&threads("resolved")[0], &threads("untouched")[0]], [&resolved; 2]);
    assert_eq!(threads("deleted").len(), 1);

    // The editor still writes to the source, so that is where the threads live.
    tables.sql("INSERT INTO collab_entries VALUES ('untouched', 26, 'tab', null, '[1]')");
    tables.import(&t, &[]).ok();
    tables.assert_same(&t, "deleted", 0);
}

#[test]
fn an_erased_user_stays_erased_and_is_no_difference() {
    let (tables, t) = imported(&["a"], &[]);
    let mut mine = thread(3, "Mine");
    mine["userId"] = json!("user-1");
    tables.save_thread("a", "t3", mine);
    tables.import(&t, &[]).ok();
    t.post("/v1/erasures", json!({"kind": "user", "id": "user-1"})).ok();
    t.post("/v1/erasures", json!({"kind": "user", "id": "ann", "comments": "delete"})).ok();
    tables.type_to("a", 30);
    assert_report(tables.import(&t, &[]), 0, &["1 of 1 document; 30 entries matched"]);
    let export = t.get("/v1/export").ok().text;
    assert!(export.contains("Mine") && !export.contains("user-1") && !export.contains("Two"));
}

#[test]
fn a_source_that_changes_under_the_run_is_read_again() {
    let (tables, t) = (Tables::new(), tenant());
    tables.type_to("a", 0);
    tables.type_to("b", 25);
    tables.type_to("c", 25);
    tables.sql(
        "INSERT INTO collab_entries SELECT 'a', seq, 'tab', null, '[]' FROM generate_series(1, 4200) seq",
    );
    tables.gate("a", 1);
    let change = || {
        tables.wait_at_gate();
        tables.type_to("b", 35);
        tables.prune("b", 20);
        tables.sql("DELETE FROM collab_documents WHERE doc_id = 'c'");
        tables.open_gate();
    };
    race(2, |role| match role {
        0 => drop(assert_report(tables.import(&t, &["--schema", "gated"]), 0, &["2 of 2"])),
        _ => change(),
    });
    tables.assert_same(&t, "b", 20);
    t.get("/v1/docs/c").assert_problem(404, "doc_not_found");
}
