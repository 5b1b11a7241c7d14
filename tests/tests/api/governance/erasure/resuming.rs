//! A user's erasure comes to its end, once, whatever happens to the request.

use std::thread;

use super::*;

const DOCS: [&str; 3] = ["a", "b", "c"];

/// Kills the node when the erasure has done one document and waits for the second.
fn crash_midway() -> (Tenant, Database) {
    let db = Database::fresh();
    let t = db.node().tenant();
    DOCS.iter().for_each(|doc| write(&t, doc, "user-ann", "x"));
    let blocker = t.lock_documents("id = 'b'");
    thread::scope(|scope| {
        scope.spawn(|| t.try_send("POST", "/v1/erasures", user("user-ann")));
        wait_until("the first document is done", || writers(&t, "a") == json!([null]));
        t.node().kill();
    });
    assert!(db.holds("user-ann") && db.sql("SELECT 1 FROM annals.receipts").is_empty());
    drop(blocker);
    (t, db)
}

/// Brings forward the end of the head start, or of a dead node's lease.
fn hasten(db: &Database) {
    db.sql("UPDATE annals.jobs SET due_at = now() WHERE name LIKE 'erasure%'");
}

fn check_finished_once(t: &Tenant, db: &Database) {
    let receipts = t.list("/v1/erasures?id=user-ann");
    assert_eq!(receipts.len(), 1);
    let counts = &receipts[0]["counts"];
    assert_eq!((&counts["documents"], &counts["entries"]), (&json!(3), &json!(3)));
    db.scan().assert_lacks(&["user-ann"]);
    let audited = "SELECT action, left(actor, 4) FROM annals.audit WHERE action LIKE 'user.%'";
    assert_eq!(
        db.sql(&format!("{audited} ORDER BY number")),
        ["user.erase.start|key:", "user.erase|key:"]
    );
    assert!(db.sql("SELECT 1 FROM annals.jobs WHERE name LIKE 'erasure%'").is_empty());
}

#[test]
fn another_node_finishes_it_unasked() {
    let (t, db) = crash_midway();
    hasten(&db);
    let t = t.via(&db.node());
    wait_until("there is a receipt", || !t.list("/v1/erasures").is_empty());
    check_finished_once(&t, &db);
}

#[test]
fn asking_again_joins_it() {
    let (t, db) = crash_midway();
    db.sql("UPDATE annals.jobs SET due_at = now() + interval '1 day'");
    t.node().restart();
    let otherwise = json!({"kind": "user", "id": "user-ann", "comments": "delete"});
    t.post("/v1/erasures", otherwise).assert_problem(409, "already_exists");
    // One that comes after the end finds nobody left to erase.
    let statuses = race(4, |_| t.post("/v1/erasures", user("user-ann")).status);
    assert!(statuses.contains(&200) && statuses.iter().all(|it| [200, 404].contains(it)));
    check_finished_once(&t, &db);
}

#[test]
fn forged_progress_is_never_signed() {
    let (t, db) = crash_midway();
    db.sql(
        r#"UPDATE annals.erased_users SET progress = replace(progress, '"held":0', '"held":7')"#,
    );
    t.node().restart();
    t.post("/v1/erasures", user("user-ann")).assert_problem(500, "corrupt_data");
    assert!(t.list("/v1/erasures").is_empty());
}
