//! Each limit is reached, passed and read back on a node that may allocate only 1 GB.
//!
//! The node's budget is set out of the way, so these show what one request really takes.

use annals_tests::*;

use super::{
    MIB, memory,
    shapes::{Shape, array, padded},
};

const GB: usize = 1_000_000_000;
const NODES: usize = 1_000_000;

fn capped(bytes: usize) -> Tenant {
    Database::fresh().capped_node(bytes, &[("ANNALS_MEMORY_MIB", "4096")]).tenant()
}

/// Does `work`, and then all that reads or rewrites a whole document, to each one that it left.
fn check(name: &str, work: impl FnOnce(&Tenant)) {
    let t = capped(GB);
    let step = |next: &str| {
        println!("{name}: {} MiB resident at most; next is {next}", memory(t.node(), "VmHWM") / MIB)
    };
    work(&t);
    for doc in t.list("/v1/docs") {
        let path = format!("/v1/docs/{}", encode(doc["id"].as_str().unwrap()));
        let get = |route: &str| {
            step(&format!("reading {route}"));
            t.get(&format!("{path}{route}")).ok().text
        };
        get("");
        if doc["format"] != "opaque" {
            for route in ["/state", "/blame", &format!("/diff?from={}", doc["earliestSeq"])] {
                get(route);
            }
            step("naming a version");
            t.put(&format!("{path}/versions/head"), json!({"seq": doc["headSeq"]})).ok();
        }
        step("sealing and verifying");
        t.compact();
        t.post(&format!("{path}/verify"), "").assert_has(json!({"ok": true}));
        let export = get("/export");
        step("erasing and importing");
        t.delete(&path).ok();
        t.post("/v1/import?recreate=true", export).assert_has(json!({"documents": 1}));
    }
    step("the end");
}

#[track_caller]
fn refused(reply: Reply, limit: usize) {
    reply.assert_problem(413, "too_large").assert_has(json!({"limit": limit}));
}

