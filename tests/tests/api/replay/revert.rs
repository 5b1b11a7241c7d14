//! Reverting an agent's edits under each real editor.

use super::*;

fn an_open_editor_follows_each_revert(editor: &str) {
    let t = Node::memory().tenant();
    let seeds = Vec::from_iter((0..setting("ANNALS_TEST_REVERTS", 1)).map(|it| seed() * 1000 + it));
    let input = json!({
        "url": t.url(), "key": t.key(), "editor": editor, "seeds": seeds, "actions": 50, "reverts": 8,
    });
    let outcome = editor_script("revert/open-editors.ts", &input);
    println!("{editor}: {} reverts", outcome["checked"]);
    assert!(outcome["checked"].as_u64().unwrap() > 16 * seeds.len() as u64);
    assert_eq!(outcome["wrong"], json!([]));
}

#[test]
fn in_tiptap() {
    an_open_editor_follows_each_revert("tiptap");
}

#[test]
fn in_blocknote() {
    an_open_editor_follows_each_revert("blocknote");
}

#[test]
fn in_lexical() {
    an_open_editor_follows_each_revert("lexical");
}

#[test]
fn in_quill() {
    an_open_editor_follows_each_revert("quill");
}

#[test]
fn in_slate() {
    an_open_editor_follows_each_revert("slate");
}

#[test]
fn in_tiptap_without_yjs() {
    an_open_editor_follows_each_revert("tiptap-steps");
}

#[test]
fn in_quill_without_yjs() {
    an_open_editor_follows_each_revert("quill-deltas");
}

#[test]
fn in_slate_without_yjs() {
    an_open_editor_follows_each_revert("slate-operations");
}

#[test]
fn in_codemirror() {
    an_open_editor_follows_each_revert("codemirror");
}
