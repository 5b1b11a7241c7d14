//! Entries that an agent made or that have `meta`, and reverting them.

use annals_tests::*;

use super::{essay, typed};

#[test]
fn blame_diff_and_authors_tell_an_agent_from_its_user() {
    for t in each_storage() {
        essay(&t);
        let agents = |items: &[Value]| json!(Vec::from_iter(items.iter().map(|it| &it["agent"])));
        let blame = t.get("/v1/docs/essay/blame").ok();
        assert_eq!(agents(blame.array("spans")), json!([null, "summariser", null, "summariser"]));
        let diff = t.get("/v1/docs/essay/diff?from=1&to=2").ok();
        assert_eq!(agents(diff.array("changes")), json!([null, "summariser"]));
        assert_eq!(agents(&t.list("/v1/docs/essay/authors")), json!([null, "summariser", null]));
    }
}

#[test]
fn agent_and_meta_outlast_sealing_and_an_archive_and_the_chain_covers_them() {
    let t = tenant();
    essay(&t);
    let mut noted = typed(4, "bo", None, 0, "x");
    noted["meta"] = json!({"src": "source-1", "m": {"ts": 1.5}});
    t.append("essay", [noted.clone()]).ok();
    t.put("/v1/docs/essay/versions/v", json!({"seq": 2, "userId": "cy"})).ok();
    let entries = t.entries("essay");
    assert_eq!((&entries[1]["agent"], &entries[3]["meta"]), (&json!("summariser"), &noted["meta"]));
    t.compact();
    assert_eq!(t.entries("essay"), entries);
    t.post("/v1/docs/essay/verify", json!({})).assert_has(json!({"ok": true}));

    let (archive, copy) = (t.get("/v1/docs/essay/export").ok().text, tenant());
    copy.post("/v1/import", &archive).ok();
    assert_eq!(copy.entries("essay"), entries);
    assert_eq!(copy.list("/v1/docs/essay/versions")[0]["userId"], "cy");
    let verify = |archive: &str| {
        let file = scratch().join("essay.ndjson");
        std::fs::write(&file, archive).unwrap();
        let key = t.get("/v1/signing-key").ok();
        annals(&["verify", "--public-key", key.str("publicKey")]).arg(file).run()
    };
    verify(&archive).ok();
    for (from, to) in [(r#""agent":"summariser""#, r#""agent":"other""#), ("source-1", "source-2")]
    {
        assert_eq!(verify(&archive.replace(from, to)).code, Some(1), "{from}");
    }

    noted["meta"] = json!("x".repeat(4096));
    t.append("essay", [noted]).assert_problem(413, "too_large");
}

#[test]
fn erasing_a_user_leaves_no_trace_of_them_their_agents_or_the_names_they_gave() {
    let t = Database::fresh().node().tenant();
    t.create("essay", "text", json!(""));
    t.append(
        "essay",
        [typed(1, "gone-user", Some("gone-agent"), 0, "a"), typed(2, "bo", Some("bot"), 1, "b")],
    )
    .ok();
    t.put("/v1/docs/essay/versions/v", json!({"seq": 1, "userId": "gone-namer"})).ok();
    t.compact();
    t.append("essay", [typed(3, "gone-user", Some("gone-agent"), 0, "c")]).ok();
    let gone = ["gone-user", "gone-agent", "gone-namer"];
    t.node().database().scan().assert_has(&gone);
    for user in ["gone-user", "gone-namer"] {
        t.post("/v1/erasures", json!({"kind": "user", "id": user})).ok();
    }
    t.node().database().scan().assert_lacks(&gone);
    assert_eq!(t.entries("essay")[1]["agent"], "bot");
    t.post("/v1/docs/essay/verify", json!({})).assert_has(json!({"ok": true}));
}

#[test]
fn a_revert_has_a_dry_run_acts_once_and_keeps_what_others_typed() {
    for t in each_storage() {
        essay(&t);
        let revert = |body: Value| t.post("/v1/docs/essay/revert", body);
        let of = json!({"agent": "summariser"});
        let dry = revert(json!({"of": of, "dryRun": true})).assert_has(json!({"headSeq": 3}));
        assert_eq!(t.head("essay"), 3);
        for _ in 0..2 {
            let done = revert(json!({"of": of, "ifHead": 3, "userId": "cy"}));
            done.assert_has(json!({"headSeq": 4}));
        }
        let removed = dry.array("changes").iter().filter(|it| it["op"] == "delete");
        assert_eq!(
            String::from_iter(removed.map(|it| it["text"].as_str().unwrap())),
            "Two, three."
        );
        assert_eq!((t.state("essay", None), t.head("essay")), (json!("One. <b>"), 4));
        revert(json!({"of": of})).assert_has(json!({"headSeq": 4, "changes": []}));
        revert(json!({"of": {"userId": "bo"}, "ifHead": 3})).assert_problem(409, "seq_conflict");
        revert(json!({"of": {}})).assert_problem(400, "invalid_request").assert_detail("of");

        t.create("blob", "opaque", json!(0));
        t.post("/v1/docs/blob/revert", json!({"of": of})).assert_problem(422, "not_replayable");
    }
}

#[test]
fn a_key_that_cannot_read_learns_no_text_from_a_revert() {
    let t = tenant();
    essay(&t);
    let writer = t.scoped(&["write"]);
    let dry = json!({"of": {"userId": "bo"}, "dryRun": true});
    writer.post("/v1/docs/essay/revert", dry).assert_has(json!({"status": 403, "scope": "read"}));
    let done = writer.post("/v1/docs/essay/revert", json!({"of": {"userId": "bo"}}));
    done.assert_has(json!({"headSeq": 4, "changes": []}));
}
