//! Blame, diff and authors.

use super::*;

fn change(op: &str, text: &str, user: Option<&str>) -> Value {
    json!({"op": op, "text": text, "userId": user})
}

#[test]
fn blame_names_the_author_of_each_run_that_is_kept() {
    everywhere(|t| {
        conversation(t);
        t.get("/v1/docs/a/blame").assert_has(json!({"seq": 5, "spans": [
            span("> ", None, 0, 0),
            span("H", Some("bo"), 1, 1),
            span("i", Some("cy"), 5, 5),
            span(" 😀orld", Some("ann"), 2, 3),
            span("!", None, 4, 4),
        ]}));
        t.get("/v1/docs/a/blame?seq=1").assert_has(
            json!({"seq": 1, "spans": [span("> ", None, 0, 0), span("Hello", Some("bo"), 1, 1)]}),
        );
        t.get("/v1/docs/a/blame?seq=6").assert_problem(404, "not_found");

        prune_to(t, 2);
        t.get("/v1/docs/a/blame?seq=3").assert_has(json!({"spans": [
            span("> Hello ", None, 2, 2),
            span("😀", Some("ann"), 3, 3),
            span("orld", None, 2, 2),
        ]}));
        t.get("/v1/docs/a/blame?seq=1")
            .assert_problem(410, "history_pruned")
            .assert_has(json!({"earliestSeq": 2}));
    });
}

#[test]
fn a_diff_names_who_inserted_and_who_deleted() {
    everywhere(|t| {
        conversation(t);
        let since_3 = json!({"from": 3, "to": 5, "properties": [], "changes": [
            change("keep", "> H", None),
            change("delete", "ello", Some("cy")),
            change("insert", "i", Some("cy")),
            change("keep", " 😀orld", None),
            change("insert", "!", None),
        ]});
        for query in ["from=3", "from=3&to=5", "from=3&to=99"] {
            assert_eq!(t.get(&format!("/v1/docs/a/diff?{query}")).ok().json(), &since_3);
        }
        t.get("/v1/docs/a/diff?to=1").assert_has(
            json!({"changes": [change("keep", "> ", None), change("insert", "Hello", Some("bo"))]}),
        );
        t.get("/v1/docs/a/diff?from=1&to=1")
            .assert_has(json!({"changes": [change("keep", "> Hello", None)]}));
        t.get("/v1/docs/a/diff?from=2&to=1").assert_problem(400, "invalid_request");

        prune_to(t, 3);
        assert_eq!(t.get("/v1/docs/a/diff").ok().json(), &since_3);
        t.get("/v1/docs/a/diff?from=2").assert_problem(410, "history_pruned");
    });
}

#[test]
fn authors_are_listed_by_their_first_entries() {
    everywhere(|t| {
        conversation(t);
        let author = |user: Option<&str>, count: u64, first: usize, last: usize| {
            let log = t.entries("a");
            json!({
                "userId": user, "entries": count, "firstSeq": first, "lastSeq": last,
                "firstAt": log[first - 1]["createdAt"], "lastAt": log[last - 1]["createdAt"],
            })
        };
        let mut expected = [
            author(Some("bo"), 1, 1, 1),
            author(Some("ann"), 2, 2, 3),
            author(None, 1, 4, 4),
            author(Some("cy"), 1, 5, 5),
        ];
        assert_eq!(t.list("/v1/docs/a/authors"), expected);

        t.append("a", [edit(6, Some("bo"), json!({"at": 0, "delete": 1}))]).ok();
        expected[0] = author(Some("bo"), 2, 1, 6);
        assert_eq!(t.list("/v1/docs/a/authors?limit=1"), expected);
    });
}

#[test]
fn authors_are_counted_once_beside_appends_and_each_other() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    t.fill("a", 1..=20_500);
    race(4, |racer| {
        for round in 1..=10 {
            if racer == 0 {
                t.fill("a", 20_500 + round..=20_500 + round);
                continue;
            }
            let ann = &t.list("/v1/docs/a/authors")[0];
            assert!(ann["entries"] == ann["lastSeq"] && ann["entries"].as_u64() >= Some(20_500));
        }
    });
    assert_eq!(t.list("/v1/docs/a/authors")[0]["entries"], 20_510);
}

#[test]
fn an_unreadable_opaque_document_has_only_authors_and_an_unknown_one_nothing() {
    everywhere(|t| {
        t.create("a", "opaque", json!(0));
        t.fill("a", 1..=3);
        assert_eq!(t.list("/v1/docs/a/authors")[0]["entries"], 3);
        for (doc, status, code) in [("a", 422, "not_replayable"), ("b", 404, "doc_not_found")] {
            t.get(&format!("/v1/docs/{doc}/blame")).assert_problem(status, code);
            t.get(&format!("/v1/docs/{doc}/diff")).assert_problem(status, code);
            t.post(&format!("/v1/docs/{doc}/restore"), json!({"seq": 0}))
                .assert_problem(status, code);
        }
        t.get("/v1/docs/b/authors").assert_problem(404, "doc_not_found");
    });
}
