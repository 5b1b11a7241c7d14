//! One person's export.

use annals_tests::*;

use super::{by, office};

fn export(t: &Tenant, user: &str) -> Reply {
    t.get(&format!("/v1/users/{}/export", encode(user))).ok()
}

fn page(t: &Tenant, user: &str) -> String {
    t.get(&format!("/v1/users/{}/export?format=html", encode(user))).ok().text
}

/// For each sitting in the only document, what was written.
fn wrote(t: &Tenant, user: &str) -> Value {
    let sittings = export(t, user)["documents"][0]["sittings"].clone();
    sittings.as_array().unwrap().iter().map(|sitting| sitting["wrote"].clone()).collect()
}

#[test]
fn it_has_all_that_the_person_wrote_and_nothing_of_the_others() {
    let t = office();
    let json = export(&t, "ann");
    let [brief, essay, notes] = json.array("documents") else { panic!("{json:?}") };
    assert_eq!(brief["messages"][0]["text"], "It is a brief");
    assert_eq!(brief["messages"][0]["message"]["author"]["name"], "Ann Lee");
    assert_eq!((&brief["entries"], &essay["messages"]), (&json!([]), &json!([])));
    assert_eq!(essay["entries"], json!([t.entries("essay")[0], t.entries("essay")[2]]));
    assert_eq!(essay["sittings"][0]["wrote"], json!([{"text": "Dear all"}, {"text": "!"}]));
    assert_eq!(notes["entries"], json!(t.entries("notes")));
    assert_eq!(notes["sittings"][0]["wrote"], Value::Null);

    let page = page(&t, "ann");
    for own in [">Dear all<", ">It is a brief<", "1970-01-01 00:00:02 UTC", "5 edits and 1 comment"]
    {
        assert!(page.contains(own), "{own} is not in {page}");
    }
    assert!(page.ends_with("End of the export.</footer>\n</html>\n"));
    for others in ["from Bo", "tab of bo", "guest", "Too short", "Twombly"] {
        assert!(!page.contains(others) && !json.text.contains(others), "{others}");
    }
}

#[test]
fn a_browser_gets_the_page_and_a_program_gets_json() {
    let t = office();
    let browser = t.with_header("accept", "text/html,application/xhtml+xml,*/*;q=0.8");
    let kind = |reply: Reply| reply.ok().header("content-type").to_owned();
    assert_eq!(kind(browser.get("/v1/users/cy/export")), "text/html; charset=utf-8");
    assert_eq!(kind(browser.get("/v1/users/cy/export?format=json")), "application/json");
    assert_eq!(kind(t.get("/v1/users/cy/export")), "application/json");
    let unknown = t.get("/v1/users/cy/export?format=pdf");
    unknown.assert_problem(400, "invalid_request").assert_detail("`html`");
}

#[test]
fn keystrokes_join_up_to_text_for_each_sitting() {
    let t = tenant();
    let keystroke = |(seq, (minute, patch)): (u64, (u64, Value))| {
        let mut entry = by("ann", seq, json!([patch]));
        (entry["type"], entry["createdAt"]) = (json!("entry"), json!(minute * 60_000));
        format!("{entry}\n")
    };
    let keystrokes = [
        (1, json!({"at": 0, "insert": "H"})),
        (2, json!({"at": 1, "insert": "u"})),
        (3, json!({"at": 1, "delete": 1})),
        (33, json!({"at": 1, "insert": "i"})),
        (64, json!({"at": 0, "delete": 2, "insert": "Bye"})),
        (200, json!({"at": 0, "delete": 3})),
    ];
    let start = json!({"type": "document", "id": "a", "format": "text", "snapshot": ""});
    let lines = String::from_iter((1..).zip(keystrokes).map(keystroke));
    t.post("/v1/import", format!("{start}\n{lines}")).ok();
    assert_eq!(wrote(&t, "ann"), json!([[{"text": "Hi"}], [{"text": "Bye"}], []]));
}

#[test]
fn every_format_is_shown_as_text() {
    let slate = json!([{"type": "paragraph", "children": [{"text": "Theirs. "}]}]);
    let typed = json!([{"type": "insert_text", "path": [0, 0], "offset": 8, "text": "Mine."}]);
    let added = json!([{"op": "add", "path": "/title", "value": "Mine."}]);
    // Client 1 types `h` and `e`, and then deletes the `h`.
    let yjs = ["AQEBAAQBBHRleHQBaAA=", "AQEBAYQBAAFlAA==", "AAEBAQAB"];
    for (format, snapshot, patches, passage, shown) in [
        ("slate", slate, typed, json!({"text": "Mine."}), ">Mine.<"),
        ("json-patch", json!({}), added, json!({"path": "/title", "value": "Mine."}), "/title: "),
        ("yjs", json!(""), json!(yjs), json!({"text": "e"}), ">h</blockquote>"),
    ] {
        let t = tenant();
        t.create("a", format, snapshot);
        t.append("a", [by("ann", 1, patches)]).ok();
        assert_eq!(wrote(&t, "ann"), json!([[passage]]), "{format}");
        let page = page(&t, "ann");
        assert!(page.contains(shown) && !page.contains("Theirs"), "{page}");
    }
}

#[test]
fn markup_stays_text() {
    let (t, markup) = (tenant(), "</title><img src=x>&lt;");
    t.create(markup, "text", json!(""));
    t.append(markup, [by(markup, 1, json!([{"at": 0, "insert": markup}]))]).ok();
    let thread = json!({"createdAt": 1, "author": {"id": markup, "name": markup}, "text": markup});
    t.put(&format!("/v1/docs/{}/comments/t", encode(markup)), thread).ok();
    let page = page(&t, markup);
    assert!(!page.contains("<img"), "{page}");
    assert_eq!(page.matches("&lt;/title&gt;&lt;img src=x&gt;&amp;lt;").count(), 11, "{page}");
}

#[test]
fn a_long_history_is_exported_whole_from_its_floor_and_byte_for_byte() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    t.fill("a", 1..=9000);
    let odd = r#"[{"b":1e400,"a":"\ud800"}]"#;
    let last = format!(r#"{{"seq":9001,"clientId":"c","userId":"ann","patches":{odd}}}"#);
    t.post("/v1/docs/a/entries", format!(r#"{{"entries":[{last}]}}"#)).ok();
    t.put("/v1/docs/a/snapshots/10", json!({"snapshot": 10})).ok();
    t.post("/v1/docs/a/prune", json!({"keepSnapshots": 1})).ok();

    let text = export(&t, "ann").text;
    assert!(text.contains(odd));
    let json: Value = serde_json::from_str(&text.replace(odd, "[]")).unwrap();
    let entries = json["documents"][0]["entries"].as_array().unwrap();
    assert!(entries.iter().map(|entry| entry["seq"].as_u64().unwrap()).eq(11..=9001));
}

#[test]
fn an_export_is_audited_under_the_id_for_as_long_as_the_person_has_anything() {
    let t = office();
    for user in ["cy", "ann"] {
        export(&t, user);
    }
    let named = || {
        Value::from_iter(
            t.list("/v1/audit?action=user.export").iter().map(|row| row["userId"].clone()),
        )
    };
    assert_eq!(named(), json!(["ann", "cy"]));
    assert!(t.list("/v1/audit?action=document.read").is_empty());
    t.delete("/v1/docs/essay").ok();
    t.delete("/v1/docs/brief").ok();
    assert_eq!(named(), json!(["ann", null]));
    assert_eq!(t.list("/v1/audit?user=cy").len(), 1);
}
