//! A marker in a seeded history of each format is found and redacted, and nothing else changes.

use super::*;

/// Nobody else types Georgian.
const MARKER: &str = "აბგდევზთიკ";

fn sealed_often() -> Tenant {
    Database::fresh().node_with(&[("SNAPSHOT_EVERY", "7")]).tenant()
}

fn assert_gone(t: &Tenant, doc: &str) {
    let letters = Vec::from_iter(MARKER.chars());
    let pairs = Vec::from_iter(letters.windows(2).map(String::from_iter));
    t.node().database().scan().assert_lacks(&Vec::from_iter(pairs.iter().map(String::as_str)));
    let replies = ["/v1/export?snapshots=all", "/v1/changes", "/v1/audit", "/v1/erasures"];
    for text in replies.map(|path| t.get(path).ok().text).into_iter().chain([t.node().log()]) {
        assert!(!text.contains(&letters[..]), "{text}");
    }
    t.post(&format!("/v1/docs/{doc}/verify"), "").assert_has(json!({"ok": true}));
}

fn check(editor: &str) {
    let t = sealed_often();
    let input = json!({
        "url": t.url(), "key": t.key(), "editor": editor, "marker": MARKER, "seed": seed(), "actions": 25,
        "seal": {"path": format!("/v1/tenants/{}/compact", t.id()), "key": OPERATOR_KEY},
    });
    assert!(editor_script("redaction/planted.ts", &input)["versions"].as_u64().unwrap() > 40);
    assert_gone(&t, editor);
}

macro_rules! editors {
    ($($test:ident: $editor:literal,)*) => {$(
        #[test]
        fn $test() {
            check($editor);
        }
    )*};
}

editors! {
    in_yjs_of_tiptap: "tiptap",
    in_yjs_of_blocknote: "blocknote",
    in_yjs_of_lexical: "lexical",
    in_yjs_of_quill: "quill",
    in_yjs_of_slate: "slate",
    in_prosemirror: "tiptap-steps",
    in_delta: "quill-deltas",
    in_slate: "slate-operations",
    in_text: "codemirror",
}

#[test]
fn in_json_patch() {
    let (t, mut rng) = (sealed_often(), fastrand::Rng::with_seed(seed()));
    t.create("a", "json-patch", json!({"title": "", "notes": [], "other": "x"}));
    let mut edit = |user: &str, patch: Value| {
        let noise = json!({"op": "replace", "path": "/other", "value": rng.u32(..).to_string()});
        let entry = json!({"seq": t.head("a") + 1, "clientId": user, "userId": user, "patches": [patch, noise]});
        t.append("a", [entry]).ok();
    };
    let title =
        |text: &str| json!({"op": "replace", "path": "/title", "value": format!("<{text}>")});
    edit(
        "ann",
        json!({"op": "add", "path": "/notes/0", "value": {"body": format!("see {MARKER}!")}}),
    );
    edit("ann", json!({"op": "copy", "from": "/notes/0", "path": "/notes/1"}));
    edit("ann", json!({"op": "replace", "path": "/notes", "value": []}));
    for (at, letter) in MARKER.char_indices() {
        edit("bo", title(&MARKER[..at + letter.len_utf8()]));
        t.compact();
    }
    edit("bo", title(""));
    t.post("/v1/docs/a/restore", json!({"seq": 13})).assert_has(json!({"headSeq": 15}));
    let versions = || {
        let read = |seq| {
            [t.state("a", seq), t.get(&format!("/v1/docs/a/blame?seq={seq}"))["spans"].clone()]
        };
        json!(Vec::from_iter((0..=15).map(read))).to_string()
    };

    let found = t.post("/v1/search", json!({"text": MARKER, "history": true})).ok();
    let places = found["items"][0]["places"].as_array().unwrap();
    let stood = |seq: &u64| {
        places
            .iter()
            .any(|it| (it["firstSeq"].as_u64()..=it["lastSeq"].as_u64()).contains(&Some(*seq)))
    };
    assert_eq!(Vec::from_iter((0..=15).filter(stood)), [1, 2, 13, 15], "{places:?}");
    let before = versions();
    erase(&t, json!({"kind": "passage", "id": "a", "text": MARKER}));
    assert_eq!(versions(), before.replace(|it| MARKER.contains(it), "█"));
    assert_eq!(t.state("a", None)["title"], "<>");
    assert_gone(&t, "a");
}
