//! Real editing histories go in, and every expected version comes out.
//!
//! These take longest. Tests start in the order of their names, so the rest run beside them.

use annals_tests::*;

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
fn json_crdt_patch_is_blamed_compared_and_restored() {
    let Some(trace) = Trace::named("json-crdt-patch") else { return };
    let (t, doc) = (tenant(), "json-crdt-patch");
    t.annals(&["import"]).arg(&trace.path).run().ok();
    trace.assert_texts(|seq| shown(&t, doc, seq));
    trace.assert_blame(&t.get(&format!("/v1/docs/{doc}/blame")).ok());

    let diff = t.get(&format!("/v1/docs/{doc}/diff?from=9319&to={}", trace.head)).ok();
    for (without, seq) in [("insert", 9319), ("delete", trace.head)] {
        let side = diff.array("changes").iter().filter(|change| change["op"] != without);
        let text = String::from_iter(side.map(|change| change["text"].as_str().unwrap()));
        assert_eq!(sha256(&text), trace.sha256[&seq], "the diff's side at {seq}");
    }

    t.post(&format!("/v1/docs/{doc}/restore"), json!({"seq": 9319})).ok();
    assert_eq!(sha256(&shown(&t, doc, trace.head + 1)), trace.sha256[&9319]);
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
