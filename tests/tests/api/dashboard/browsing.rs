//! The overview, and the lists of documents and people.

use annals_tests::*;

/// The text that follows each `tag` below a page's title.
pub fn texts(page: &Reply, tag: &str) -> Vec<String> {
    let content = page.text.split_once("</h1>").expect("a page").1;
    content.split(tag).skip(1).map(|rest| rest.split('<').next().unwrap().to_owned()).collect()
}

/// The [`texts`] of each page of a list, following its links.
pub fn pages(person: &Person, path: &str, tag: &str) -> Vec<Vec<String>> {
    let page = person.get(path).ok();
    let mut found = vec![texts(&page, tag)];
    if let Some((before, _)) = page.text.split_once(">Next page<") {
        let next = before.rsplit_once(r#"href=""#).unwrap().1.split('"').next().unwrap();
        found.extend(pages(person, &next.replace("&amp;", "&"), tag));
    }
    found
}

/// Imports documents of one edit each: an id, its author and its time.
fn import(t: &Tenant, docs: impl IntoIterator<Item = (String, String, u64)>) {
    let lines = |(id, user, at)| {
        let doc =
            json!({"type": "document", "id": id, "format": "text", "snapshot": "", "createdAt": 0});
        let patches = json!([{"at": 0, "insert": "Hello"}]);
        let entry = json!({"type": "entry", "seq": 1, "clientId": "c", "userId": user, "createdAt": at, "patches": patches});
        format!("{doc}\n{entry}\n")
    };
    t.post("/v1/import", docs.into_iter().map(lines).collect::<String>()).ok();
}

#[test]
fn documents_and_people_are_searched_sorted_and_paged() {
    let t = tenant();
    // Three minutes apart in a scrambled order, with ties: several share each slot of the index.
    let minute = |n: u64| n * 7 % 29 * 3;
    let id = |n: u64| format!("{}{n:02}", if n < 54 { "a%" } else { "ab" });
    import(&t, (0..58).map(|n| (id(n), id(n), minute(n) * 60_000)));
    let auditor = t.member("auditor");
    let check = |path: &str, expected: &[u64]| {
        let expected = Vec::from_iter(expected.iter().map(|n| id(*n)));
        assert_eq!(
            pages(&auditor, &t.page(path), "<bdi>"),
            Vec::from_iter(expected.chunks(50)),
            "{path}"
        );
    };
    let by_id = Vec::from_iter(0..58);
    let mut recent = by_id.clone();
    recent.sort_by_key(|n| std::cmp::Reverse((minute(*n), *n)));
    check("/docs", &recent);
    check("/docs?prefix=a%25", &Vec::from_iter(recent.iter().copied().filter(|n| *n < 54)));
    for list in ["/docs?sort=id&", "/people?"] {
        check(list, &by_id);
        check(&format!("{list}prefix=a%25"), &by_id[..54]);
        check(&format!("{list}prefix=ab55"), &[55]);
    }
    for list in ["/docs?", "/docs?sort=id&", "/people?"] {
        for prefix in ["B", "%00", "a_"] {
            auditor
                .get(&t.page(&format!("{list}prefix={prefix}")))
                .ok()
                .assert_shows(&["id starts with that"]);
        }
    }
    t.append(&id(0), [insert(2, 0, "!")]).ok();
    assert_eq!(texts(&auditor.get(&t.page("/docs")), "<bdi>")[0], id(0));
}

#[test]
fn ordering_by_recency_leaves_appends_their_hot_updates() {
    let db = Database::empty();
    db.node().tenant().type_text("a", "x");
    let hot_updates = |time: &str| {
        db.sql(&format!(
            "UPDATE annals.documents SET updated_at = '2030-01-01 {time}Z';
             SELECT pg_stat_get_xact_tuples_hot_updated('annals.documents'::regclass)"
        ))
    };
    assert_eq!(
        ["12:00", "12:01", "12:09:59", "12:10"].map(hot_updates).concat(),
        ["0", "1", "1", "0"]
    );
}

#[test]
fn the_overview_has_the_figures_and_says_what_needs_attention() {
    let t = tenant();
    let (auditor, home) = (t.member("auditor"), t.page(""));
    auditor.get(&home).ok().assert_shows(&[
        "No documents yet",
        "Nothing is waiting.",
        "in 30 days",
    ]);

    t.create("long", "opaque", json!(0));
    t.fill("long", 1..=1204);
    t.create("empty", "opaque", json!(Vec::from_iter((0..10_000).map(|_| unique()))));
    for (id, resolved) in [("a", false), ("b", false), ("c", true)] {
        t.put(
            &format!("/v1/docs/long/comments/{id}"),
            json!({"createdAt": 1, "resolved": resolved}),
        )
        .ok();
    }
    t.hold("document", "long");
    for days in [3, 30] {
        let at = annals_store::world::now().plus_millis(days * 86_400_000);
        t.post("/v1/keys", json!({"name": "k", "scopes": ["read"], "expiresAt": at})).ok();
    }
    let stored = t.get("/v1/usage").ok()["storedBytes"].as_u64().unwrap();
    t.change(json!({"quota": {"documents": 2, "storedBytes": stored * 10 / 9}})).ok();
    let page =
        auditor.get(&format!("{home}?days=7")).ok().assert_shows(&["with 1,204.", "of 2 allowed"]);
    assert_eq!(texts(&page, "<dd>")[..3], ["2", "1,204", "1,204"]);
    assert_eq!(texts(&page, "<bdi>"), ["empty", "long"]);
    assert_eq!(texts(&page, "<title>").len(), 2 * 7);
    assert_eq!(
        texts(&page, r#"class="flag">"#),
        [
            "90% of the quota of storage is used.",
            "The quota of documents is used up. Free some, or ask the operator for more.",
            "1 key expires within 14 days.",
            "1 legal hold is in force.",
            "2 comment threads are open.",
        ]
    );
    auditor.get(&t.page("/docs")).assert_shows(&[">2 open<"]);
    auditor.get(&format!("{home}?days=0")).assert_status(400).assert_shows(&["from 1 to 366"]);
}

#[test]
fn a_persons_page_spans_their_documents_and_exports_them() {
    let t = tenant();
    import(
        &t,
        [("a", "ann/1"), ("b", "bo"), ("c", "ann/1")].map(|(id, user)| (id.into(), user.into(), 0)),
    );
    t.put("/v1/docs/b/comments/t", json!({"createdAt": 1, "userId": "ann/1", "text": "Why?"})).ok();
    let (auditor, path) = (t.member("auditor"), t.page("/people/ann%2F1"));
    let page = auditor
        .get(&path)
        .ok()
        .assert_shows(&["/docs/c?author=ann%2F1"])
        .assert_hides(&["kind=user"]);
    assert_eq!(texts(&page, "<bdi>"), ["a", "b", "c"]);
    assert_eq!(texts(&page, "<dd>"), ["3", "2", "1"]);
    let governing = ["/holds?kind=user&amp;id=ann%2F1", "/erasures/new?kind=user&amp;id=ann%2F1"];
    t.member("admin").get(&path).assert_shows(&governing);

    let file = auditor.get(&format!("{path}/export")).ok().assert_shows(&[
        "Hello",
        "Why?",
        "End of the export",
    ]);
    assert!(file.header("content-disposition").starts_with("attachment"));
    assert_eq!(auditor.get(&format!("{path}/export?format=json")).ok()["counts"]["entries"], 2);
    let exports = t.list("/v1/audit?action=user.export");
    assert!(exports.len() == 2 && exports[0]["actor"].as_str().unwrap().starts_with("member:"));

    t.post("/v1/erasures", json!({"kind": "user", "id": "ann/1"})).ok();
    auditor.get(&path).assert_status(404);
    assert_eq!(texts(&auditor.get(&t.page("/people")), "<bdi>"), ["bo"]);
}

#[test]
fn the_pages_are_sound_in_a_browser_when_empty_and_with_long_ids() {
    let (empty, t) = (tenant(), tenant());
    let long = "W".repeat(512);
    import(&t, [(long.clone(), long.clone(), 0)]);
    let message = json!({"userId": long, "createdAt": 1, "text": long.repeat(3)});
    let comments = format!("/docs/{long}/comments");
    t.put(&format!("/v1{comments}/{long}"), json!({"createdAt": 1, "messages": vec![message; 7]}))
        .ok();
    t.put(&format!("/v1{comments}/odd"), json!({"createdAt": 2, "pin": {"x": long}})).ok();
    t.member("admin").join(&empty, "admin").survey(&[
        ("overview-empty", empty.page("")),
        ("documents-empty", empty.page("/docs")),
        ("people-empty", empty.page("/people")),
        ("comments-empty", empty.page("/comments")),
        ("overview-long", t.page("")),
        ("documents-long", t.page("/docs")),
        ("people-long", t.page("/people")),
        ("person-long", t.page(&format!("/people/{long}"))),
        ("comments-long", t.page("/comments")),
        ("thread-long", t.page(&format!("{comments}/{long}?edit=0"))),
    ]);
}
