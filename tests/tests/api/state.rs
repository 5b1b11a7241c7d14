//! Replay on the server: the `text` and `opaque` formats, and the snapshots that it takes.

use annals_tests::*;

#[test]
fn every_version_of_a_text_comes_back() {
    for t in each_storage_with(&[("SNAPSHOT_EVERY", "4")]) {
        let text = "né😀\0\"\\\r\n漢字!";
        t.type_text("a", text);
        for seq in 0..=11 {
            let state = String::from_iter(text.chars().take(seq));
            let reply = t.get(&format!("/v1/docs/a/state?seq={seq}")).assert_status(200);
            assert_eq!(reply.json(), &json!({"seq": seq, "state": state}));
            t.get(&format!("/v1/docs/a/history?from={seq}"))
                .assert_has(json!({"snapshotSeq": seq / 4 * 4}));
        }
        t.get("/v1/docs/a/state").assert_has(json!({"seq": 11, "state": text}));
        t.get("/v1/docs/a/state?seq=12").assert_problem(404, "not_found");
    }
}

#[test]
fn snapshots_default_to_every_200_entries_on_text_and_none_on_opaque() {
    for t in each_storage() {
        t.type_text("text", &"x".repeat(401));
        t.get("/v1/docs/text/history?from=399")
            .assert_has(json!({"snapshotSeq": 200, "snapshot": "x".repeat(200), "earliestSeq": 0}));
        assert_eq!(t.get("/v1/docs/text").seqs(), [401]);

        t.create("opaque", "opaque", json!(0));
        t.fill("opaque", 1..=401);
        t.get("/v1/docs/opaque").assert_has(json!({"snapshotSeq": 0, "headSeq": 401}));
    }
}

#[test]
fn retention_prunes_after_each_stored_snapshot() {
    for t in each_storage_with(&[("SNAPSHOT_EVERY", "3"), ("RETENTION_SNAPSHOTS", "2")]) {
        t.type_text("text", "0123456789");
        wait_until("the floor rises", || t.get("/v1/docs/text")["earliestSeq"] == 6);
        assert_eq!(t.state("text", 7), "0123456");
        t.get("/v1/docs/text/state?seq=5").assert_problem(410, "history_pruned");

        t.create("opaque", "opaque", json!(0));
        t.fill("opaque", 1..=5);
        t.put("/v1/docs/opaque/snapshots/2", json!({"snapshot": 2})).ok();
        t.put("/v1/docs/opaque/snapshots/4", json!({"snapshot": 4})).ok();
        wait_until("the floor rises", || t.get("/v1/docs/opaque")["earliestSeq"] == 2);
    }
}

#[test]
fn offsets_are_utf16_units_and_patches_apply_in_order() {
    for t in each_storage() {
        t.create("a", "text", json!("A😀B"));
        t.append("a", [insert(1, 4, "x")]).ok();
        assert_eq!(t.state("a", None), "A😀Bx");
        let patches = json!([{"at": 1, "delete": 2, "insert": "-"}, {"at": 3, "delete": 1}]);
        t.append("a", [entry(2, patches)]).ok();
        assert_eq!(t.state("a", None), "A-B");
    }
}

