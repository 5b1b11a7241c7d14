//! On a long log, a blame and the dashboard's chart go on from what an earlier one has cached.

use super::*;
use crate::{governance::proofs::sql, security::wait_for_encryption};

const HEAD: u64 = 12_000;
const SECRET_WORDS: &str = "the password is swordfish";

fn cached(t: &Tenant) -> Vec<String> {
    sql(t, "SELECT kind || ' ' || seq FROM annals.replay_cache WHERE MINE ORDER BY kind, seq")
}

fn blame(t: &Tenant, doc: &str, seq: u64) -> Value {
    t.get(&format!("/v1/docs/{doc}/blame?seq={seq}")).ok().json().clone()
}

/// Asserts that the cache changes nothing, and leaves in it what a first blame does.
#[track_caller]
fn checked_blame(t: &Tenant, doc: &str, seq: u64) -> Value {
    let quick = blame(t, doc, seq);
    sql(t, "DELETE FROM annals.replay_cache WHERE MINE");
    assert!(quick == blame(t, doc, seq), "the cache changes the blame of {seq}");
    quick
}

/// Ann's "Hello there. ", from which she cuts a secret. Bo then types and deletes at the start.
fn long_text(t: &Tenant) {
    t.create("a", "text", json!(""));
    let start = [
        edit(
            1,
            Some("ann-lee"),
            json!({"at": 0, "insert": format!("Hello there. {SECRET_WORDS}")}),
        ),
        edit(2, Some("ann-lee"), json!({"at": 13, "delete": SECRET_WORDS.len()})),
    ];
    t.append("a", start).ok();
    let key = |seq: u64| {
        let patch = if seq % 2 == 1 {
            json!({"at": 0, "insert": "x"})
        } else {
            json!({"at": 0, "delete": 1})
        };
        json!({"seq": seq, "clientId": "c", "userId": "bo", "patches": [patch]})
    };
    for seqs in Vec::from_iter(3..=HEAD).chunks(6000) {
        t.append("a", seqs.iter().copied().map(key)).ok();
    }
}

#[test]
fn real_histories_get_the_same_blame() {
    for name in ["json-crdt-patch", "clownschool-yjs"] {
        let (t, Some(trace)) = (tenant(), Trace::named(name)) else { return };
        t.annals(&["import"]).arg(&trace.path).run().ok();
        blame(&t, name, 15_000);
        assert_eq!(cached(&t), ["0 14744"]);
        trace.assert_blame(&t.get(&format!("/v1/docs/{name}/blame")).ok());
        checked_blame(&t, name, trace.head);
    }
}

