//! Sealing changes how a log is stored, and nothing that a caller sees.

mod background;
mod contract;
mod interleaving;

use annals_tests::*;

/// A `text` document as an editor writes it: small appends, and the snapshots that follow them.
fn write_live(t: &Tenant, doc: &str, entries: u64) {
    t.create(doc, "text", json!(""));
    let keystroke = |seq: u64| {
        let mut entry = insert(seq, seq - 1, &sha256(&seq.to_string())[..1]);
        entry["userId"] = json!(["ann", "bob"][(seq / 70 % 2) as usize]);
        entry
    };
    for seqs in Vec::from_iter(1..=entries).chunks(25) {
        t.append(doc, seqs.iter().copied().map(keystroke)).ok();
    }
}

/// The ids of the documents that wait for sealing, which must be those with something to seal.
#[track_caller]
fn unsealed(t: &Tenant) -> Vec<String> {
    let ids = |condition: &str| {
        t.node().database().sql(&format!(
            "SELECT id FROM annals.documents LEFT JOIN annals.unsealed USING (tenant_id, doc_key)
             WHERE tenant_id = '{}' AND {condition} ORDER BY id",
            t.id()
        ))
    };
    assert_eq!(ids("(due_at IS NOT NULL) <> (sealed_seq < head_seq)"), [""; 0]);
    ids("due_at IS NOT NULL")
}

/// How many segments and packs the tenant has.
fn rows(t: &Tenant) -> [usize; 2] {
    ["segments", "snapshots"].map(|table| {
        let query = format!("SELECT 1 FROM annals.{table} WHERE tenant_id = '{}'", t.id());
        t.node().database().sql(&query).len()
    })
}

fn stored_bytes(t: &Tenant) -> i64 {
    t.get("/v1/usage").ok()["storedBytes"].as_i64().unwrap()
}

#[track_caller]
fn assert_verifies(t: &Tenant, doc: &str) {
    t.post(&format!("/v1/docs/{doc}/verify"), "").assert_has(json!({"ok": true}));
}

#[test]
fn no_reply_changes() {
    let t = tenant();
    write_live(&t, "a", 1010);
    t.put("/v1/docs/a/versions/draft", json!({"seq": 333})).ok();
    let checkpoint = t.get("/v1/docs/a/checkpoint").ok();
    let replies = || {
        let paths = [
            "",
            "/history",
            "/history?from=450&to=777",
            "/entries?after=99&limit=500",
            "/state",
            "/state?seq=601",
            "/blame",
            "/diff?from=10&to=900",
            "/authors",
            "/versions/draft",
        ];
        let verified = t.post("/v1/docs/a/verify", json!({"checkpoint": checkpoint.json()}));
        (
            paths.map(|path| t.get(&format!("/v1/docs/a{path}")).ok().text),
            content(&t.get("/v1/export?snapshots=all").ok().text).join("\n"),
            t.list("/v1/docs"),
            verified.assert_has(json!({"ok": true})).text,
        )
    };
    let (before, bytes) = (replies(), stored_bytes(&t));
    assert!(rows(&t).iter().all(|count| *count > 4), "{:?}", rows(&t));

    let compacted = t.compact().assert_has(json!({"documents": 1, "corruptDocuments": 0}));
    assert_eq!(compacted["freedBytes"], bytes - stored_bytes(&t));
    assert_eq!(rows(&t), [1, 1]);
    assert!(replies() == before);
    t.compact().assert_has(json!({"documents": 0, "freedBytes": 0}));
}

#[test]
fn writers_on_another_node_go_on_meanwhile() {
    let t = tenant();
    let there = t.via(&t.node().database().node());
    let docs = ["a", "b", "c"];
    std::thread::scope(|scope| {
        let writers = scope.spawn(|| race(docs.len(), |n| write_live(&there, docs[n], 600)));
        let mut sealed = 0;
        while !writers.is_finished() {
            sealed += t.compact()["documents"].as_u64().unwrap();
        }
        assert!(sealed > 0, "nothing was sealed meanwhile");
    });
    t.compact();
    let text = String::from_iter((1..=600).map(|seq| sha256(&seq.to_string()).remove(0)));
    for doc in docs {
        assert_eq!((t.state(doc, None), t.entries(doc).len()), (json!(text), 600));
        assert_verifies(&t, doc);
    }
    assert_eq!(rows(&t), [3, 3]);
}