#[test]
fn a_patch_that_does_not_apply_leaves_no_trace() {
    for t in each_storage() {
        t.create("a", "text", json!("😀"));
        for bad in [
            r#"{"at":1,"insert":"x"}"#,
            r#"{"at":0,"delete":1}"#,
            r#"{"at":9,"insert":"x"}"#,
            r#"{"at":2,"delete":9}"#,
            r#"{"at":-1}"#,
            r#"{"at":0,"insert":"\ud83d"}"#,
            r#"{"insert":"x"}"#,
            r#""x""#,
        ] {
            let second =
                format!(r#"{{"seq":2,"clientId":"c","patches":[{{"at":3,"insert":"2"}},{bad}]}}"#);
            t.post(
                "/v1/docs/a/entries",
                format!(r#"{{"entries":[{},{second}]}}"#, insert(1, 2, "1")),
            )
            .assert_problem(422, "invalid_patch")
            .assert_has(json!({"seq": 2}));
        }
        t.append("a", [insert(1, 2, "!")]).ok();
        t.put("/v1/docs/a/snapshots/1", json!({"snapshot": "😀!"})).assert_status(204);
        assert_eq!(t.state("a", None), "😀!");
    }
}

#[test]
fn a_saved_text_snapshot_must_equal_the_replayed_state() {
    for t in each_storage() {
        t.type_text("a", "abc");
        for wrong in [json!("abc"), json!(""), json!(["ab"])] {
            t.put("/v1/docs/a/snapshots/2", json!({"snapshot": wrong}))
                .assert_problem(422, "invalid_snapshot");
        }
        t.put("/v1/docs/a/snapshots/4", json!({"snapshot": "abc"}))
            .assert_problem(409, "seq_conflict");
        t.put("/v1/docs/a/snapshots/2", r#"{"snapshot":"a\u0062"}"#).assert_status(204);
        t.get("/v1/docs/a").assert_has(json!({"snapshotSeq": 2, "snapshot": "ab"}));
    }
}

#[test]
fn an_opaque_state_exists_only_at_a_snapshot() {
    for t in each_storage() {
        t.create("a", "opaque", json!({"v": 0}));
        t.fill("a", 1..=3);
        t.put("/v1/docs/a/snapshots/2", json!({"snapshot": {"v": 2}})).ok();
        assert_eq!([t.state("a", 0), t.state("a", 2)], [json!({"v": 0}), json!({"v": 2})]);
        t.get("/v1/docs/a/state?seq=1").assert_problem(422, "not_replayable");
        t.get("/v1/docs/a/state").assert_problem(422, "not_replayable");
        t.get("/v1/docs/a/state?seq=4").assert_problem(404, "not_found");
    }
}

#[test]
fn a_lone_surrogate_is_refused_on_every_format_that_replays() {
    let t = Node::memory().tenant();
    let paragraph = json!([{"children": [{"text": ""}]}]);
    for (format, snapshot, patch, whole) in [
        ("json-patch", json!({}), r#"{"op":"add","path":"/a","value":"@"}"#, "x"),
        ("slate", paragraph, r#"{"type":"insert_text","path":[0,0],"offset":0,"text":"@"}"#, "x"),
        ("yjs", json!(""), r#""@""#, "AAA="),
    ] {
        t.create(format, format, snapshot);
        let append = |text| {
            let patch = patch.replace('@', text);
            let body = format!(r#"{{"entries":[{{"seq":1,"clientId":"c","patches":[{patch}]}}]}}"#);
            t.post(&format!("/v1/docs/{format}/entries"), body)
        };
        append(r"\ud83d").assert_problem(422, "invalid_patch").assert_has(json!({"seq": 1}));
        append(whole).ok();
    }
}

#[test]
fn every_format_that_replays_takes_snapshots_and_checks_a_saved_one() {
    let paragraph = |text| json!([{"children": [{"text": text}]}]);
    let typed =
        |at, text| json!({"type": "insert_text", "path": [0, 0], "offset": at, "text": text});
    let add = |value| json!({"op": "add", "path": "/-", "value": value});
    let updates = [json!("AQEBAAQBBHRleHQBaAA="), json!("AQEBAYQBAAFlAA==")];
    let formats = [
        ("json-patch", json!([]), [add("h"), add("e")], json!(["h"])),
        ("slate", paragraph(""), [typed(0, "h"), typed(1, "e")], paragraph("h")),
        ("yjs", json!(""), updates.clone(), updates[0].clone()),
    ];
    for t in each_storage_with(&[("SNAPSHOT_EVERY", "2")]) {
        for (format, empty, patches, first) in &formats {
            t.create(format, format, empty.clone());
            t.append(format, (1..).zip(patches).map(|(seq, it)| entry(seq, json!([it])))).ok();
            let path = format!("/v1/docs/{format}");
            t.get(&path).assert_has(json!({"snapshotSeq": 2, "entries": []}));

            let save =
                |seq, state| t.put(&format!("{path}/snapshots/{seq}"), json!({"snapshot": state}));
            let other_kind = json!(7);
            for (seq, wrong) in [(1, empty), (2, first), (1, &other_kind)] {
                save(seq, wrong).assert_problem(422, "invalid_snapshot");
            }
            save(1, first).assert_status(204);
            t.get(&format!("{path}/history?from=1")).assert_has(json!({"snapshotSeq": 1}));
        }
    }
}
