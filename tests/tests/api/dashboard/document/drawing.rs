//! A document with every feature, as its editor draws it and as the dashboard does.

use annals_tests::*;

#[test]
fn the_dashboard_draws_what_tiptap_and_lexical_draw() {
    let t = tenant();
    let written = editor_script("showcase/main.ts", &json!(["tiptap", "lexical"]));
    let store = |it: &Value| {
        let editor = it["editor"].as_str().unwrap();
        let entry = |(version, seq): (&Value, u64)| json!({"seq": seq, "clientId": "c", "userId": version["userId"], "patches": version["patches"]});
        t.create(editor, "yjs", json!(""));
        t.append(editor, it["versions"].as_array().unwrap().iter().zip(1..).map(entry)).ok();
        json!({"editor": editor, "html": it["html"], "path": t.page(&format!("/docs/{editor}"))})
    };
    let documents = Vec::from_iter(written.as_array().unwrap().iter().map(store));
    let input = json!({"person": t.member("auditor").for_browser(), "documents": documents});
    let drawn = browser_script("drawing.ts", &input);
    for feature in [
        "heading 1",
        "heading 2",
        "quote",
        "code block",
        "highlight",
        "superscript",
        "subscript",
        "link to",
        "done",
        "to do",
        "item 5",
        "of 1×2",
        "th 0.",
        "[mention @Maya]",
        "[image",
        "[rule]",
    ] {
        for editor in [0, 1] {
            assert!(
                drawn[editor].as_str().unwrap().contains(feature),
                "{feature}: {}",
                drawn[editor]
            );
        }
    }
}
