//! One tenant leaves connections and processor time for the others.

use std::thread;

use super::*;

/// The documents `0` and up, each with one entry.
fn fill(t: &Tenant, count: usize) {
    let lines = (0..count).map(|id| {
        let document = json!({"type": "document", "id": id.to_string(), "snapshot": 0});
        format!("{document}\n")
    });
    t.post("/v1/import", String::from_iter(lines)).ok();
    assert!(append_to_all(t, count, 1));
}

/// Whether a batch brings each document to `seq`.
fn append_to_all(t: &Tenant, count: usize, seq: u64) -> bool {
    let append = |id: usize| json!({"docId": id.to_string(), "entries": [entry(seq, json!([]))]});
    let batch = json!({"appends": Vec::from_iter((0..count).map(append))});
    let reply = t.post("/v1/batch", batch).ok();
    reply.array("results").iter().filter(|result| result["headSeq"] == seq).count() == count
}

#[test]
fn writes_that_wait_for_locks_leave_connections_free() {
    const DOCS: usize = 25;
    let db = Database::fresh();
    let node = db.node();
    let (t, other) = (node.tenant(), node.tenant());
    fill(&t, DOCS);
    t.type_text("free", "a");
    let blocker = t.lock_documents("id <> 'free'");

    thread::scope(|scope| {
        scope.spawn(|| wait_until("the batch is stored", || append_to_all(&t, DOCS, 2)));
        wait_until("the appends wait", || db.lock_waits() >= 4);
        t.append("free", [insert(2, 1, "b")]).ok();
        assert!(db.lock_waits() <= 4);

        // Those that hang up leave their statements waiting.
        for round in 0..3 {
            let comment = |id| {
                let (request, body) =
                    (format!("PUT /v1/docs/{id}/comments/c"), r#"{"createdAt":1}"#);
                let socket = Socket::uploading(&t, &request, body.len());
                socket.send(body);
                socket
            };
            let _sockets = Vec::from_iter((0..DOCS).map(comment));
            wait_until("the comments wait", || db.lock_waits() >= 7);
            other.type_text(&format!("free{round}"), "hi");
            other.get("/readyz").ok();
            assert!(db.lock_waits() <= 7);
        }
        drop(blocker);
    });
}

#[test]
fn a_tenant_runs_three_imports_or_exports_at_once() {
    let (t, other) = (tenant(), tenant());
    let line = r#"{"type":"document","id":"a","snapshot":0}"#;
    let imports = [(); 3].map(|()| Socket::uploading(&t, "POST /v1/import", line.len()));
    assert_turned_away(t.get("/v1/export"), 429, "3 imports or exports");
    other.post("/v1/import", line).ok();
    assert!(other.get("/v1/export").ok().text.contains(r#""type":"end""#));

    imports[0].send(line);
    assert_eq!(imports[0].status(), 200);
    assert!(t.get("/v1/export").ok().text.contains(r#""id":"a""#));
}

#[cfg(target_os = "linux")]
#[test]
fn a_busy_tenant_gives_way_only_to_a_quiet_one() {
    let node = Database::fresh().node();
    let (busy, quiet) = (node.tenant(), node.tenant());
    let text = "typed ".repeat(40_000);
    busy.create("text", "text", json!(text));
    let blame = || assert_eq!(busy.get("/v1/docs/text/blame").ok()["spans"][0]["text"], text);
    (0..3).for_each(|_| drop(race(3, |_| blame())));
    assert!(!has_low_thread(&node));
    wait_until("its replays take a low priority", || {
        race(4, |role| match role {
            0 => (0..20).for_each(|_| drop(quiet.get("/v1/usage").ok())),
            _ => blame(),
        });
        has_low_thread(&node)
    });
}

#[cfg(target_os = "linux")]
fn has_low_thread(node: &Node) -> bool {
    const NICE_AFTER_NAME: usize = 16;
    let nice = |task: &std::path::Path| -> Option<i32> {
        let stat = std::fs::read_to_string(task.join("stat")).ok()?;
        stat.rsplit_once(") ")?.1.split(' ').nth(NICE_AFTER_NAME)?.parse().ok()
    };
    let process = std::path::PathBuf::from(format!("/proc/{}", node.pid()));
    let mut tasks = std::fs::read_dir(process.join("task")).unwrap().flatten();
    tasks.any(|task| nice(&task.path()) > nice(&process))
}
