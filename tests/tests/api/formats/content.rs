//! A version as text, Markdown, HTML and JSON. `editors` compares them with the real editors.

use annals_tests::*;

#[test]
fn text_that_looks_like_markup_stays_text_and_keeps_its_marks() {
    let t = Node::memory().tenant();
    let count = 300 * setting("ANNALS_TEST_FUZZ", 1);
    let input = json!({"url": t.url(), "key": t.key(), "seed": seed(), "count": count});
    assert_eq!(editor_script("content/markup.ts", &input), json!([]));
}
