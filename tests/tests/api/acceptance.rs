//! Real editing histories go in, and every expected version comes out.
//!
//! These take longest. Tests start in the order of their names, so the rest run beside them.

use annals_tests::*;

/// Imports a trace, checks its texts and its blame, then compares and restores its middle.
fn check_trace(name: &str, text_of: fn(&Reply) -> &Value) {
    let Some(trace) = Trace::named(name) else { return };
    let (t, path) = (tenant(), format!("/v1/docs/{name}"));
    t.annals(&["import"]).arg(&trace.path).run().ok();
    let text_at = |seq: u64| {
        text_of(&t.get(&format!("{path}/state?seq={seq}")).ok()).as_str().unwrap().to_owned()
    };
    trace.assert_texts(text_at);
    trace.assert_blame(&t.get(&format!("{path}/blame")).ok());

    let diff = t.get(&format!("{path}/diff?from=9999")).ok();
    for (left_out, seq) in [("insert", 9999), ("delete", trace.head)] {
        let changes = diff.array("changes").iter().filter(|change| change["op"] != left_out);
        let text = String::from_iter(changes.map(|change| change["text"].as_str().unwrap()));
        assert_eq!(sha256(&text), trace.sha256[&seq]);
    }
    t.post(&format!("{path}/restore"), json!({"seq": 9999})).ok();
    assert_eq!(sha256(&text_at(trace.head + 1)), trace.sha256[&9999]);
}

#[test]
fn clownschool_is_replayed() {
    check_trace("clownschool", |version| &version["state"]);
}

#[test]
fn json_crdt_patch_is_replayed() {
    check_trace("json-crdt-patch", |version| &version["state"]);
}

fn shown(t: &Tenant, doc: &str, seq: u64) -> String {
    t.annals(&["show", doc, "--seq", &seq.to_string()]).run().ok().stdout
}

#[test]
fn seph_blog1_is_imported_and_shown_also_after_kill_9() {
    let Some(trace) = Trace::named("seph-blog1") else { return };
    let t = Node::start(Node::command(&[]).env("ANNALS_DATA", scratch().join("data"))).tenant();
    t.annals(&["import"]).arg(&trace.path).run().ok();
    trace.assert_texts(|seq| shown(&t, "seph-blog1", seq));
    t.node().restart();
    trace.assert_texts(|seq| shown(&t, "seph-blog1", seq));
    assert_eq!(t.head("seph-blog1"), trace.head);
    trace.assert_blame(&t.get("/v1/docs/seph-blog1/blame").ok());
}

#[test]
fn clownschool_sent_one_entry_a_request_keeps_its_text_and_authors() {
    let Some(trace) = Trace::named("clownschool") else { return };
    let t = tenant();
    t.create("a", "text", json!(""));
    for entry in trace.entries() {
        t.append("a", [entry]).assert_status(200);
    }
    trace.assert_texts(|seq| t.state("a", seq).as_str().unwrap().to_owned());
    trace.assert_blame(&t.get("/v1/docs/a/blame").ok());

    let stored = t.entries("a");
    assert_eq!(stored.len() as u64, trace.head);
    for (stored, sent) in stored.iter().zip(trace.entries()) {
        for field in ["seq", "clientId", "userId", "patches"] {
            assert_eq!(stored[field], sent[field], "{field} of entry {}", sent["seq"]);
        }
    }
}