fn create(t: &Tenant, format: &str, snapshot: &str) -> Reply {
    t.put("/v1/docs/a", format!(r#"{{"format":"{format}","snapshot":{snapshot}}}"#))
}

fn append(t: &Tenant, first: usize, log: &[&str]) -> Reply {
    let entry = |(seq, patches)| format!(r#"{{"seq":{seq},"clientId":"c","patches":{patches}}}"#);
    let entries = Vec::from_iter((first..).zip(log).map(entry)).join(",");
    t.post("/v1/docs/a/entries", format!(r#"{{"entries":[{entries}]}}"#))
}

#[test]
#[ignore = "scripts/soak limits"]
fn the_cap_ends_a_node_that_passes_it() {
    let t = capped(GB / 5);
    let body = padded(r#"{"snapshot":""#, 64 * MIB, r#""}"#);
    assert!(t.try_send("PUT", "/v1/docs/a", body).is_err());
    assert!(t.node().log().contains("memory allocation"), "{}", t.node().log());
}

#[test]
#[ignore = "scripts/soak limits"]
fn entries_requests_and_snapshots() {
    check("16 MiB entries, 64 MiB requests", |t| {
        let snapshot = |size| padded(r#"{"snapshot":""#, size, r#""}"#);
        refused(t.put("/v1/docs/a", snapshot(64 * MIB + 1)), 64 * MIB);
        t.put("/v1/docs/a", snapshot(64 * MIB)).ok();
        let [smaller, largest, past] =
            [16 * MIB - 200, 16 * MIB, 16 * MIB + 1].map(|size| padded("[\"", size, "\"]"));
        refused(append(t, 1, &[&past]), 16 * MIB);
        append(t, 1, &[&largest, &largest, &largest, &smaller]).ok();
        assert_eq!(t.get("/v1/docs/a").assert_has(json!({"more": true})).seqs(), [1]);
        t.put("/v1/docs/a/snapshots/4", snapshot(64 * MIB)).ok();
        let line = padded(r#"{"type":"document","id":"b","snapshot":""#, 65 * MIB, r#""}"#);
        refused(t.post("/v1/import", line), 64 * MIB);
    });
}

#[test]
#[ignore = "scripts/soak limits"]
fn a_state_of_64_mib() {
    check("a 64 MiB text", |t| {
        create(t, "text", &padded("\"", 64 * MIB - 100, "\"")).ok();
        refused(t.append("a", [insert(1, 0, &"x".repeat(101))]), 64 * MIB);
        t.append("a", [insert(1, 0, &"x".repeat(100))]).ok();
        t.put("/v1/docs/a/versions/full", json!({"seq": 1})).ok();
        t.post("/v1/docs/a/restore", json!({"seq": 0})).ok();
    });
}

#[test]
#[ignore = "scripts/soak limits"]
fn a_million_nodes_of_json() {
    check("a million nodes of json-patch", |t| {
        refused(create(t, "json-patch", &array("0", 31 * MIB)), NODES);
        create(t, "json-patch", &array(r#"{"a":0}"#, NODES / 2 - 1)).ok();
        let add = r#"[{"op":"add","path":"/-","value":0}]"#;
        append(t, 1, &[add]).ok();
        refused(append(t, 2, &[add]), NODES);
        t.create("b", "json-patch", json!([0]));
        let doublings = vec![json!({"op": "copy", "from": "", "path": "/-"}); 40];
        refused(t.append("b", [entry(1, json!(doublings))]), NODES);
    });
}

#[test]
#[ignore = "scripts/soak limits"]
fn a_million_nodes_of_slate() {
    check("a million nodes of slate", |t| {
        // Four values each, and one for the array around them.
        let paragraphs = |count| array(r#"{"children":[{"text":"a"}]}"#, count);
        refused(create(t, "slate", &paragraphs(2 * NODES)), NODES);
        create(t, "slate", &paragraphs(NODES / 4 - 1)).ok();
        append(t, 1, &[r#"[{"type":"insert_text","path":[0,0],"offset":0,"text":"b"}]"#]).ok();
    });
}

#[test]
#[ignore = "scripts/soak limits"]
fn a_million_nodes_of_prosemirror() {
    let paragraphs = Shape::prosemirror_paragraphs;
    check("a million nodes of prosemirror", |t| {
        refused(create(t, "prosemirror", &paragraphs(NODES).snapshot), NODES);
        refused(create(t, "prosemirror", &paragraphs(NODES / 8).snapshot), NODES);
        create(t, "prosemirror", &paragraphs(NODES / 8 - 10).snapshot).ok();
        append(t, 1, &[&paragraphs(1).edit]).ok();
    });
}

#[test]
#[ignore = "scripts/soak limits"]
fn a_million_nodes_of_delta() {
    check("a million nodes of delta", |t| {
        refused(create(t, "delta", &Shape::delta_items(NODES).snapshot), NODES);
        refused(create(t, "delta", &Shape::delta_lines(20 * NODES).snapshot), NODES);
        create(t, "delta", &Shape::delta_lines(NODES / 4 - 10).snapshot).ok();
        append(t, 1, &[&Shape::delta_lines(1).edit]).ok();
    });
}

#[test]
#[ignore = "scripts/soak limits"]
fn a_million_nodes_of_yjs() {
    let typed = |count| Shape::yjs_letters(count).snapshot;
    check("a million nodes of yjs", |t| {
        refused(create(t, "yjs", &typed(NODES + 1)), NODES);
        create(t, "yjs", &typed(NODES - 10)).ok();
        // Another client's letter. From here on the node's cache holds the state too.
        append(t, 1, &[&Shape::yjs_letters(1).edit]).ok();
    });
}

#[test]
#[ignore = "scripts/soak limits"]
fn counts_depths_threads_ids_and_seqs() {
    check("counts, depths, threads, ids and seqs", |t| {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        for depth in [513, 30 * MIB] {
            refused(create(t, "opaque", &nested(depth)), 512);
        }
        create(t, "opaque", &nested(512)).ok();
        for count in [10_001, NODES] {
            refused(append(t, 1, &vec!["[]"; count]), 10_000);
        }
        append(t, 1, &vec!["[]"; 10_000]).ok();
        append(t, 10_001, &[&nested(512), &array("0", 8 * MIB - 1)]).ok();
        let batch = |count| {
            let append = r#"{"docId":"a","entries":[{"clientId":"c","patches":[]}]}"#;
            t.post("/v1/batch", format!(r#"{{"appends":{}}}"#, array(append, count)))
        };
        refused(batch(10_001), 10_000);
        assert_eq!(batch(10_000).ok().array("results")[9_999]["headSeq"], 20_002);

        let thread = |size| padded(r#"{"createdAt":1,"text":""#, size, "\"}");
        refused(t.put("/v1/docs/a/comments/c", thread(MIB + 1)), MIB);
        let largest = thread(MIB);
        (0..40).for_each(|id| drop(t.put(&format!("/v1/docs/a/comments/{id}"), &largest).ok()));
        assert_eq!(t.list("/v1/docs/a/comments?limit=1000").len(), 40);

        let (id, last) = ("é".repeat(256), (1_u64 << 53) - 1);
        let line = json!({"type": "document", "id": id, "format": "text", "snapshot": "", "seq": last - 1});
        t.post("/v1/import", line).ok();
        t.append(&id, [insert(last, 0, "x")]).ok();
        refused(t.append(&id, [insert(last + 1, 0, "x")]), last as usize);
        t.get(&format!("/v1/docs/{}x", encode(&id))).assert_problem(400, "invalid_request");
    });
}
