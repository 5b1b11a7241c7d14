//! Several nodes on one database, and nodes that die.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use annals_tests::*;

#[test]
fn nodes_that_start_together_migrate_one_empty_database() {
    let db = Database::fresh();
    let nodes = race(3, |_| db.node());
    let t = nodes[0].tenant();
    t.via(&nodes[1]).type_text("a", "hi");
    assert_eq!(t.via(&nodes[2]).state("a", None), "hi");
}

#[test]
fn a_node_with_another_secret_refuses_to_start() {
    let db = Database::fresh();
    let t = db.node().tenant();
    let other = "another-secret-of-more-than-32-characters";
    let refusal =
        Node::refusal(Node::command(&[("DATABASE_URL", db.url()), ("ANNALS_SECRET", other)]))
            .assert_failure(&["ANNALS_SECRET"]);
    assert!(!refusal.stderr.contains(other));
    t.via(&db.node()).get("/v1/docs").ok();
}

#[test]
fn two_nodes_appending_one_seq_get_one_200_and_one_409() {
    let db = Database::fresh();
    let a = db.node().tenant();
    let both = [a.via(&db.node()), a];
    both[0].create("a", "text", json!(""));
    let mut text = String::new();
    for seq in 1..=20 {
        let statuses =
            race(2, |n| both[n].append("a", [insert(seq, seq - 1, &n.to_string())]).status);
        assert!(statuses == [200, 409] || statuses == [409, 200], "{statuses:?}");
        text.push(if statuses[0] == 200 { '0' } else { '1' });
    }
    assert_eq!(both.map(|t| t.state("a", None)), [text.as_str(); 2]);
}

#[test]
fn a_nodes_stale_cache_never_gives_a_wrong_answer() {
    let db = Database::fresh();
    let a = db.node().tenant();
    let b = a.via(&db.node());
    a.type_text("a", "one");
    b.append("a", [insert(4, 3, " two")]).ok();
    a.append("a", [insert(5, 7, "!")]).ok();
    b.append("a", [insert(5, 7, "!")]).ok().assert_has(json!({"headSeq": 5}));
    b.append("a", [entry(6, json!([{"at": 0, "delete": 8}]))]).ok();
    a.append("a", [insert(7, 8, "x")]).assert_problem(422, "invalid_patch");

    // Another document under the same id, at the same head.
    b.delete("/v1/docs/a").ok();
    b.type_text("a", "second");
    assert_eq!(a.state("a", None), "second");
    a.append("a", [insert(7, 6, "!")]).ok();
    assert_eq!(b.state("a", None), "second!");

    b.delete("/v1/docs/a").ok();
    a.append("a", [insert(7, 6, "!")]).assert_problem(404, "doc_not_found");
    a.append("a", [insert(8, 0, "x")]).assert_problem(404, "doc_not_found");
}

#[test]
fn kill_9_loses_no_acknowledged_append_and_leaves_no_half_of_one() {
    let t = Database::fresh().node_with(&[("SNAPSHOT_EVERY", "4")]).tenant();
    t.create("a", "text", json!(""));
    let three_after = |head| (head..head + 3).map(|at| insert(at + 1, at, "x")).collect::<Vec<_>>();
    for _ in 0..3 {
        let start = t.head("a");
        let acknowledged = AtomicU64::new(start);
        let append = || {
            let body = json!({"entries": three_after(acknowledged.load(SeqCst))});
            t.try_send("POST", "/v1/docs/a/entries", body)
        };
        race(2, |role| {
            if role == 0 {
                wait_until("appends flow", || acknowledged.load(SeqCst) >= start + 15);
                return t.node().kill();
            }
            while let Ok(reply) = append() {
                acknowledged.store(reply.ok()["headSeq"].as_u64().unwrap(), SeqCst);
            }
        });
        t.node().restart();
        let (head, acknowledged) = (t.head("a"), acknowledged.load(SeqCst));
        assert!([acknowledged, acknowledged + 3].contains(&head), "{head} after {acknowledged}");
        append().unwrap().ok();
        assert_eq!(t.state("a", None), "x".repeat(acknowledged as usize + 3));
    }
}

#[test]
fn a_missed_snapshot_is_made_up_by_the_next_append() {
    let db = Database::fresh();
    let t = db.node().tenant();
    t.type_text("a", "123456");
    let eager = t.via(&db.node_with(&[("SNAPSHOT_EVERY", "4")]));
    eager.append("a", [insert(7, 6, "7")]).ok();
    let loaded = t.get("/v1/docs/a").ok();
    let seq = loaded["snapshotSeq"].as_u64().unwrap() as usize;
    assert!(seq >= 4 && loaded["snapshot"] == "1234567"[..seq], "{loaded:?}");
}

#[test]
fn a_corrupt_document_gives_a_clear_error_and_can_be_erased() {
    let db = Database::fresh();
    let t = db.node().tenant();
    for (table, column) in [("documents", "tail"), ("segments", "data"), ("snapshots", "data")] {
        t.type_text("a", "hello");
        if table == "segments" {
            t.spill();
        }
        db.sql(&format!(r"UPDATE annals.{table} SET {column} = '\xff00ff'"));
        let reply = t.get("/v1/docs/a").assert_status(500).assert_detail("corrupt");
        assert_eq!(reply.header("content-type"), "application/problem+json");
        assert_eq!(t.list("/v1/docs").len(), 1);
        t.delete("/v1/docs/a").ok();
        t.get("/v1/docs/a").assert_problem(404, "doc_not_found");
    }
}

#[test]
fn a_client_that_hangs_up_during_its_append_can_retry() {
    use std::io::Write;

    let db = Database::fresh();
    let t = db.node().tenant();
    t.type_text("a", "a");
    let blocker = t.lock_documents("true");

    let body = json!({"entries": [insert(2, 1, "b")]}).to_string();
    let headers = format!("Authorization: Bearer {}\r\nContent-Length: {}", t.key(), body.len());
    let mut socket = std::net::TcpStream::connect(t.url().trim_start_matches("http://")).unwrap();
    write!(socket, "POST /v1/docs/a/entries HTTP/1.1\r\nHost: annals\r\n{headers}\r\n\r\n{body}")
        .unwrap();
    wait_until("the append waits for the row", || db.lock_waits() > 0);
    drop(socket);
    assert_eq!(t.head("a"), 1, "visible before it was durable");
    drop(blocker);

    t.append("a", [insert(2, 1, "b"), insert(3, 2, "c")]).ok();
    assert_eq!(t.state("a", None), "abc");
}
