//! `yjs` beside the real package, a real history and bad updates.

use annals_tests::*;
use base64::prelude::{BASE64_STANDARD, Engine};

/// Client 1 types `h`, and then `e`, into the text named `text`.
const TYPED: [&str; 2] = ["AQEBAAQBBHRleHQBaAA=", "AQEBAYQBAAFlAA=="];

/// A text that has marks and no characters is a root to Annals, and empty to the script.
fn content(t: &Tenant, doc: &str, seq: u64) -> Value {
    let mut json = t.get(&format!("/v1/docs/{doc}/state?seq={seq}")).ok()["json"].clone();
    json.as_object_mut().unwrap().retain(|_, root| root != "");
    json
}

#[test]
fn concurrent_edits_and_restores_agree_with_the_real_package() {
    let alphabets = json!({"ann": "abcé", "bo": "XYZ", "cy": "123語"});
    let input = json!({"seeds": [1, 2, 3, 4, 5, 6], "steps": 120, "alphabets": alphabets});
    let sessions = editor_script("yjs-edit.ts", &input);
    let t = tenant();
    let (mut logs, mut expected) = (Vec::new(), Vec::new());
    for (index, session) in sessions.as_array().unwrap().iter().enumerate() {
        let doc = &format!("d{index}");
        t.create(doc, "yjs", json!(""));
        t.append(doc, session["entries"].as_array().unwrap().clone()).ok();
        let versions = session["versions"].as_array().unwrap();
        assert!(versions.len() > 20);
        for version in versions.iter().step_by(3) {
            let seq = version["seq"].as_u64().unwrap();
            assert_eq!(content(&t, doc, seq), version["json"], "{doc} at {seq}");
        }
        for span in t.get(&format!("/v1/docs/{doc}/blame")).ok().array("spans") {
            let own = alphabets[span["userId"].as_str().unwrap()].as_str().unwrap();
            let text = span["text"].as_str().unwrap();
            assert!(text.chars().all(|letter| letter == '\n' || own.contains(letter)), "{span}");
        }
        for old in [2, 5].map(|part| &versions[versions.len() / part]) {
            t.post(&format!("/v1/docs/{doc}/restore"), json!({"seq": old["seq"]})).ok();
            assert_eq!(content(&t, doc, t.head(doc)), old["json"], "{doc}");
            let log = t.entries(doc).into_iter().map(|entry| entry["patches"][0].clone());
            logs.extend([log.collect(), json!([t.state(doc, None)])]);
            expected.extend([&old["json"]; 2]);
        }
    }
    assert_eq!(editor_script("yjs-apply.ts", &json!(logs)), json!(expected));
}

#[test]
fn a_real_history_has_the_text_and_the_authors_of_its_plain_twin() {
    let Some(trace) = Trace::named("clownschool-yjs") else { return };
    let t = tenant();
    t.annals(&["import"]).arg(&trace.path).run().ok();
    trace.assert_texts(|seq| content(&t, "clownschool-yjs", seq)["text"].as_str().unwrap().into());
    trace.assert_blame(&t.get("/v1/docs/clownschool-yjs/blame").ok());
}

#[test]
fn a_refused_last_update_leaves_no_mark() {
    let value = |value: &[u8]| [b"\x01\x01\x02\0\x08\x01\x01a\x01", value, b"\0"].concat();
    let refusals = [
        (b"not an update".to_vec(), 422, "invalid_patch"),
        (value(b"\x75\xff\xff\xff\xff\x0f"), 422, "invalid_patch"),
        (value(&b"\x75\x01".repeat(100_000)), 413, "too_large"),
        (value(&[b"\x75\x80\x80\x40".as_slice(), &[126; 1 << 20]].concat()), 413, "too_large"),
    ];
    for t in each_storage() {
        t.create("a", "yjs", json!(""));
        t.append("a", [entry(1, json!([TYPED[0]]))]).ok();
        for (update, status, code) in &refusals {
            let patches = json!([TYPED[1], BASE64_STANDARD.encode(update)]);
            t.append("a", [entry(2, patches)]).assert_problem(*status, code);
            assert_eq!(content(&t, "a", 1), json!({"text": "h"}));
        }
        t.append("a", [json!({"clientId": "c", "userId": "bo", "patches": [TYPED[1]]})]).ok();
        let changes = json!([
            {"op": "keep", "text": "h", "userId": null},
            {"op": "insert", "text": "e", "userId": "bo"},
        ]);
        assert_eq!(t.get("/v1/docs/a/diff?from=1&to=2").ok()["changes"], changes);
    }
}

