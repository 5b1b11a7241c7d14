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

/// Whether a batch with `padding` bytes of white space brings each document to `seq`.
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

#[test]
fn a_busy_tenant_gives_way_only_to_a_quiet_one_and_loses_nothing() {
    const DOCS: usize = 40;
    let db = Database::fresh();
    let node = db.node_with(&[("ANNALS_TENANT_PERCENT", "1")]);
    let (busy, quiet) = (node.tenant(), node.tenant());
    fill(&busy, DOCS);
    let text = "typed ".repeat(200);
    busy.type_text("text", &text);
    let mut seq = 1;
    let mut commits_of_a_batch = || {
        seq += 1;
        // These count as far more work than they take, so the tenant is busy on a slow machine too.
        for _ in 0..2 {
            busy.post("/v1/batch", "x".repeat(8 * MIB)).assert_status(400);
        }
        assert!(append_to_all(&busy, DOCS, seq));
        let commits = "SELECT DISTINCT xmin::text FROM annals.documents WHERE id <> 'text'";
        db.sql(&format!("{commits} AND tenant_id = '{}'", busy.id())).len()
    };
    for _ in 0..4 {
        assert_eq!(commits_of_a_batch(), 1);
    }
    #[cfg(target_os = "linux")]
    assert!(!has_idle_thread(&node));

    wait_until("its batches go in slices", || {
        quiet.get("/v1/usage").ok();
        commits_of_a_batch() > 1
    });
    #[cfg(target_os = "linux")]
    wait_until("its replays take only spare time", || {
        quiet.get("/v1/usage").ok();
        assert_eq!(busy.get("/v1/docs/text/blame").ok()["spans"][0]["text"], text);
        has_idle_thread(&node)
    });
}

#[cfg(target_os = "linux")]
fn has_idle_thread(node: &Node) -> bool {
    const POLICY_AFTER_NAME: usize = 38;
    let is_idle = |stat: &str| {
        let fields = stat.rsplit_once(") ").unwrap().1;
        fields.split(' ').nth(POLICY_AFTER_NAME).unwrap().parse() == Ok(nix::libc::SCHED_IDLE)
    };
    (std::fs::read_dir(format!("/proc/{}/task", node.pid())).unwrap().flatten())
        .filter_map(|task| std::fs::read_to_string(task.path().join("stat")).ok())
        .any(|stat| is_idle(&stat))
}
