//! Authors and changes in small histories of real editors, from `../shared/cases`.

use super::*;

fn imported(case: &str) -> Option<Tenant> {
    let (path, t) = (shared_file(&format!("cases/{case}.jsonl"))?, tenant());
    t.annals(&["import"]).arg(path).run().ok();
    Some(t)
}

fn text_of<'a>(parts: impl IntoIterator<Item = &'a Value>) -> String {
    parts.into_iter().filter_map(|it| it["text"].as_str()).collect()
}

#[test]
fn formatting_is_a_property_and_takes_no_text_from_its_writer() {
    let Some(t) = imported("formatting-takes-authorship") else { return };
    for doc in ["tiptap-heading", "tiptap-bullet", "tiptap-mention", "lexical-bold"] {
        let blame = t.get(&format!("/v1/docs/{doc}/blame")).ok();
        let spans = blame.array("spans");
        assert!(!spans.is_empty() && spans.iter().all(|it| it["userId"] == "ann"), "{blame:?}");
    }
    for doc in ["tiptap-heading", "tiptap-bullet", "lexical-bold"] {
        let diff = t.get(&format!("/v1/docs/{doc}/diff?from={}", t.head(doc) - 1)).ok();
        assert!(diff.array("changes").iter().all(|it| it["op"] == "keep"), "{diff:?}");
        let by = Vec::from_iter(diff.array("properties").iter().map(|it| &it["userId"]));
        assert_eq!(by, ["bo"], "{diff:?}");
    }
    let heading = t.get("/v1/docs/tiptap-heading/blame").ok();
    assert_eq!(heading["spans"][0]["placed"]["userId"], "bo");
    let export = t.get("/v1/users/bo/export").ok();
    let sittings =
        export.array("documents").iter().flat_map(|it| it["sittings"].as_array().unwrap());
    let written = sittings.flat_map(|it| it["wrote"].as_array().unwrap());
    assert_eq!(json!(Vec::from_iter(written)), json!([]));
}

#[test]
fn the_plain_text_is_what_the_editor_shows() {
    let Some(t) = imported("line-breaks") else { return };
    for (doc, text) in [
        ("lexical-break", "Flat 10\n20 High Street"),
        ("lowercase-hardbreak", "Flat 10\n20 High Street"),
        ("lexical-two-links", "upload"),
        ("tiptap-two-mentions", "A\n@Kim@Lee\nB"),
    ] {
        assert_eq!(text_of(t.get(&format!("/v1/docs/{doc}/blame")).ok().array("spans")), text);
    }
}

#[test]
fn a_swapped_mention_and_a_changed_link_are_in_the_diff() {
    let Some(t) = imported("diff-misses-non-text") else { return };
    let diff = t.get("/v1/docs/tiptap-swap/diff?from=1").ok();
    for (op, text) in [("delete", "@Kim"), ("insert", "@Lee")] {
        let by_bo =
            diff.array("changes").iter().filter(|it| it["op"] == op && it["userId"] == "bo");
        assert_eq!(text_of(by_bo), text, "{diff:?}");
    }
    let is_link = |it: &&Value| {
        ["before", "after"].iter().all(|side| it[side].to_string().contains("https://"))
    };
    let link = diff.array("properties").iter().find(is_link).unwrap_or_else(|| panic!("{diff:?}"));
    assert!(link["userId"] == "bo" && link["before"] != link["after"], "{link}");
}

#[test]
fn a_restore_gives_text_back_to_its_writer() {
    let Some(t) = imported("diff-misses-non-text") else { return };
    let writers = |query: &str| {
        let blame = t.get(&format!("/v1/docs/tiptap-swap/blame{query}")).ok();
        let letters = |it: &Value| {
            Vec::from_iter(
                it["text"].as_str().unwrap().chars().map(|letter| (letter, it["userId"].clone())),
            )
        };
        Vec::from_iter(blame.array("spans").iter().flat_map(letters))
    };
    assert_ne!(writers(""), writers("?seq=1"));
    t.post("/v1/docs/tiptap-swap/restore", json!({"seq": 1, "userId": "cy"})).ok();
    assert_eq!(writers(""), writers("?seq=1"));
}
