//! Reading ranges of a log, saving snapshots and pruning.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use annals_tests::*;

fn save(t: &Tenant, seq: u64, snapshot: Value) -> Reply {
    t.put(&format!("/v1/docs/a/snapshots/{seq}"), json!({"snapshot": snapshot}))
}

fn prune(t: &Tenant, keep: i64) -> Reply {
    t.post("/v1/docs/a/prune", json!({"keepSnapshots": keep}))
}

/// Ten entries in three appends, with snapshots at 0, 4 and 8 that each hold their seq.
fn scene(t: &Tenant) {
    t.create("a", "opaque", json!(0));
    [1..=3, 4..=4, 5..=10].into_iter().for_each(|seqs| t.fill("a", seqs));
    save(t, 4, json!(4)).assert_status(204);
    save(t, 8, json!(8)).assert_status(204);
}

#[track_caller]
fn check_slice(t: &Tenant, path: &str, snapshot: u64, last: u64) {
    let slice = t.get(&format!("/v1/docs/a{path}")).ok().assert_has(json!({
        "snapshotSeq": snapshot, "snapshot": snapshot, "headSeq": 10, "more": false,
    }));
    assert_eq!(slice.seqs(), Vec::from_iter(snapshot + 1..=last), "{path}");
    assert!(slice.array("entries").iter().all(|entry| entry["patches"][0] == entry["seq"]));
}

#[test]
fn every_range_is_exact() {
    for t in each_storage() {
        scene(&t);
        for (from, to) in (0..=11).flat_map(|from| (from..=11).map(move |to| (from, to))) {
            check_slice(&t, &format!("/history?from={from}&to={to}"), from / 4 * 4, to.min(10));
            let run = t.get(&format!("/v1/docs/a/entries?after={from}&to={to}")).ok();
            assert_eq!(run.seqs(), Vec::from_iter(from + 1..=to.min(10)), "{run:?}");
            run.assert_has(json!({"headSeq": 10, "more": false}));
        }
    }
}

#[test]
fn ranges_default_to_the_floor_and_the_head() {
    for t in each_storage() {
        scene(&t);
        check_slice(&t, "", 8, 10);
        check_slice(&t, "/history", 0, 10);
        check_slice(&t, "/history?from=5", 4, 10);
        check_slice(&t, "/history?to=5", 0, 5);
        check_slice(&t, "/history?from=99", 8, 10);
        for bad in
            ["history?from=5&to=4", "history?from=-1", "history?to=x", "entries?after=5&to=4"]
        {
            t.get(&format!("/v1/docs/a/{bad}")).assert_problem(400, "invalid_request");
        }
    }
}

#[test]
fn more_is_true_only_when_the_limit_cut_the_range() {
    for t in each_storage() {
        scene(&t);
        for (query, seqs, more) in [
            ("after=2&limit=3", [3, 4, 5], true),
            ("after=7&limit=3", [8, 9, 10], false),
            ("to=3&limit=3", [1, 2, 3], false),
        ] {
            let run = t.get(&format!("/v1/docs/a/entries?{query}")).ok();
            assert_eq!(run.assert_has(json!({"more": more})).seqs(), seqs);
        }
    }
}

#[test]
fn a_snapshot_is_an_upsert_within_the_log() {
    for t in each_storage() {
        scene(&t);
        save(&t, 11, json!(11))
            .assert_problem(409, "seq_conflict")
            .assert_has(json!({"headSeq": 10}));
        save(&t, 8, json!(8)).assert_status(204);
        save(&t, 6, json!(6)).assert_status(204);
        check_slice(&t, "", 8, 10);
        check_slice(&t, "/history?from=7", 6, 10);
        save(&t, 8, json!("other")).assert_status(204);
        t.get("/v1/docs/a").assert_has(json!({"snapshotSeq": 8, "snapshot": "other"}));
    }
}