#[test]
fn the_start_of_the_log_is_not_read_again() {
    let t = tenant();
    long_text(&t);
    t.compact().ok();
    let (auditor, page) = (t.member("auditor"), t.page("/docs/a"));
    let chart = |html: &str| {
        let start = html.find(r#"<svg viewBox="0 0 1000 100""#).expect("a chart");
        html[start..].split("</svg>").next().unwrap().to_owned()
    };
    let before = (blame(&t, "a", HEAD), chart(&auditor.get(&page).ok().text));
    assert_eq!(cached(&t), ["0 11744", "1 12000"]);
    assert_eq!(before.1.matches("<path").count(), 121, "a bar has Ann's two entries too");

    sql(&t, "DELETE FROM annals.segments WHERE MINE AND last_seq < 9000");
    assert_eq!((blame(&t, "a", HEAD), chart(&auditor.get(&page).ok().text)), before);
    sql(&t, "DELETE FROM annals.replay_cache WHERE MINE");
    t.get("/v1/docs/a/blame").assert_status(500);
}

#[test]
fn a_paste_and_a_restore_find_writers_from_before_the_cached_version() {
    let t = tenant();
    long_text(&t);
    blame(&t, "a", HEAD);
    t.append("a", [edit(HEAD + 1, Some("cy"), json!({"at": 0, "insert": SECRET_WORDS}))]).ok();
    let pasted = &checked_blame(&t, "a", HEAD + 1)["spans"][0];
    assert_eq!([&pasted["userId"], &pasted["placed"]["userId"]], ["ann-lee", "cy"]);

    t.post("/v1/docs/a/restore", json!({"seq": 3})).ok();
    let restored = blame(&t, "a", HEAD + 2);
    assert_eq!(
        [&restored["spans"][0]["userId"], &restored["spans"][0]["firstSeq"]],
        [&json!("bo"), &json!(3)]
    );
    // So the next blame need not go back for that version.
    assert_eq!(cached(&t).last().unwrap(), "0 12002");
    assert_eq!(checked_blame(&t, "a", HEAD + 2), restored);
}

#[test]
fn whatever_changes_the_past_deletes_it() {
    let erasure = |body: Value| ("/v1/erasures", body);
    for ((path, body), gone) in [
        (erasure(json!({"kind": "user", "id": "ann-lee"})), "ann-lee"),
        (erasure(json!({"kind": "passage", "id": "a", "text": "swordfish"})), "swordfish"),
        (erasure(json!({"kind": "history", "id": "a"})), "swordfish"),
        (erasure(json!({"kind": "document", "id": "a"})), "swordfish"),
        (("/v1/docs/a/prune", json!({"keepSnapshots": 1})), "swordfish"),
    ] {
        let t = Database::fresh().node().tenant();
        long_text(&t);
        t.member("auditor").get(&t.page("/docs/a")).ok();
        let db = t.node().database();
        assert!(db.scan().tables_with(gone).contains(&"annals.replay_cache"), "{body}");
        db.scan_without_secret().assert_lacks(&["swordfish"]);
        t.post(path, &body).ok();
        assert_eq!(cached(&t), [""; 0], "{body}");
        db.scan().assert_lacks(&[gone]);
    }
}

#[test]
fn a_blame_that_an_erasure_overtakes_caches_nothing() {
    let t = Database::fresh().node().tenant();
    long_text(&t);
    let (db, gate) = (t.node().database(), t.lock_documents("true"));
    std::thread::scope(|scope| {
        scope.spawn(|| t.post("/v1/erasures", json!({"kind": "user", "id": "ann-lee"})).ok());
        wait_until("the erasure waits", || db.lock_waits() == 1);
        let reader = scope.spawn(|| blame(&t, "a", HEAD));
        wait_until("the blame waits to cache", || db.lock_waits() == 2 || reader.is_finished());
        drop(gate);
    });
    assert_eq!(cached(&t), [""; 0]);
}

#[test]
fn a_blame_answers_while_the_document_is_locked() {
    let t = tenant();
    long_text(&t);
    let gate = t.lock_documents("true");
    let while_locked = blame(&t, "a", HEAD);
    drop(gate);
    assert_eq!(checked_blame(&t, "a", HEAD), while_locked);
}

#[test]
fn an_erasure_deletes_it_under_a_damaged_head_too() {
    let t = tenant();
    long_text(&t);
    blame(&t, "a", HEAD);
    sql(&t, "UPDATE annals.documents SET mac = sha256(mac) WHERE MINE");
    t.post("/v1/erasures", json!({"kind": "user", "id": "ann-lee"})).ok();
    assert_eq!(cached(&t), [""; 0]);
}

#[test]
fn a_forged_or_moved_row_is_passed_over_and_a_new_key_leaves_none() {
    let t = tenant();
    long_text(&t);
    let right = blame(&t, "a", HEAD);
    for change in ["seq = seq + 1", "data = set_byte(data, 40, get_byte(data, 40) # 1)"] {
        sql(&t, &format!("UPDATE annals.replay_cache SET {change} WHERE MINE"));
        assert_eq!(checked_blame(&t, "a", HEAD), right);
    }
    t.node().operator().post(&format!("/v1/tenants/{}/encryption/rotate", t.id()), "").ok();
    wait_for_encryption(&t);
    assert_eq!(cached(&t), [""; 0]);
}

#[test]
fn a_document_keeps_its_last_version_and_the_three_that_were_cached_last() {
    let t = tenant();
    long_text(&t);
    for seq in [12_000, 11_000, 10_500, 10_000, 9500] {
        blame(&t, "a", seq);
    }
    assert_eq!(cached(&t), ["0 9244", "0 9744", "0 10244", "0 11744"]);
}

#[test]
fn a_blame_from_snapshots_goes_on_too_and_counts_a_late_snapshot() {
    let t = tenant();
    t.create("a", "opaque", json!(""));
    // Each tenth entry adds a word. Ann's and Bo's turns are 10 entries long.
    let user = |seq: u64| if ((seq - 1) / 10).is_multiple_of(2) { "ann" } else { "bo" };
    t.append("a", (1..=1000).map(|seq| edit(seq, Some(user(seq)), json!(seq)))).ok();
    let save = |seq: u64| {
        let text = String::from_iter((1..=seq / 10).map(|word| format!("w{word} ")));
        t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": text})).ok();
    };
    (20..=900).step_by(10).for_each(save);
    assert_eq!(blame(&t, "a", 900)["spans"][0]["candidates"], json!(["ann", "bo"]));
    assert_eq!(cached(&t), ["0 650"]);
    (910..=1000).step_by(10).for_each(save);
    assert_eq!(checked_blame(&t, "a", 1000)["spans"].as_array().unwrap().len(), 99);

    save(10);
    assert_eq!(blame(&t, "a", 1000)["spans"][0]["userId"], "ann");
}

#[test]
fn a_blame_that_a_late_snapshot_overtakes_caches_nothing() {
    let t = Database::fresh().node().tenant();
    t.create("a", "opaque", json!(""));
    t.fill("a", 1..=400);
    let save = |seq: u64| {
        t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": seq.to_string()})).ok();
    };
    (10..=400).step_by(5).for_each(save);
    let (db, gate) = (t.node().database(), t.lock_documents("true"));
    std::thread::scope(|scope| {
        scope.spawn(|| save(5));
        wait_until("the snapshot waits", || db.lock_waits() == 1);
        let reader = scope.spawn(|| blame(&t, "a", 400));
        wait_until("the blame waits to cache", || db.lock_waits() == 2 || reader.is_finished());
        drop(gate);
    });
    assert_eq!(cached(&t), [""; 0]);
    blame(&t, "a", 400);
    assert_eq!(cached(&t).len(), 1);
}