/// Sets a key of the map `root`, as the only change of the client with this number.
fn set(client: u8, root: &str, key: &str, value: &str) -> String {
    let string = |text: &str| [&[text.len() as u8], text.as_bytes()].concat();
    let head = vec![1, 1, client, 0, 0x28, 1];
    BASE64_STANDARD
        .encode([head, string(root), string(key), vec![1, 0x77], string(value), vec![0]].concat())
}

#[test]
fn a_diff_names_the_keys_that_were_deleted_or_replaced_whichever_stay() {
    let (t, keys) = (tenant(), [("a", "i"), ("a", "j"), ("b", "k"), ("b", "l")]);
    // Each key is kept (0), deleted (1) or replaced (2).
    for case in 1..81_u32 {
        let (doc, fate) =
            (case.to_string(), |client: u8| case / 3_u32.pow((client - 1).into()) % 3);
        let (mut first, mut second, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        for (client, (root, key)) in (1..).zip(keys) {
            first.push(set(client, root, key, key));
            second.extend(
                (fate(client) > 0).then(|| BASE64_STANDARD.encode([0, 1, client, 1, 0, 1])),
            );
            second.extend((fate(client) > 1).then(|| set(client + 10, root, key, "new")));
            let after = (fate(client) > 1).then_some("new");
            expected.extend((fate(client) > 0).then(|| json!([root, key, key, after])));
        }
        t.create(&doc, "yjs", json!(""));
        t.append(&doc, [entry(1, json!(first)), entry(2, json!(second))]).ok();
        let diff = t.get(&format!("/v1/docs/{doc}/diff?from=1")).ok();
        let told = |it: &Value| json!([it["text"], it["name"], it["before"], it["after"]]);
        let mut told = Vec::from_iter(diff.array("properties").iter().map(told));
        told.sort_by_key(Value::to_string);
        assert_eq!(told, expected, "case {case}");
    }
}

#[test]
fn a_revert_of_a_value_alone_is_shown_and_offered() {
    let t = tenant();
    t.create("a", "yjs", json!(""));
    t.append("a", [entry(1, json!([set(1, "shapes", "k", "v")]))]).ok();
    let dry = t.post("/v1/docs/a/revert", json!({"of": {"from": 0}, "dryRun": true})).ok();
    assert_eq!([&dry["properties"][0]["name"], &dry["properties"][0]["before"]], ["k", "v"]);
    let page = t.member("admin").get(&t.page("/docs/a/revert?first=1")).ok();
    page.assert_shows(&["only formatting, objects or values", "Undo these edits?"]);
}

#[test]
fn a_diff_names_the_key_that_a_map_in_a_list_has_lost() {
    // Client 1 puts two maps into the list `l`. It gives each `a` and `b`, at the clocks 2 to 5.
    let mut update = b"\x01\x06\x01\0\x07\x01\x01l\x01\x87\x01\0\x01".to_vec();
    for (value, (map, key)) in (2..).zip([(0, b'a'), (0, b'b'), (1, b'a'), (1, b'b')]) {
        update.extend([0x28, 0, 1, map, 1, key, 1, 0x7d, value]);
    }
    update.push(0);
    let t = tenant();
    for (clock, key) in (2..).zip(["a", "b", "a", "b"]) {
        let (doc, deletion) = (clock.to_string(), [0, 2, 2, 1, 0, 1, 1, 1, clock, 1]);
        let first = json!([BASE64_STANDARD.encode(&update), set(2, "m", "k", "old")]);
        let second = json!([BASE64_STANDARD.encode(deletion), set(3, "m", "k", "new")]);
        t.create(&doc, "yjs", json!(""));
        t.append(&doc, [entry(1, first), entry(2, second)]).ok();
        let diff = t.get(&format!("/v1/docs/{doc}/diff?from=1")).ok();
        let told = |it: &Value| json!([it["text"], it["name"], it["before"], it["after"]]);
        let told = Value::from_iter(diff.array("properties").iter().map(told));
        assert_eq!(told, json!([["l", key, clock, null], ["m", "k", "old", "new"]]));
    }
}
