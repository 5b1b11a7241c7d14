//! The stated limits: at one is accepted and reads back, past one is 413.

use annals_tests::*;

const MIB: usize = 1 << 20;

#[track_caller]
fn assert_too_large(reply: Reply, limit: usize) {
    reply.assert_problem(413, "too_large").assert_has(json!({"limit": limit}));
}

fn append_raw(t: &Tenant, seq: u64, patches: &str) -> Reply {
    let body = format!(r#"{{"entries":[{{"seq":{seq},"clientId":"c","patches":{patches}}}]}}"#);
    t.post("/v1/docs/a/entries", body)
}

/// JSON of exactly `size` bytes, with a string's content between `open` and `close`.
fn padded(open: &str, size: usize, close: &str) -> String {
    [open, &"x".repeat(size - open.len() - close.len()), close].concat()
}

#[test]
fn a_request_and_a_reply_carry_at_most_10_000_entries() {
    for t in each_storage() {
        t.create("a", "opaque", json!(0));
        let entries = |count| Vec::from_iter((1..=count).map(|seq| entry(seq, json!([]))));
        assert_too_large(t.append("a", entries(10_001)), 10_000);
        let half = json!({"docId": "a", "entries": entries(5_001)});
        assert_too_large(t.post("/v1/batch", json!({"appends": [half, half]})), 10_000);
        assert_eq!(t.head("a"), 0);

        t.fill("a", 1..=10_002);
        for path in ["", "/history", "/entries"] {
            let page = t.get(&format!("/v1/docs/a{path}")).ok();
            assert_eq!(page.seqs(), Vec::from_iter(1..=10_000));
            page.assert_has(json!({"more": true, "headSeq": 10_002}));
        }
        let rest = t.get("/v1/docs/a/entries?after=10000").assert_has(json!({"more": false}));
        assert_eq!(rest.seqs(), [10_001, 10_002]);
    }
}

#[test]
fn an_entry_may_be_16_mib_and_a_reply_stops_past_that() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    assert_too_large(append_raw(&t, 1, &padded("[\"", 16 * MIB + 1, "\"]")), 16 * MIB);
    let largest = padded("[\"", 16 * MIB, "\"]");
    append_raw(&t, 1, &largest).ok();
    t.fill("a", 2..=2);
    let page = t.get("/v1/docs/a").assert_has(json!({"more": true}));
    assert_eq!(page.seqs(), [1]);
    assert!(page["entries"][0]["patches"][0] == largest[2..largest.len() - 2]);
    assert_eq!(t.get("/v1/docs/a/entries?after=1").seqs(), [2]);
}

