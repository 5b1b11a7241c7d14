//! Restoring under open editors, and in `yjs` beside comment threads and with split emoji.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;

fn open_editors_show_each_restored_version(editor: &str) {
    let t = Node::memory().tenant();
    let input = json!({
        "url": t.url(), "key": t.key(), "editor": editor, "seeds": [1, 2], "actions": 40, "restores": 10,
    });
    let outcome = editor_script("restore/open-editors.ts", &input);
    assert_eq!(outcome, json!({"checked": 21, "wrong": []}));
}

#[test]
fn lexical_shows_each_restored_version() {
    open_editors_show_each_restored_version("lexical");
}

#[test]
fn tiptap_shows_each_restored_version() {
    open_editors_show_each_restored_version("tiptap");
}

#[test]
fn blocknote_shows_each_restored_version() {
    open_editors_show_each_restored_version("blocknote");
}

#[test]
fn quill_shows_each_restored_version() {
    open_editors_show_each_restored_version("quill");
}

#[test]
fn slate_shows_each_restored_version() {
    open_editors_show_each_restored_version("slate");
}

#[test]
fn tiptap_without_yjs_shows_each_restored_version() {
    open_editors_show_each_restored_version("tiptap-steps");
}

#[test]
fn quill_without_yjs_shows_each_restored_version() {
    open_editors_show_each_restored_version("quill-deltas");
}

fn content(t: &Tenant, doc: &str) -> Value {
    t.get(&format!("/v1/docs/{doc}/state")).ok()["json"].clone()
}

fn restore(t: &Tenant, doc: &str, body: Value) -> Reply {
    t.post(&format!("/v1/docs/{doc}/restore"), body)
}

/// The older side of the diff from seq 1, and the text after a restore to there.
fn assert_emoji_is_whole(t: &Tenant, doc: &str) {
    let old = t.get(&format!("/v1/docs/{doc}/state?seq=1")).ok()["json"].clone();
    assert!(content(t, doc).to_string().contains('\u{fffd}'));
    let diff = t.get(&format!("/v1/docs/{doc}/diff?from=1")).ok();
    let older = diff.array("changes").iter().filter(|change| change["op"] != "insert");
    let older = String::from_iter(older.map(|change| change["text"].as_str().unwrap()));
    assert!(older.starts_with("a🌊") && !older.contains('\u{fffd}'), "{older}");
    restore(t, doc, json!({"seq": 1})).ok();
    assert_eq!(content(t, doc), old);
}

#[test]
fn an_emoji_that_a_later_edit_split_comes_back_whole() {
    let t = Node::memory().tenant();
    let typed = ["\x01\x01\x01\0\x04\x01\x01t\x06", "a🌊b", "\0"].concat().into_bytes();
    let inserted_inside = b"\x01\x01\x02\0\xc4\x01\x01\x01\x02\x01-\0";
    let [first_half_deleted, second_half_deleted] =
        [b"\0\x01\x01\x01\x01\x01", b"\0\x01\x01\x01\x02\x01"];
    for (doc, split) in
        [("a", &inserted_inside[..]), ("b", first_half_deleted), ("c", second_half_deleted)]
    {
        t.create(doc, "yjs", json!(""));
        let [typed, split] =
            [&typed[..], split].map(|update| json!(BASE64_STANDARD.encode(update)));
        t.append(doc, [edit(1, Some("ann"), typed), edit(2, Some("bo"), split)]).ok();
        assert_emoji_is_whole(&t, doc);
    }
}

#[test]
fn comment_threads_stay_unless_their_root_is_asked_for() {
    let t = tenant();
    t.create("a", "yjs", json!(""));
    let updates = editor_script("restore/threads.ts", &json!(null));
    let entries =
        (1..).zip(updates.as_array().unwrap()).map(|(seq, it)| edit(seq, None, it.clone()));
    t.append("a", entries).ok();
    let mut expected = content(&t, "a");
    assert_eq!(expected.as_object().unwrap().len(), 7);

    let body = json!({"seq": 1, "roots": ["title", "unused"], "ifHead": 2});
    restore(&t, "a", body.clone()).assert_has(json!({"headSeq": 3}));
    expected["title"] = json!("Draft");
    assert_eq!(content(&t, "a"), expected);
    restore(&t, "a", body).assert_has(json!({"headSeq": 3}));
    for other in [json!(["body"]), json!(null)] {
        restore(&t, "a", json!({"seq": 1, "roots": other, "ifHead": 2}))
            .assert_problem(409, "seq_conflict");
    }

    restore(&t, "a", json!({"seq": 1})).ok();
    expected["body"] = json!("Text");
    expected.as_object_mut().unwrap().remove("cards");
    assert_eq!(content(&t, "a"), expected);

    restore(&t, "a", json!({"seq": 1, "roots": ["threads"]})).ok();
    expected.as_object_mut().unwrap().remove("threads");
    assert_eq!(content(&t, "a"), expected);
    restore(&t, "a", json!({"seq": 2})).ok();
    assert_eq!(content(&t, "a").get("threads"), None, "a deleted thread stays deleted");
    restore(&t, "a", json!({"seq": 1, "roots": []})).assert_problem(400, "invalid_request");
}

#[test]
fn the_shared_cases_give_their_results() {
    let t = Node::memory().tenant();
    for file in ["split-emoji-restore", "restore-drops-threads"] {
        let Some(path) = shared_file(&format!("cases/{file}.jsonl")) else { return };
        t.annals(&["import"]).arg(path).run().ok();
    }
    assert_emoji_is_whole(&t, "emoji-quill");
    assert_emoji_is_whole(&t, "emoji-plain");
    let threads = content(&t, "threads")["threads"].clone();
    restore(&t, "threads", json!({"seq": 1})).ok();
    let expected = json!({"document-store": "<paragraph>Draft</paragraph>", "threads": threads});
    assert_eq!(content(&t, "threads"), expected);
}
