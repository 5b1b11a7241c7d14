//! A version that was read from a lost history is neither restored nor named in the stored one.

use std::thread;

use annals_tests::*;

use super::{Scene, write};

/// The node has worked the request out, and waits to store it while the history is replaced.
fn assert_refused_across_a_failover(request: impl FnOnce(&Tenant) -> Reply + Send) {
    let database = Database::fresh();
    let node = database.node();
    let scene = Scene::between(node.tenant(), &node, "text");
    let (t, failover) = (&scene.a, scene.failover(8));
    write(t, 6..=8, "L");
    // With only its row locked, the document would seem to be gone once the row is replaced.
    let failover = format!("LOCK annals.documents IN EXCLUSIVE MODE; {failover}");
    let gate = Gate::after(&database, &failover.replace("MINE", "true"));
    thread::scope(|scope| {
        let call = stall(scope, &database, || request(t));
        gate.commit();
        call.join().unwrap().assert_problem(409, "history_diverged");
    });
    assert_eq!((t.head("a"), t.state("a", None)), (8, json!("kkkkknnn")));
    assert_eq!(t.list("/v1/docs/a/versions").len(), 0);
}

#[test]
fn a_restore_that_is_under_way_is_not_stored_in_the_other_history() {
    for body in [json!({"seq": 6}), json!({"seq": 6, "ifHead": 8})] {
        assert_refused_across_a_failover(|t| t.post("/v1/docs/a/restore", body));
    }
}

#[test]
fn a_version_that_is_being_named_is_not_stored_in_the_other_history() {
    assert_refused_across_a_failover(|t| t.put("/v1/docs/a/versions/v", json!({"seq": 7})));
}
