//! The Search page, and redacting from it.

use annals_tests::*;

#[test]
fn an_admin_goes_from_the_secret_to_its_receipt() {
    let t = tenant();
    t.type_text("runbook", "Sign in with hunter2 and restart.");
    t.append("runbook", [entry(34, json!([{"at": 13, "delete": 7, "insert": "the key"}]))]).ok();
    let input = json!({"admin": t.member("admin").for_browser(), "home": t.page(""), "secret": "hunter2", "doc": "runbook"});
    let receipt = browser_script("search.ts", &input);
    assert_eq!(t.list("/v1/erasures?kind=passage"), [receipt]);
    assert_eq!(t.state("runbook", 16), "Sign in with ███");
}

#[test]
fn a_long_search_shows_its_progress_and_an_auditor_only_previews() {
    let t = tenant();
    let line = |n: u32| json!({"type": "document", "id": format!("{n:03}"), "format": "text", "snapshot": "<i>key"});
    t.post("/v1/import", String::from_iter((0..130).map(|n| format!("{}\n", line(n))))).ok();
    let (auditor, page) = (t.member("auditor"), t.page("/search"));
    let first = auditor.submit(&page, &[("text", "<I>KEY")]);
    let first =
        first.assert_shows(&["100 documents of 130", "<progress"]).assert_hides(&["<i>", "<I>"]);
    let rest = Form::all(&page, &first.text).into_iter().filter(|it| it.path() == page).nth(1);
    auditor
        .send_form(&rest.unwrap())
        .assert_shows(&["It covered 130 documents", ">129<"])
        .assert_hides(&[">099<"]);
    let preview = auditor.submit(&format!("{page}/preview"), &[("id", "007"), ("text", "<i>key")]);
    preview.assert_shows(&["Only an admin can redact"]).assert_hides(&["<i>"]);
    t.type_text("hers", "x");
    t.member("admin")
        .get(&t.page("/erasures/new?kind=user&id=ann"))
        .assert_shows(&["Search for their name"]);
}
