//! The document's pages in Chromium.

use annals_tests::*;

use super::{essay, import, notes};

#[test]
fn the_browser_replays_follows_and_works_by_keyboard() {
    let Some(trace) = Trace::named("clownschool") else { return };
    let t = tenant();
    t.annals(&["import"]).arg(&trace.path).run().ok();
    essay(&t);
    notes(&t);
    brief(&t);
    let update = |base64: &str| ("ann", 0, json!(base64));
    import(
        &t,
        "yjs",
        "yjs",
        json!(""),
        &[update("AQEBAAQBBHRleHQBaAA="), update("AQEBAYQBAAFlAA==")],
    );
    let person = t.member("admin").for_browser();
    let input =
        json!({"person": person, "docs": t.page("/docs"), "key": t.key(), "hashes": trace.sha256});
    browser_script("document.ts", &input);
    assert_eq!(t.get("/v1/docs/essay/versions/first").ok()["seq"], 2);
}

#[test]
fn the_page_says_what_is_so_while_others_type_and_the_network_fails() {
    let t = tenant();
    essay(&t);
    notes(&t);
    let users = Vec::from_iter((1..=100).map(|number| format!("user-{number}")));
    let line = |(user, number): (_, u32)| {
        (user, number, json!({"at": 0, "insert": format!("Line {number}\n")}))
    };
    import(
        &t,
        "crowd",
        "text",
        json!(""),
        &Vec::from_iter(users.iter().map(String::as_str).zip(1..).map(line)),
    );
    let input =
        json!({"person": t.member("admin").for_browser(), "docs": t.page("/docs"), "key": t.key()});
    browser_script("following.ts", &input);
    assert_eq!(t.get("/v1/docs/essay/versions/sixth").ok()["seq"], 6);
}

/// A Slate document with one of everything, by three people.
fn brief(t: &Tenant) -> String {
    let block = |kind: &str, children: Value| json!({"type": kind, "children": children});
    let line = |kind: &str, text: &str| block(kind, json!([{"text": text}]));
    let link =
        json!({"type": "link", "url": "https://example.com", "children": [{"text": "the survey"}]});
    let row =
        |cells: [&str; 2]| block("table-row", json!(cells.map(|text| line("table-cell", text))));
    let blocks = [
        line("heading-one", "Harbour wall: repair brief"),
        block(
            "paragraph",
            json!([{"text": "See "}, link, {"text": " before "}, {"text": "Friday", "bold": true}]),
        ),
        line("heading-two", "Order of work"),
        block(
            "numbered-list",
            json!(["Close the quay", "Lift the stones"].map(|text| line("list-item", text))),
        ),
        line("block-quote", "The tide allows four hours a day."),
        block("table", json!([row(["Stone", "40 t"]), row(["Mortar", "6 t"])])),
        line("code-block", "load = 1.4 * dead + 1.6 * live"),
        block(
            "list-item",
            json!([block("table-cell", json!([line("list-item", "Out of place")]))]),
        ),
    ];
    let entry = |(index, node): (u32, Value)| {
        let patch = json!({"type": "insert_node", "path": [index], "node": node});
        (["ann", "bo", "cy"][index as usize % 3], index * 20 + index / 4 * 900, patch)
    };
    import(t, "brief", "slate", json!([]), &Vec::from_iter((0..).zip(blocks).map(entry)));
    t.page("/docs/brief")
}

#[test]
fn the_pages_are_sound_in_a_browser() {
    let t = tenant();
    let (brief, notes, long) = (brief(&t), notes(&t), "w".repeat(512));
    t.create("empty", "text", json!(""));
    let value = json!({"title": long, "tags": ["a", "b"], "size": {"width": 3}});
    import(
        &t,
        &long,
        "json-patch",
        json!({}),
        &[(&long, 0, json!({"op": "add", "path": "", "value": value}))],
    );
    t.put(&format!("/v1/docs/{long}/versions/{long}"), json!({"seq": 1})).ok();
    t.put("/v1/docs/brief/versions/Sent", json!({"seq": 4})).ok();
    let thread =
        json!({"createdAt": 1_714_564_800_000_u64, "userId": "bo", "text": "Is Friday firm?"});
    t.put("/v1/docs/brief/comments/c1", thread).ok();
    t.hold("document", "brief");
    let own = t.page(&format!("/docs/{long}"));
    t.member("admin").survey(&[
        ("document", brief.clone()),
        ("document-compare", format!("{}/compare", essay(&t))),
        ("document-sittings", format!("{brief}/sittings")),
        ("document-named", format!("{brief}/versions/Sent")),
        ("document-verify", format!("{brief}/verify")),
        ("document-opaque", format!("{notes}?seq=5")),
        ("document-opaque-compare", format!("{notes}/compare")),
        ("document-empty", t.page("/docs/empty")),
        ("document-empty-versions", t.page("/docs/empty/versions")),
        ("document-long", format!("{own}?author={long}")),
        ("document-long-compare", format!("{own}/compare")),
        ("document-long-sittings", format!("{own}/sittings")),
        ("document-long-versions", format!("{own}/versions")),
    ]);
}
