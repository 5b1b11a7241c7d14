//! A redaction beside the other ways in which a document is changed or copied.

use super::*;

fn redact(t: &Tenant, doc: &str, text: &str) -> Reply {
    erase(t, json!({"kind": "passage", "id": doc, "text": text}))
}

fn erasures(db: &Database, args: &[&str]) -> Command {
    let command = annals(&[&["erasures"], args].concat());
    command.env("DATABASE_URL", db.url()).env("ANNALS_SECRET", SECRET)
}

#[test]
fn a_replay_spares_the_same_words_where_they_were_written_later() {
    let t = Database::fresh().node().tenant();
    write(&t, "a", "ann", "Ask Smith.");
    let (live, early) = (t.node().database(), t.node().database().dump());
    redact(&t, "a", "Smith");
    let receipts = erasures(live, &["export"]).run().ok().stdout;
    let restored = Database::restored(&early);
    let replay = |db| erasures(db, &["replay", "-"]).stdin(&receipts).run().ok();
    replay(&restored);
    for (t, db) in [(&t, live), (&t.via(&restored.node()), &restored)] {
        write(t, "a", "ann", "A blacksmith. ");
        replay(db);
        assert_eq!(t.state("a", None), "A blacksmith. Ask .");
    }
}

#[test]
fn a_checkpoint_knows_the_replayed_redaction_and_a_hold_only_puts_that_off() {
    let t = Database::fresh().node().tenant();
    write(&t, "a", "ann", "pw hunter2 end");
    let (checkpoint, live) = (t.get("/v1/docs/a/checkpoint").ok(), t.node().database());
    let restored = Database::restored(&live.dump());
    // The lost chain's epoch is then the higher one.
    erase(&t, user("ann"));
    let receipt = redact(&t, "a", "hunter2");

    let again = t.via(&restored.node());
    let replay = || erasures(&restored, &["replay", "-"]).stdin(&receipt.text).run();
    let release = hold(&again, "document", "a");
    replay().assert_failure(&["hold"]);
    release();
    replay().ok();
    let verdict = again.post("/v1/docs/a/verify", json!({"checkpoint": checkpoint.json()})).ok();
    assert_eq!(verdict["checked"]["checkpoint"], "redacted", "{verdict:?}");
}

#[test]
fn a_full_meta_and_the_keys_that_are_data_are_masked() {
    let t = Database::fresh().node().tenant();
    let secret = String::from_iter((0..400).map(|number| format!("k{number}")));
    t.create("a", "opaque", json!({"seen": {"bob@x.org": 1}}));
    let mut noted = entry(1, json!([]));
    noted["meta"] = json!({"bob@x.org": secret});
    t.append("a", [noted]).ok();
    t.put("/v1/docs/a/comments/c", json!({"createdAt": 1, "likes": {"bob@x.org": 1}})).ok();
    redact(&t, "a", &secret);
    redact(&t, "a", "bob@x.org");
    t.node().database().scan().assert_lacks(&["bob@", "k398k399"]);
    t.post("/v1/erasures", json!({"kind": "passage", "id": "a", "text": "seen"}))
        .assert_status(404);
    tenant().post("/v1/import", t.get("/v1/export").ok().text).assert_has(json!({"entries": 1}));
}

#[test]
fn an_earlier_export_brings_it_back_in_no_thread_or_named_version() {
    let t = Database::fresh().node().tenant();
    t.create("a", "opaque", json!(""));
    t.fill("a", 1..=1);
    t.put("/v1/docs/a/snapshots/1", json!({"snapshot": "pw hunter2"})).ok();
    t.put("/v1/docs/a/versions/v", json!({"seq": 1})).ok();
    discuss(&t, "a", json!([anonymous(1, "not hunter2!")]));
    let export = t.get("/v1/export").ok().text;
    redact(&t, "a", "hunter2");
    t.delete("/v1/docs/a/versions/v").ok();
    t.delete("/v1/docs/a/comments/c").ok();
    t.post("/v1/import", export).assert_has(json!({"documents": 1}));
    assert_eq!(messages_in(&t, "a"), json!([anonymous(1, "not ███████!")]));
    assert_eq!(t.get("/v1/docs/a/versions/v")["state"], "pw ███████");
    t.node().database().scan().assert_lacks(&["hunter2"]);
}

#[test]
fn a_revert_of_a_range_does_not_bring_the_mask_into_the_present() {
    let t = tenant();
    write(&t, "a", "ann", "pw hunter2");
    redact(&t, "a", "hunter2");
    write(&t, "a", "bo", "My ");
    t.post("/v1/docs/a/revert", json!({"of": {"from": 1}})).ok();
    assert_eq!(t.state("a", None), "pw ");
}

#[test]
fn a_replay_takes_any_order_and_finds_what_retention_or_an_import_has_changed() {
    let t = Database::fresh().node().tenant();
    write(&t, "joined", "ann", "Ann (card 4111) has cancer.");
    t.create("pruned", "text", json!(""));
    t.create("lost", "text", json!(""));
    let deleted = |seq| entry(seq, json!([{"at": 0, "delete": 7}]));
    t.append("pruned", [insert(1, 0, "hunter2"), deleted(2)]).ok();
    t.put("/v1/docs/pruned/snapshots/2", json!({"snapshot": ""})).ok();
    t.append("pruned", [insert(3, 0, "hunter2"), deleted(4)]).ok();
    let restored = Database::restored(&t.node().database().dump());
    write(&t, "lost", "ann", "hunter2");
    let export = t.get("/v1/docs/lost/export").ok().text;
    let passages = [
        ("joined", "(card 4111) "),
        ("joined", "Ann has cancer"),
        ("pruned", "hunter2"),
        ("lost", "hunter2"),
    ];
    let receipts = passages.map(|(doc, text)| redact(&t, doc, text).text + "\n");
    let newest_first = String::from_iter(receipts.into_iter().rev());

    let again = t.via(&restored.node());
    again.post("/v1/docs/pruned/prune", json!({"keepSnapshots": 1})).ok();
    assert_eq!(again.get("/v1/docs/pruned")["earliestSeq"], 2);
    let replay = || erasures(&restored, &["replay", "-"]).stdin(&newest_first).run().ok();
    replay();
    again.post("/v1/import", export).assert_has(json!({"entries": 1}));
    replay();
    restored.scan().assert_lacks(&["hunter2", "cancer", "card 4111"]);
}
