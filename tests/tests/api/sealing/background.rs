//! Sealing that nobody asks for, and what can get in its way.

use super::*;

/// Brings forward the end of the wait, or of a dead node's claim.
fn hasten(t: &Tenant) {
    let due = format!("UPDATE annals.unsealed SET due_at = now() WHERE tenant_id = '{}'", t.id());
    t.node().database().sql(&due);
}

fn sealed_seq(t: &Tenant) -> u64 {
    let query = format!("SELECT sealed_seq FROM annals.documents WHERE tenant_id = '{}'", t.id());
    t.node().database().sql(&query)[0].parse().unwrap()
}

#[test]
fn only_what_is_due_is_sealed() {
    let (due, early) = (tenant(), tenant());
    write_live(&early, "a", 450);
    write_live(&due, "a", 450);
    hasten(&due);
    wait_until("it is sealed", || unsealed(&due).is_empty());
    assert_eq!(rows(&due), [1, 1]);
    assert_verifies(&due, "a");
    assert_eq!(sealed_seq(&early), 0);
}

#[test]
fn a_long_backlog_is_due_at_once() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    (0..27).for_each(|n| t.fill("a", n * 150 + 1..=n * 150 + 150));
    let waits = "SELECT due_at > now() + interval '1 minute' FROM annals.unsealed";
    assert_eq!(t.node().database().sql(&format!("{waits} WHERE tenant_id = '{}'", t.id())), ["t"]);
    assert_eq!(sealed_seq(&t), 0);
    t.fill("a", 4051..=4200);
    wait_until("it is sealed", || sealed_seq(&t) == 4200);
    assert_eq!(rows(&t), [3, 1]);
}

#[test]
fn corrupt_documents_stop_no_other() {
    let t = tenant();
    let corrupt = ["gap", "head", "pack", "row", "segment", "tail"];
    for doc in corrupt {
        t.create(doc, "opaque", json!(0));
        t.fill(doc, 1..=300);
        t.put(&format!("/v1/docs/{doc}/snapshots/300"), json!({"snapshot": 1})).ok();
        t.fill(doc, 301..=302);
    }
    for (doc, change) in corrupt.into_iter().zip([
        "DELETE FROM annals.segments",
        "UPDATE annals.documents SET epoch = 9",
        r"UPDATE annals.snapshots SET data = '\xff'",
        "UPDATE annals.documents SET head_link = ''",
        r"UPDATE annals.segments SET data = '\xff'",
        r"UPDATE annals.documents SET tail = '\xff'",
    ]) {
        t.node().database().sql(&format!(
            "{change} WHERE doc_key = (
                 SELECT doc_key FROM annals.documents WHERE tenant_id = '{}' AND id = '{doc}')",
            t.id()
        ));
    }
    t.type_text("sound", "hello");
    t.compact().assert_has(json!({"documents": 1, "corruptDocuments": corrupt.len()}));
    assert_eq!(unsealed(&t), corrupt);

    t.append("sound", [insert(6, 5, "!")]).ok();
    hasten(&t);
    wait_until("the sound one is sealed", || unsealed(&t) == corrupt);
    assert_eq!(t.state("sound", None), "hello!");
}

#[test]
fn compacting_does_not_chase_new_documents() {
    let db = Database::fresh();
    let t = db.node().tenant();
    t.type_text("old", "hello");
    let gate = Gate::close(&db, &["segments"]);
    let compacted = std::thread::scope(|scope| {
        let compacting = stall(scope, &db, || t.compact());
        t.type_text("new", "hello");
        drop(gate);
        compacting.join().unwrap()
    });
    compacted.assert_has(json!({"documents": 1}));
    assert_eq!(unsealed(&t), ["new"]);
}

#[test]
fn a_crash_in_the_middle_loses_nothing_and_sealing_finishes_later() {
    let db = Database::fresh();
    let t = db.node().tenant();
    t.create("a", "opaque", json!(0));
    (0..20).for_each(|n| t.fill("a", n * 500 + 1..=n * 500 + 500));
    t.fill("a", 10_001..=10_003);
    for seq in [9500, 10_000] {
        t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": seq})).ok();
    }
    let stored = || content(&t.get("/v1/export?snapshots=all").ok().text).join("\n");
    let before = stored();

    // The first step has no pack to merge, and commits. The second has replaced its segments.
    let gate = Gate::close(&db, &["snapshots"]);
    hasten(&t);
    let has_written = "SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock' AND pid IN (
            SELECT pid FROM pg_locks
            WHERE relation = 'annals.segments'::regclass AND mode = 'RowExclusiveLock')";
    wait_until("sealing waits with its segments written", || !db.sql(has_written).is_empty());
    t.node().kill();
    drop(gate);

    t.node().restart();
    assert!((1..9500).contains(&sealed_seq(&t)), "{}", sealed_seq(&t));
    assert!(stored() == before);
    assert_verifies(&t, "a");

    hasten(&t);
    wait_until("it is sealed", || unsealed(&t).is_empty());
    assert_eq!(rows(&t), [5, 1]);
    assert!(stored() == before);
    t.fill("a", 10_004..=10_004);
    assert_verifies(&t, "a");
}