#[test]
fn a_request_may_be_64_mib() {
    let t = Node::memory().tenant();
    let request = |size| format!(r#"{{"snapshot":0}}{}"#, " ".repeat(size - 14));
    assert_too_large(t.put("/v1/docs/a", request(64 * MIB + 1)), 64 * MIB);
    t.put("/v1/docs/a", request(64 * MIB)).assert_status(201);
}

#[test]
fn a_text_that_would_outgrow_64_mib_stays_readable_and_erasable() {
    let t = tenant();
    // A control character takes six bytes of JSON, which keeps the text itself short.
    let length = (64 * MIB - 600) / 6;
    let body = format!(r#"{{"format":"text","snapshot":"{}"}}"#, r"\u0001".repeat(length));
    t.put("/v1/docs/a", body).assert_status(201);
    assert_too_large(t.append("a", [insert(1, 0, &"x".repeat(700))]), 64 * MIB);
    t.append("a", [insert(1, 0, "x")]).ok();
    assert_eq!(t.state("a", None).as_str().unwrap().len(), length + 1);
    t.delete("/v1/docs/a").ok();
    t.get("/v1/docs/a").assert_problem(404, "doc_not_found");
}

#[test]
fn a_thread_may_be_1_mib() {
    for t in each_storage() {
        t.create("a", "opaque", json!(0));
        let thread = |size| padded(r#"{"createdAt":1,"text":""#, size, "\"}");
        t.put("/v1/docs/a/comments/c", thread(MIB)).ok();
        assert_too_large(t.put("/v1/docs/a/comments/c", thread(MIB + 1)), MIB);
        assert!(t.get("/v1/docs/a/comments/c").text == thread(MIB));
    }
}

#[test]
fn a_payload_may_be_nested_512_deep() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let snapshot = |depth| format!(r#"{{"snapshot":{}}}"#, nested(depth));
    let thread = |depth| format!(r#"{{"createdAt":1,"in":{}}}"#, nested(depth - 1));
    for t in each_storage() {
        t.put("/v1/docs/a", snapshot(512)).ok();
        for (seq, depth) in [(1, 140), (2, 512)] {
            append_raw(&t, seq, &nested(depth)).ok();
            t.put("/v1/docs/a/comments/c", thread(depth)).ok();
            let entries = t.get("/v1/docs/a").ok().text;
            assert!(entries.contains(&format!(r#""patches":{}"#, nested(depth))));
            assert!(t.get("/v1/docs/a/comments").text.contains(&thread(depth)));
        }
        assert!(t.get("/v1/docs/a/state?seq=0").text.contains(&nested(512)));
        for depth in [513, 100_000] {
            assert_too_large(t.put("/v1/docs/b", snapshot(depth)), 512);
            assert_too_large(t.put("/v1/docs/a/snapshots/1", snapshot(depth)), 512);
            assert_too_large(append_raw(&t, 3, &nested(depth)), 512);
            assert_too_large(t.put("/v1/docs/a/comments/c", thread(depth)), 512);
        }
    }
}

#[test]
fn seq_passes_2_to_the_31_and_ends_below_2_to_the_53() {
    const MAX: u64 = (1 << 53) - 1;
    for t in each_storage() {
        for (doc, start) in [("31", (1 << 31) - 2), ("32", (1 << 32) - 2), ("53", MAX - 3)] {
            let line = json!({"type": "document", "id": doc, "format": "text", "snapshot": "", "seq": start});
            t.post("/v1/import", line).ok();
            t.append(doc, (0..3).map(|n| insert(start + 1 + n, n, "x"))).ok();
            assert_eq!((t.head(doc), t.state(doc, start + 2)), (start + 3, json!("xx")));
        }
        assert_too_large(t.append("53", [insert(MAX + 1, 0, "x")]), MAX as usize);
        assert_too_large(t.get(&format!("/v1/docs/53/state?seq={}", MAX + 1)), MAX as usize);
    }
}

#[test]
fn a_replayed_state_may_have_a_million_nodes() {
    let t = Node::memory().tenant();
    t.create("a", "json-patch", json!([vec![0; 998]]));
    // Each copy adds 999 nodes to the first 1,000.
    let copy = json!({"op": "copy", "from": "/0", "path": "/-"});
    t.append("a", [entry(1, json!(vec![copy; 1000]))]).ok();
    let one_more = json!([{"op": "add", "path": "/-", "value": 0}]);
    assert_too_large(t.append("a", [entry(2, one_more)]), 1_000_000);
}

#[test]
fn only_each_line_of_an_import_is_limited() {
    let t = Node::memory().tenant();
    let line = r#"{"type":"document","id":"a","snapshot":0}"#;
    let padding = " ".repeat(65 * MIB);
    assert_too_large(t.post("/v1/import", [line, &padding].concat()), 64 * MIB);
    let array = t.post("/v1/import", ["[", line, &padding, "]"].concat());
    array.assert_problem(400, "invalid_request").assert_detail("JSON array");
    let blank_lines = format!("{}\n", &padding[..MIB]).repeat(65);
    t.post("/v1/import", blank_lines + line).assert_has(json!({"documents": 1}));
}