#[test]
fn pruning_keeps_the_newest_snapshots_and_all_that_follows_them() {
    for t in each_storage() {
        scene(&t);
        t.put("/v1/docs/a/comments/c", json!({"createdAt": 1})).ok();
        for (keep, floor) in [(-1, 0), (0, 0), (4, 0), (3, 0), (2, 4), (2, 4), (1, 8), (5, 8)] {
            assert_eq!(prune(&t, keep).assert_status(200).json(), &json!({"earliestSeq": floor}));
            check_slice(&t, "/history", floor, 10);
        }
        t.get("/v1/docs/a").assert_has(json!({"earliestSeq": 8}));
        assert_eq!(t.get("/v1/docs/a/entries").seqs(), [9, 10]);
        assert_eq!(t.list("/v1/docs/a/comments").len(), 1);
        t.fill("a", 11..=11);
    }
}

#[test]
fn below_the_floor_is_gone_never_empty() {
    for t in each_storage() {
        scene(&t);
        prune(&t, 1).ok();
        for reply in [
            t.get("/v1/docs/a/history?from=7"),
            t.get("/v1/docs/a/history?from=0&to=10"),
            t.get("/v1/docs/a/entries?after=7"),
            t.get("/v1/docs/a/state?seq=4"),
            save(&t, 7, json!(7)),
        ] {
            reply.assert_problem(410, "history_pruned").assert_has(json!({"earliestSeq": 8}));
        }
    }
}

#[test]
fn no_reader_sees_a_gap_while_pruning_runs_beside_appends() {
    for t in each_storage() {
        t.create("a", "opaque", json!(0));
        let done = AtomicBool::new(false);
        let write = || {
            for head in (3..=90).step_by(3) {
                t.fill("a", head - 2..=head);
                save(&t, head - 1, json!(head - 1)).ok();
            }
        };
        let read = || {
            let slice = t.get("/v1/docs/a/history").ok();
            let seq = |field| slice[field].as_u64().unwrap();
            assert_eq!([seq("snapshotSeq"), seq("snapshot")], [seq("earliestSeq"); 2], "{slice:?}");
            assert_eq!(slice.seqs(), Vec::from_iter(seq("earliestSeq") + 1..=seq("headSeq")));
        };
        let until_done = |step: &dyn Fn()| {
            wait_until("the writer is done", || {
                step();
                done.load(SeqCst)
            })
        };
        race(4, |role| match role {
            0 => {
                write();
                done.store(true, SeqCst);
            }
            1 => until_done(&|| drop(prune(&t, 2).ok())),
            _ => until_done(&read),
        });
        prune(&t, 2).assert_has(json!({"earliestSeq": 86}));
        assert_eq!(t.get("/v1/docs/a/history").seqs(), [87, 88, 89, 90]);
    }
}

/// Everything outside the page is made unreadable, so a read that strays there fails.
#[test]
fn a_page_from_the_middle_of_a_log_reads_only_that_page() {
    let db = Database::fresh();
    let t = db.node().tenant();
    t.create("a", "opaque", json!(0));
    for n in 0..10 {
        t.fill("a", n * 100 + 1..=n * 100 + 100);
        t.spill();
    }
    db.sql(r"UPDATE annals.snapshots SET data = '\xff'");
    db.sql(r"UPDATE annals.segments SET data = '\xff' WHERE last_seq <= 400 OR first_seq > 600");
    for query in ["after=450&limit=100", "after=450&to=550"] {
        let page = t.get(&format!("/v1/docs/a/entries?{query}")).ok();
        assert_eq!(page.seqs(), Vec::from_iter(451..=550));
    }
    t.get("/v1/docs/a/entries?after=350&limit=100").assert_status(500);
}

#[test]
fn saving_the_same_snapshot_again_succeeds_whatever_forbids_a_change() {
    let t = tenant();
    scene(&t);
    t.hold("tenant", "");
    let writer = t.scoped(&["write"]);
    for change in [json!({}), json!({"quota": {"storedBytes": 1}}), json!({"suspended": true})] {
        t.change(change).ok();
        for t in [&t, &writer] {
            save(t, 8, json!(8)).assert_status(204);
        }
    }
    check_slice(&t, "", 8, 10);
}
