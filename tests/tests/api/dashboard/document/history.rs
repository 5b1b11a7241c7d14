//! Any version, by links and forms alone.

use annals_tests::*;

use super::{essay, import, notes, paper, reads};

#[test]
fn a_version_is_found_by_number_or_by_time() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    for (query, status, text, says) in [
        ("", 200, "Hello there!", "bo\n1 May 2024, 14:00 to 14:01 UTC\nVersions 3 to 4"),
        ("seq=2&time=&author=", 200, "Hello world", "essay?seq=1\""),
        ("seq=0", 200, "", "As it was created"),
        ("time=2024-05-01T12:04", 200, "Hello", "Version 1"),
        ("time=2024-05-01+12:05", 200, "Hello world", "Version 2"),
        ("time=2024-05-01T16:00:00+02:00", 200, "Hello there", "Version 3"),
        ("time=2024-05-01", 200, "Hello there!", "Version 4"),
        ("time=2020-01-01", 404, "", "did not exist then"),
        ("time=01/05/2024", 400, "Hello there!", "2024-05-01 14:30"),
        ("seq=1,204", 404, "Hello there!", "no version 1,204; the latest is 4"),
        ("seq=-1", 400, "Hello there!", "whole number"),
        ("seq=1&time=2024-05-01", 400, "Hello there!", "not both"),
    ] {
        let shown =
            auditor.get(&format!("{page}?{query}")).assert_status(status).assert_shows(&[says]);
        assert_eq!(paper(&shown), text, "{query}");
    }
}

#[test]
fn a_filter_colours_one_author_and_stays_on() {
    let t = tenant();
    let shown = t.member("auditor").get(&format!("{}?author=bo", essay(&t))).ok();
    let shown = shown
        .assert_shows(&["data-tip=\"bo", "?seq=3&amp;author=bo", r#"Hello <span id="theirs">"#])
        .assert_shows(&["essay#theirs\"", "?seq=4&amp;author=bo#theirs"])
        .assert_hides(&["data-tip=\"ann"]);
    assert_eq!(paper(&shown), "Hello there!");
}

#[test]
fn open_threads_stand_beside_the_text() {
    let t = tenant();
    let page = essay(&t);
    for (text, resolved) in [("Pending", false), ("Settled", true)] {
        let thread = json!({"createdAt": 1, "text": text, "resolved": resolved});
        t.put(&format!("/v1/docs/essay/comments/{text}"), thread).ok();
    }
    t.member("auditor").get(&page).ok().assert_shows(&["Pending"]).assert_hides(&["Settled"]);
}

#[test]
fn viewing_is_audited_and_fetching_ahead_adds_no_rows() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    for rest in ["", "/window?from=0", "/scene?seq=4", "?seq=2", "/scene?seq=1", "/sittings"] {
        auditor.get(&format!("{page}{rest}")).ok();
    }
    assert_eq!(reads(&t), [4, 2, 1]);
    t.member("auditor").get(&format!("{page}/window?from=3")).ok();
    assert_eq!(reads(&t), [4, 2, 1, 3], "a window fetched with no page is on record too");
}

#[test]
fn an_opaque_document_goes_snapshot_by_snapshot() {
    let t = tenant();
    let (page, admin) = (notes(&t), t.member("admin"));
    let shown = admin.get(&format!("{page}?seq=5")).ok().assert_hides(&["Restore this"]);
    assert_eq!(paper(&shown), "Draft");
    shown.assert_shows(&["As saved at version 3", "notes?seq=0\"", "notes?seq=6\"", "9 edits"]);
    admin.get(&format!("{page}/compare?from=4&to=9")).ok().assert_shows(&[">Draft<", ">Final<"]);
    admin
        .act(&format!("{page}/versions"), &[("name", "v"), ("seq", "5")])
        .assert_shows(&["Version 3 is named"]);
}

#[test]
fn what_is_gone_says_so() {
    let t = tenant();
    let (page, auditor) = (notes(&t), t.member("auditor"));
    t.post("/v1/docs/notes/prune", json!({"keepSnapshots": 1})).ok();
    let why = ["The history before version 6 is not kept"];
    assert_eq!(
        paper(&auditor.get(&format!("{page}?seq=2")).assert_status(410).assert_shows(&why)),
        "Final"
    );
    auditor.get(&format!("{page}/compare?from=2")).assert_status(410).assert_shows(&why);
    t.delete("/v1/docs/notes").ok();
    auditor.get(&page).assert_status(404).assert_shows(&["has been erased"]);
    auditor
        .get(&t.page("/docs/other"))
        .assert_status(404)
        .assert_shows(&["No document has this id"]);
}

#[test]
fn the_deepest_documents_are_drawn() {
    let t = tenant();
    let auditor = t.member("auditor");
    let json = "[".repeat(512) + r#""deep""# + &"]".repeat(512);
    let slate = r#"[{"children":"#.repeat(255) + r#"[{"text":"deep"}]"# + &"}]".repeat(255);
    for (id, format, state) in [
        ("a", "json-patch", &json),
        ("b", "opaque", &json),
        ("c", "slate", &slate),
        ("d", "opaque", &slate),
    ] {
        t.put(&format!("/v1/docs/{id}"), format!(r#"{{"format":"{format}","snapshot":{state}}}"#))
            .ok();
        for tab in ["", "/compare"] {
            auditor.get(&t.page(&format!("/docs/{id}{tab}"))).ok().assert_shows(&["deep<"]);
        }
    }
}

#[test]
fn slate_is_drawn_as_a_document() {
    let t = tenant();
    let list = json!({"type": "bulleted-list", "children": [{"type": "list-item", "children": [{"text": "<b>", "bold": true}]}]});
    import(
        &t,
        "plan",
        "slate",
        json!([]),
        &[("ann", 0, json!({"type": "insert_node", "path": [0], "node": list}))],
    );
    let (page, auditor) = (t.page("/docs/plan"), t.member("auditor"));
    auditor.get(&page).ok().assert_shows(&["<li ", "<strong>&lt;b&gt;</strong>"]);
    auditor.get(&format!("{page}/sittings")).ok().assert_shows(&[r#"class="number">3<"#]);
}
