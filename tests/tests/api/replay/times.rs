//! Finding a version by time.

use super::*;

/// 2023-11-14T22:13:20Z
const CREATED: u64 = 1_700_000_000_000;
const HEAD: u64 = 405;

/// Entries come in threes, 10 ms apart: 199 to 201 straddle a snapshot, and 400 has the next.
fn time_of(seq: u64) -> u64 {
    CREATED + seq.div_ceil(3) * 10
}

/// The document `a`, whose text is as long as its seq.
fn import(t: &Tenant, format: &str) {
    let document = json!({"type": "document", "id": "a", "format": format, "snapshot": "", "createdAt": CREATED});
    let entries = (1..=HEAD).map(|seq| {
        let mut line = insert(seq, 0, "x");
        (line["type"], line["createdAt"]) = (json!("entry"), json!(time_of(seq)));
        line
    });
    let lines = [document].into_iter().chain(entries).map(|line| format!("{line}\n"));
    t.post("/v1/import", String::from_iter(lines)).ok();
}

fn at(t: &Tenant, time: impl std::fmt::Display) -> Reply {
    t.get(&format!("/v1/docs/a/state?time={time}"))
}

#[track_caller]
fn assert_version(reply: Reply, seq: u64) {
    reply.assert_has(json!({"seq": seq, "state": "x".repeat(seq as usize)}));
}

#[test]
fn a_time_gives_the_last_entry_made_by_then() {
    everywhere(|t| {
        import(t, "text");
        t.put("/v1/docs/a/snapshots/300", json!({"snapshot": "x".repeat(300)})).ok();
        for last in [3, 6, 198, 201, 204, 300, 303, 402, HEAD] {
            assert_version(at(t, time_of(last) - 1), last - 3);
            assert_version(at(t, time_of(last)), last);
            assert_version(at(t, time_of(last) + 1), last);
        }
        assert_version(at(t, CREATED), 0);
        assert_version(at(t, "9999-01-01T00:00:00Z"), HEAD);
        at(t, CREATED - 1).assert_problem(404, "not_found").assert_detail("2023-11-14T22:13:20");
        t.get(&format!("/v1/docs/a/blame?time={}", time_of(4)))
            .assert_has(json!({"seq": 6, "spans": [span("xxxxxx", Some("ann"), 1, 6)]}));
    });
}

#[test]
fn a_time_is_read_as_people_type_it() {
    let t = tenant();
    import(&t, "text");
    for time in [
        "2023-11-14T22:13:20.019999Z",
        "2023-11-15T00:13:20.010%2B02:00",
        "2023-11-15T00:13:20.010+02:00",
        "2023-11-15%2000:13:20.010+02:00",
        "2023-11-14T17:13:20.010-05:00",
    ] {
        assert_version(at(&t, time), 3);
    }
    for time in ["", "yesterday", "2023-11-15", "2023-11-15T00:13:20", "2023-11-15%2000:13"] {
        at(&t, time).assert_problem(400, "invalid_request").assert_detail("time: must be");
    }
    at(&t, format!("{CREATED}&seq=1")).assert_problem(400, "invalid_request");
}

#[test]
fn a_time_before_the_floor_is_pruned() {
    everywhere(|t| {
        import(t, "text");
        prune_to(t, 402);
        assert_version(at(t, time_of(403)), HEAD);
        for time in [CREATED, time_of(402) - 1] {
            at(t, time)
                .assert_problem(410, "history_pruned")
                .assert_has(json!({"earliestSeq": 402}));
        }
        at(t, CREATED - 1).assert_problem(404, "not_found");
    });
}

#[test]
fn the_floor_itself_is_found_by_time() {
    for t in each_storage() {
        import(&t, "text");
        prune_to(&t, 402);
        assert_version(at(&t, time_of(402)), 402);
        assert_version(at(&t, time_of(403) - 1), 402);
    }
}

#[test]
fn on_opaque_a_time_must_fall_on_a_snapshot() {
    everywhere(|t| {
        import(t, "opaque");
        t.put("/v1/docs/a/snapshots/6", json!({"snapshot": "xxxxxx"})).ok();
        assert_version(at(t, time_of(6)), 6);
        at(t, time_of(7)).assert_problem(422, "not_replayable");
    });
}
