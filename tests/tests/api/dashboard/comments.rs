//! Comment threads in the dashboard.

use annals_tests::*;

use super::browsing::{pages, texts};

const API: &str = "/v1/docs/a%2Fb/comments/t%3F1";
const STORED: &str = r#"{"z":1e400,"createdAt":1000,"resolved":false,"comments":[{"userId":"ann","body":"Too \u0073hort","n":1.0}],"a":"\ud800"}"#;

/// A tenant with one thread, an admin, and the path of the thread's page.
fn scene() -> (Tenant, Person, String) {
    let t = tenant();
    t.type_text("a/b", "Hi");
    t.put(API, STORED).ok();
    let (admin, page) = (t.member("admin"), t.page("/docs/a%2Fb/comments/t%3F1"));
    (t, admin, page)
}

/// The ETag in the forms of a page.
fn etag(person: &Person, page: &str) -> String {
    let page = person.get(page).ok().text;
    page.split_once(r#"name="etag" value=""#).expect("a form").1[..32].to_owned()
}

#[test]
fn an_admin_works_through_a_thread_and_unknown_fields_stay_byte_for_byte() {
    let (t, admin, page) = scene();
    let act = |verb: &str, fields: &[(&str, &str)]| {
        let seen = etag(&admin, &page);
        admin.act(&format!("{page}/{verb}"), &[fields, &[("etag", &seen)]].concat())
    };
    act("resolve", &[]).assert_shows(&["The thread is resolved.", "Reopen"]);
    assert_eq!(t.get(API).text, STORED.replace("false", "true"));
    act("reopen", &[]).assert_shows(&["The thread is open again."]);
    assert_eq!(t.get(API).text, STORED);

    act("reply", &[("text", "<i>Agreed</i>\r\nfully")])
        .assert_shows(&["&lt;i&gt;Agreed"])
        .assert_hides(&["<i>"]);
    let replied = t.get(API).text;
    let (before, after) = STORED.split_at(STORED.find(']').unwrap());
    let reply = replied.strip_prefix(before).and_then(|rest| rest.strip_suffix(after)).unwrap();
    let reply: Value = reply[1..].parse().unwrap();
    assert_eq!(reply["body"], "<i>Agreed</i>\nfully");
    assert!(!replied.contains(&admin.email));

    admin.get(&format!("{page}?edit=0")).ok().assert_shows(&["Too short</textarea>"]);
    act("edit", &[("message", "0"), ("text", "Too long")]).assert_shows(&["Too long", "edited"]);
    assert!(t.get(API).text.contains(r#"{"userId":"ann","body":"Too long","n":1.0,"editedAt":"#));

    act("delete", &[]).assert_shows(&["The thread is deleted.", "No open comments"]);
    t.get(API).assert_status(404);
    admin.get(&page).assert_status(404);
    for (action, count) in [("comment.replace", 4), ("comment.delete", 1)] {
        let rows = t.list(&format!("/v1/audit?action={action}"));
        let author = |row: &Value| format!("annals:{}", row["actor"].as_str().unwrap());
        assert_eq!(
            Vec::from_iter(rows.iter().map(author)),
            vec![reply["userId"].as_str().unwrap(); count]
        );
    }
}

#[test]
fn a_concurrent_change_is_not_overwritten_and_the_typed_text_is_not_lost() {
    let (t, admin, page) = scene();
    let (seen, typed) = (etag(&admin, &page), "My </textarea><b>words");
    let post = |verb: &str, message: &str| {
        let form = [("etag", seen.as_str()), ("text", typed), ("message", message)];
        let refused = admin.submit(&format!("{page}/{verb}"), &form).assert_status(412);
        refused
            .assert_shows(&["My &lt;/textarea&gt;&lt;b&gt;words</textarea>"])
            .assert_hides(&["<b>"])
    };
    let theirs = STORED.replace("Too", "Far too");
    t.put(API, &theirs).ok();
    for (verb, message) in
        [("reply", ""), ("edit", "0"), ("edit", "9"), ("resolve", ""), ("delete", "")]
    {
        post(verb, message).assert_shows(&["Someone changed this thread", "Far too short"]);
        assert_eq!(t.get(API).text, theirs, "{verb}");
    }
    t.delete(API).ok();
    post("reply", "").assert_shows(&["was deleted in the meantime"]);
    t.get(API).assert_status(404);
}

#[test]
fn of_replies_that_race_each_is_stored_or_refused() {
    let (t, admin, page) = scene();
    let seen = etag(&admin, &page);
    let reply = |n: usize| {
        admin.submit(&format!("{page}/reply"), &[("etag", &seen), ("text", &format!("reply {n}"))])
    };
    let mut statuses = race(4, |n| reply(n).status);
    statuses.sort();
    assert_eq!(statuses, [303, 412, 412, 412]);
    assert_eq!(t.get(API).text.matches("reply ").count(), 1);
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let (t, admin, page) = scene();
    let seen = etag(&admin, &page);
    let reply =
        |text: &str| admin.submit(&format!("{page}/reply"), &[("etag", &seen), ("text", text)]);
    reply(" \r\n").assert_status(400).assert_shows(&["cannot be empty"]);
    let long = "x".repeat(1 << 20);
    reply(&long).assert_status(413).assert_shows(&[&long]);
    t.change(json!({"suspended": true})).ok();
    reply("Kept").assert_status(403).assert_shows(&["The tenant is suspended", "Kept</textarea>"]);
    assert_eq!(t.get(API).text, STORED);
}

#[test]
fn an_auditor_reads_threads_of_any_shape_and_is_offered_no_change() {
    let (t, admin, _) = scene();
    t.put("/v1/docs/a%2Fb/comments/odd", json!({"createdAt": 1, "notes": ["<u>odd</u>"]})).ok();
    t.put("/v1/docs/a%2Fb/comments/rich", json!({"createdAt": 2, "body": {"ops": [7]}})).ok();
    let shown = ["Too short", r#"["&lt;u&gt;odd&lt;/u&gt;"]"#, r#"{"ops":[7]}"#];
    let all = t.page("/comments");
    t.member("auditor")
        .get(&all)
        .ok()
        .assert_shows(&shown)
        .assert_hides(&["<u>", "etag", "?edit", "edit="]);
    let offered = admin.get(&all).ok().text;
    assert_eq!(
        ["Send reply", ">Edit<", ">Resolve<"].map(|label| offered.matches(label).count()),
        [1, 1, 3]
    );
}

#[test]
fn lists_are_filtered_and_paged_newest_first_and_forms_lead_back_to_them() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    t.create("b", "opaque", json!(0));
    // Neighbours share a time and an id, so only their documents order them.
    for n in 0..46 {
        let user = if n % 5 == 0 { "bo" } else { "ann" };
        let thread = json!({"createdAt": n / 4, "resolved": n % 3 == 0, "userId": user, "text": n.to_string()});
        t.put(
            &format!("/v1/docs/{}/comments/{}", ["a", "b"][n % 2], n % 4 / 2 * 100 + n / 4 + 100),
            thread,
        )
        .ok();
    }
    let admin = t.member("admin");
    let check = |path: &str, is_listed: fn(&usize) -> bool| {
        let listed = pages(&admin, &t.page(path), r#"class="said">"#).concat();
        assert_eq!(
            listed,
            Vec::from_iter((0..46).rev().filter(is_listed).map(|n| n.to_string())),
            "{path}"
        );
    };
    check("/comments", |n| n % 3 != 0);
    check("/comments?show=resolved", |n| n % 3 == 0);
    check("/comments?show=all", |_| true);
    check("/comments?show=all&person=bo", |n| n % 5 == 0);
    check("/docs/b/comments?show=all", |n| n % 2 == 1);
    admin.get(&t.page("/docs/c/comments")).assert_status(404);

    let list = t.page("/comments?show=resolved&person=bo");
    let action =
        format!("{}?from=tenant&show=resolved&person=bo", t.page("/docs/b/comments/111/reopen"));
    admin.get(&list).assert_shows(&[&action.replace('&', "&amp;")]);
    let after = admin.act(&action, &[("etag", &etag(&admin, &list))]);
    assert_eq!(texts(&after, r#"class="said">"#), ["30", "15", "0"]);
}

#[test]
fn the_deepest_thread_is_shown_kept_exported_and_redacted() {
    let (t, admin, page) = scene();
    let last = r#""userId":"bo","text":"At the bottom""#;
    let replies = r#""replies":[{"#.repeat(255) + last + &"}]".repeat(255);
    let deep = format!(r#"{{"createdAt":1,{replies}}}"#);
    t.put(API, &deep).ok();
    let hold = t.post("/v1/holds", json!({"kind": "user", "id": "bo", "reason": "A case"})).ok();
    t.put(API, deep.replace("bottom", "very bottom")).ok();
    for path in [page, t.page("/comments"), t.page("/docs/a%2Fb"), t.page("/people/bo/export")] {
        admin.get(&path).ok().assert_shows(&["At the very bottom"]);
    }
    t.delete(&format!("/v1/holds/{}", hold.str("holdId"))).ok();
    let receipt = t.post("/v1/erasures", json!({"kind": "user", "id": "bo"})).ok();
    assert_eq!(receipt.json()["counts"]["messages"], 1);
    t.get(API).ok().assert_shows(&["At the very bottom"]).assert_hides(&["userId"]);
}

#[test]
fn a_form_carries_any_message_that_fits_a_thread_and_a_longer_one_names_the_limit() {
    let (t, admin, page) = scene();
    let edit = |text: &str| {
        let form = [("etag", &etag(&admin, &page)[..]), ("message", "0"), ("text", text)];
        admin.submit(&format!("{page}/edit"), &form)
    };
    edit(&"あ".repeat(500_000)).assert_status(413).assert_shows(&["at most 4 MiB"]);
    let longest = "あ".repeat(349_000);
    edit(&longest).assert_status(303);
    assert!(t.get(API).text.contains(&longest));
}
