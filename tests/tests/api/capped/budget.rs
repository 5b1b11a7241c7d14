//! The size of a node's budget, and what becomes of work that does not fit it.

use std::thread;

use annals_tests::*;

use super::{MIB, metric, shapes::Shape};

fn node_of(mib: &str) -> Node {
    Database::fresh().node_with(&[("ANNALS_MEMORY_MIB", mib)])
}

#[test]
fn the_default_follows_the_limit_of_the_process() {
    let node = Database::fresh().capped_node(512 * MIB, &[]);
    // Less an eighth for the allocator, an eighth for bodies, and 64 MiB for the rest.
    assert_eq!(metric(&node, "budget_bytes"), 320 * MIB);
}

#[test]
fn work_that_can_never_fit_is_refused_at_once_and_changes_nothing() {
    let (node, text) = (node_of("8"), Shape::text(3 * MIB));
    let t = node.database().node().tenant();
    text.store(&t, "a");
    let small = t.via(&node);
    let replies = [
        small.get("/v1/docs/a"),
        small.get("/v1/docs/a/state"),
        small.get("/v1/docs/a/blame"),
        small.get("/v1/docs/a/export"),
        text.append(&small, "a"),
        small.post("/v1/docs/a/restore", json!({"seq": 0})),
        small.post("/v1/docs/a/verify", ""),
        small.put("/v1/docs/a/versions/first", json!({"seq": 0})),
        small.put("/v1/docs/b", format!(r#"{{"format":"text","snapshot":{}}}"#, text.snapshot)),
        small.post(
            "/v1/import",
            format!(r#"{{"type":"document","id":"b","snapshot":{}}}"#, text.snapshot),
        ),
    ];
    let count = replies.len();
    for reply in replies {
        reply.assert_problem(503, "unavailable").assert_detail("has 7 MiB for one request");
    }
    assert_eq!(metric(&node, "refusals_total"), count);
    assert_eq!((t.head("a"), t.list("/v1/docs").len()), (0, 1));
    small.type_text("c", "A small document still works.");
}

#[test]
fn work_waits_for_memory_without_a_connection_while_small_work_goes_on() {
    let (node, text) = (node_of("32"), Shape::text(3 * MIB));
    let (t, other) = (node.tenant(), node.tenant());
    ["locked", "a"].into_iter().for_each(|id| text.store(&t, id));
    let gate = t.lock_documents("id = 'locked'");
    thread::scope(|scope| {
        // It has loaded its document, and keeps that memory while it waits for the lock.
        let holder = scope.spawn(|| text.append(&t, "locked"));
        wait_until("the append waits for the lock", || node.database().lock_waits() == 1);
        // More than the tenant has connections.
        let reads = scope.spawn(|| race(8, |_| t.get("/v1/docs/a/state?seq=0").ok()));
        let append = scope.spawn(|| text.append(&t, "a"));
        wait_until("nine requests wait for memory", || metric(&node, "waiting") == 9);
        t.type_text("small", "ok");
        other.type_text("small", "ok");
        drop(gate);
        holder.join().unwrap().ok();
        append.join().unwrap().assert_has(json!({"headSeq": 1}));
        reads.join().unwrap().iter().for_each(|it| assert_eq!(it.str("state").len(), 3 * MIB - 2));
    });
    assert_eq!((t.head("a"), metric(&node, "refusals_total")), (1, 0));
}

#[test]
fn a_batch_for_more_documents_than_fit_at_once_is_stored_whole() {
    let (node, text) = (node_of("16"), Shape::text(MIB));
    let (t, ids) = (node.tenant(), Vec::from_iter((0..10).map(|index| index.to_string())));
    ids.iter().for_each(|id| text.store(&t, id));
    let appends = ids.iter().map(|id| json!({"docId": id, "entries": [insert(1, 0, "b")]}));
    let reply = t.post("/v1/batch", json!({"appends": Vec::from_iter(appends)})).ok();
    assert_eq!(Vec::from_iter(reply.array("results").iter().map(|it| &it["headSeq"])), [1; 10]);
    assert!((4 * MIB..=16 * MIB).contains(&metric(&node, "reserved_peak_bytes")));
}

#[test]
fn streams_of_events_take_turns_at_a_large_entry() {
    let node = node_of("16");
    let t = node.tenant();
    t.create("a", "opaque", json!(0)).ok();
    let streams = [(); 6].map(|()| t.get("/v1/docs/a/events").events());
    t.append("a", [entry(1, json!(["x".repeat(2 * MIB)]))]).ok();
    thread::scope(|scope| {
        for mut stream in streams {
            scope.spawn(move || assert_eq!(stream.seqs(1), [1]));
        }
    });
    // The append took 8 MiB, and each stream takes 10.
    assert!((10 * MIB..=16 * MIB).contains(&metric(&node, "reserved_peak_bytes")));
}
