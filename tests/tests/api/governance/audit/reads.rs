//! Reads of the past: one row for each key, document and hour.

use annals_tests::*;

use super::{column, key, rows};

fn reads(t: &Tenant) -> Vec<Value> {
    rows(t, "action=document.read")
}

#[test]
fn every_way_into_the_past_is_audited_and_the_present_is_not() {
    let t = tenant();
    t.type_text("a", "one");
    t.put("/v1/docs/a/versions/old", json!({"seq": 1})).ok();
    t.put("/v1/docs/a/versions/new", json!({"seq": 3})).ok();
    let present = ["", "/state", "/state?seq=3", "/blame", "/entries?after=3", "/events?after=3"];
    for path in present.into_iter().chain(["/versions/new", "/authors", "/diff?from=3"]) {
        t.get(&format!("/v1/docs/a{path}")).ok();
    }
    t.get("/v1/docs/a/state?seq=9").assert_status(404);
    assert_eq!(reads(&t), [] as [Value; 0]);

    for (path, seq) in [
        ("state?seq=2", 2),
        ("blame?seq=2", 2),
        ("diff?from=1", 1),
        ("history", 0),
        ("entries?after=1", 1),
        ("events?after=2", 2),
        ("versions/old", 1),
    ] {
        let (reader, actor) = key(&t, path, &["read"]);
        reader.get(&format!("/v1/docs/a/{path}")).ok();
        let log = rows(&t, &format!("actor={actor}"));
        assert_eq!(column(&log, "action"), json!(["document.read"]), "{path}");
        assert_eq!((&log[0]["docId"], &log[0]["details"]), (&json!("a"), &json!({"seq": seq})));
    }
}

#[test]
fn a_key_gets_one_row_for_a_document_and_an_hour_on_any_number_of_nodes() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let nodes = [t.clone(), t.via(&db.node())];
    t.type_text("a", "one");
    t.type_text("b", "two");
    race(8, |n| nodes[n % 2].state("a", n as u64 % 3));
    t.state("b", 1);
    assert_eq!(column(&reads(&t), "docId"), json!(["a", "b"]));

    // A repeat does not so much as ask for the log's lock.
    db.sql("ALTER TABLE annals.audit_heads RENAME TO away");
    assert!(nodes.iter().all(|t| t.state("a", 1) == "o"));
    db.sql("ALTER TABLE annals.away RENAME TO audit_heads");

    for (minutes, expected) in [(58, 2), (3, 3)] {
        db.sql(&format!("UPDATE annals.audit SET {}", shift("at", &format!("-{minutes} minutes"))));
        t.node().restart();
        t.state("a", 1);
        assert_eq!(reads(&t).len(), expected);
    }
}

#[test]
fn a_later_document_with_the_same_id_gets_a_row_of_its_own() {
    let t = tenant();
    t.type_text("a", "one");
    t.state("a", 1);
    t.delete("/v1/docs/a").ok();
    t.type_text("a", "two");
    t.state("a", 1);
    assert_eq!(column(&rows(&t, "doc=a&action=document.read"), "docId"), json!([null, "a"]));
}