#[test]
fn an_import_is_sealed_and_a_live_history_becomes_as_small() {
    let (live, imported) = (tenant(), tenant());
    write_live(&live, "a", 3000);
    imported.post("/v1/import", live.get("/v1/export?snapshots=all").ok().text).ok();
    assert_eq!(unsealed(&imported), [""; 0]);
    imported.compact().assert_has(json!({"documents": 0, "freedBytes": 0}));

    let least = stored_bytes(&imported);
    assert!(stored_bytes(&live) > 5 * least, "{} against {least}", stored_bytes(&live));
    live.compact();
    let sealed = stored_bytes(&live);
    assert!((sealed - least).abs() < least / 10, "{sealed} against {least}");
}

#[test]
fn a_document_waits_exactly_while_it_has_something_to_seal() {
    let t = tenant();
    let snapshot = |seq| t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": seq}));
    let leaves_work = |what: &str, change: &dyn Fn()| {
        assert_eq!(unsealed(&t), [""; 0], "before {what}");
        change();
        assert_eq!(unsealed(&t), ["a"], "after {what}");
        t.compact().assert_has(json!({"documents": 1}));
    };
    t.create("a", "opaque", json!(0));
    leaves_work("a small append", &|| t.fill("a", 1..=3));
    leaves_work("a large append", &|| t.fill("a", 4..=500));
    leaves_work("a snapshot in the past", &|| drop(snapshot(400).ok()));
    leaves_work("the latest snapshot", &|| drop(snapshot(500).ok()));
    assert_eq!(rows(&t), [1, 1]);

    t.fill("a", 501..=502);
    snapshot(502).ok();
    t.post("/v1/docs/a/prune", json!({"keepSnapshots": 1})).ok();
    assert_eq!(unsealed(&t), [""; 0], "after a prune to the head");
    t.fill("a", 503..=503);
    assert_eq!(unsealed(&t), ["a"]);
    t.delete("/v1/docs/a").ok();
    t.compact().assert_has(json!({"documents": 0}));
}

#[test]
fn the_upgrades_job_shrinks_long_documents_and_changes_no_content() {
    let (t, mut rng) = (tenant(), fastrand::Rng::with_seed(1));
    let text = String::from_iter((0..30_000).map(|_| rng.alphanumeric()));
    t.create("a", "opaque", json!(""));
    t.fill("a", 1..=9000);
    t.compact();
    for seq in (300..=9000).step_by(300) {
        let snapshot = json!({"snapshot": format!("{seq}{text}{seq}")});
        t.put(&format!("/v1/docs/a/snapshots/{seq}"), snapshot).ok();
    }
    // As release 0.1.0 left it: sealed, with a pack for each such snapshot, and no summaries.
    let sql = |query: &str| crate::governance::proofs::sql(&t, query);
    sql("UPDATE annals.documents SET sealed_seq = head_seq WHERE MINE;
         DELETE FROM annals.unsealed WHERE MINE; UPDATE annals.segments SET summary = NULL WHERE MINE");
    let read = || {
        ["export?snapshots=all", "timeline"].map(|it| t.get(&format!("/v1/docs/a/{it}")).ok().text)
    };
    let bytes = || t.get("/v1/usage").ok()["storedBytes"].as_u64().unwrap();
    let (before, large) = (read(), bytes());

    let job = format!(r#"'{}', 'resealing', now(), 0, '{{"kind":"resealing"}}'"#, t.id());
    sql(&format!(
        "INSERT INTO annals.jobs (tenant_id, name, due_at, failures, job) VALUES ({job})"
    ));
    wait_until("it is done", || {
        sql("SELECT 1 FROM annals.jobs WHERE MINE AND name = 'resealing'").is_empty()
    });
    assert!(bytes() * 8 < large, "{} of {large}", bytes());
    assert_eq!(sql("SELECT count(*) FROM annals.segments WHERE MINE AND summary IS NULL"), ["0"]);
    assert_eq!(read(), before);
    t.post("/v1/docs/a/verify", "").assert_has(json!({"ok": true}));
}
