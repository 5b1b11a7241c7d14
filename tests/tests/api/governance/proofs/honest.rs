//! Whatever Annals itself does to a document raises no alarm.

use annals_tests::*;

use super::*;

/// Both on the server and in an export. Returns the server's `checked`.
#[track_caller]
pub fn assert_sound_everywhere(t: &Tenant, checkpoint: &Value) -> Value {
    let checked = assert_sound(t, checkpoint);
    let offline = verify_file(t, export(t)).arg("--checkpoint=-").stdin(checkpoint.to_string());
    let said = offline.run().ok().stdout;
    assert_eq!(
        said.contains("matches the checkpoint"),
        checked["checkpoint"] == "matches",
        "{said}"
    );
    checked
}

#[test]
fn a_pruned_history_verifies_and_says_when_a_checkpoint_is_out_of_reach() {
    let t = tenant();
    t.create("a", "text", json!(""));
    let mut kept = vec![checkpoint(&t)];
    assert_eq!(assert_sound_everywhere(&t, &kept[0])["entries"], 0);
    for seqs in [1..=200, 201..=450] {
        t.append("a", seqs.map(|seq| insert(seq, 0, "x"))).ok();
        kept.push(checkpoint(&t));
    }
    t.put("/v1/docs/a/versions/early", json!({"seq": 7})).ok();
    t.put("/v1/docs/a/versions/late", json!({"seq": 420})).ok();
    t.put("/v1/docs/a/snapshots/400", json!({"snapshot": "x".repeat(400)})).ok();
    t.put("/v1/docs/a/snapshots/200", json!({"snapshot": "x".repeat(200)})).ok();
    let outcomes = |keep: u64| {
        t.post("/v1/docs/a/prune", json!({"keepSnapshots": keep})).ok();
        Value::from_iter(kept.iter().map(|it| assert_sound_everywhere(&t, it)["checkpoint"].take()))
    };
    assert_eq!(outcomes(3), json!(["matches", "matches", "matches"]));
    assert_eq!(outcomes(2), json!(["pruned", "matches", "matches"]));
    assert_eq!(outcomes(1), json!(["pruned", "pruned", "matches"]));
    assert!(verify(&t, &kept[0]).str("note").contains("before seq 400"));
    let checked =
        json!({"earliestSeq": 400, "headSeq": 450, "entries": 50, "snapshots": 1, "versions": 2});
    assert_eq!(assert_sound(&t, &Value::Null), checked);
}

#[test]
fn a_replaced_snapshot_and_an_imported_copy_verify() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    t.fill("a", 1..=5);
    let kept = checkpoint(&t);
    for (seq, snapshot) in [(3, "first"), (3, "second"), (0, "start")] {
        t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": snapshot})).ok();
    }
    assert_eq!(assert_sound_everywhere(&t, &kept)["snapshots"], 2);

    t.post("/v1/docs/a/prune", json!({"keepSnapshots": 1})).ok();
    let copy = tenant();
    copy.post("/v1/import", export(&t)).ok();
    assert_eq!(assert_sound_everywhere(&copy, &checkpoint(&copy))["entries"], 2);
}

#[test]
fn an_erased_user_verifies_and_cannot_be_given_another_name() {
    let t = scene();
    let (kept, restore) = (checkpoint(&t), backup(&t));
    t.post("/v1/erasures", json!({"kind": "user", "id": "bob"})).ok();
    assert_eq!(assert_sound_everywhere(&t, &kept)["checkpoint"], "matches");
    assert!(!export(&t).contains("bob"));
    let since = checkpoint(&t);
    t.append("a", [word(9, "again ")]).ok();
    assert_eq!(assert_sound_everywhere(&t, &since)["checkpoint"], "matches");

    sql(
        &t,
        "UPDATE annals.actors SET client_id = 'c', user_id = 'ann' WHERE MINE AND salt IS NULL",
    );
    let segment = "SELECT first_seq || ' ' || last_seq FROM annals.segments
                   WHERE MINE AND 5 BETWEEN first_seq AND last_seq";
    assert_eq!(problem(&t, &kept), format!("entries_changed {}", sql(&t, segment)[0]));
    sql(&t, &restore);
    assert_eq!(problem(&t, &since), "rolled_back");
}

#[test]
fn an_erased_history_verifies_against_the_checkpoint_at_its_end() {
    let t = scene();
    let before = checkpoint(&t);
    t.append("a", [word(9, "nine ")]).ok();
    let last = checkpoint(&t);
    t.post("/v1/erasures", json!({"kind": "history", "id": "a"})).ok();
    assert_eq!(assert_sound_everywhere(&t, &last)["checkpoint"], "matches");
    t.append("a", [insert(10, 0, "ten ")]).ok();
    assert_eq!(assert_sound_everywhere(&t, &last)["entries"], 1);
    assert_eq!(assert_sound_everywhere(&t, &before)["checkpoint"], "pruned");
}

#[test]
fn erased_authors_and_old_proofs_verify_after_the_secret_is_rotated() {
    let (db, secret) = (Database::fresh(), SECRET.repeat(2));
    let t = scene_for(db.node().tenant());
    let receipt = t.post("/v1/erasures", json!({"kind": "user", "id": "ann"})).ok();
    let (kept, archive, retired) = (checkpoint(&t), export(&t), public_key(&t));
    let rotate = annals(&["secret", "rotate"]).env("DATABASE_URL", db.url());
    rotate.env("ANNALS_SECRET", &secret).env("ANNALS_SECRET_PREVIOUS", SECRET).run().ok();

    let t = t.via(&db.node_with(&[("ANNALS_SECRET", &secret)]));
    assert_eq!(assert_sound(&t, &kept)["checkpoint"], "matches");
    for old in [archive, receipt.text] {
        verify_file(&t, &old).run().assert_failure(&["retired"]);
        verify_file(&t, &old).arg("--public-key").arg(&retired).run().ok();
    }
    let new = verify_file(&t, export(&t)).arg("--public-key").arg(&retired);
    new.arg("--checkpoint=-").stdin(kept.to_string()).run().ok();
}

#[test]
fn verifying_beside_appends_and_prunes_finds_nothing() {
    let t = scene();
    let kept = checkpoint(&t);
    std::thread::scope(|threads| {
        let writer = threads.spawn(|| {
            for first in (9..2000).step_by(250) {
                t.append("a", (first..first + 250).map(|seq| insert(seq, 0, "x"))).ok();
                t.post("/v1/docs/a/prune", json!({"keepSnapshots": 2})).ok();
            }
        });
        while !writer.is_finished() {
            assert_sound(&t, &kept);
        }
    });
    assert_eq!(assert_sound(&t, &kept)["headSeq"], 2008);
}
