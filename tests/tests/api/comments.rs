//! Comment threads.

use annals_tests::*;

const THREAD: &str = "/v1/docs/a/comments/c";

fn thread(text: &str) -> Value {
    json!({"id": "c", "createdAt": 1, "text": text})
}

#[test]
fn threads_are_listed_by_time_in_any_spelling_then_by_id() {
    for t in each_storage() {
        t.create("a", "text", json!(""));
        let ordered = [
            json!({"id": "z", "createdAt": -5}),
            json!({"id": "y", "createdAt": 999}),
            json!({"id": "B", "createdAt": "1970-01-01T02:00:01+02:00"}),
            json!({"id": "a", "createdAt": 1000}),
            json!({"id": "a/b", "createdAt": "1970-01-01T00:00:01Z"}),
            json!({"id": "0", "createdAt": 1_700_000_000_000_u64}),
        ];
        for thread in ordered.iter().rev() {
            let id = encode(thread["id"].as_str().unwrap());
            t.put(&format!("/v1/docs/a/comments/{id}"), thread).assert_status(204);
        }
        assert_eq!(t.list("/v1/docs/a/comments"), ordered);
        assert_eq!(t.list("/v1/docs/a/comments?limit=1"), ordered);
    }
}

#[test]
fn saving_replaces_and_deleting_removes() {
    for t in each_storage() {
        t.create("a", "text", json!(""));
        t.put(THREAD, thread("first")).ok();
        let edited = json!({"createdAt": 2, "resolved": true});
        let saved = t.put(THREAD, &edited).assert_status(204);
        let read = t.get(THREAD).ok();
        assert_eq!((read.json(), read.header("etag")), (&edited, saved.header("etag")));
        assert_eq!(t.list("/v1/docs/a/comments"), [edited]);

        t.delete(THREAD).assert_status(204);
        t.delete(THREAD).assert_status(204);
        t.get(THREAD).assert_problem(404, "not_found");
        assert!(t.list("/v1/docs/a/comments").is_empty());
    }
}

#[test]
fn if_match_keeps_a_reply_from_being_overwritten() {
    for t in each_storage() {
        t.create("a", "text", json!(""));
        let save =
            |etag: &str, text: &str| t.with_header("if-match", etag).put(THREAD, thread(text));
        save("*", "none yet").assert_problem(412, "version_mismatch");
        let first = t.put(THREAD, thread("first")).ok();
        let etag = first.header("etag");
        assert!(etag.starts_with('"') && etag.ends_with('"'), "{etag}");

        let replies = race(6, |n| save(etag, &n.to_string()));
        let winner = replies.iter().position(|reply| reply.status == 204).unwrap();
        for (_, loser) in replies.into_iter().enumerate().filter(|(n, _)| *n != winner) {
            loser.assert_problem(412, "version_mismatch");
        }
        save("\"made up\"", "lost").assert_problem(412, "version_mismatch");
        let current = t.get(THREAD).assert_has(thread(&winner.to_string()));

        save(&format!("{etag}, {}", current.header("etag")), "one of").assert_status(204);
        save("*", "any").assert_status(204);
    }
}

#[test]
fn a_thread_needs_a_time_and_no_other_id() {
    for t in each_storage() {
        t.create("a", "text", json!(""));
        for (bad, cause) in [
            (json!([]), "object"),
            (json!({"text": "x"}), "createdAt"),
            (json!({"createdAt": "yesterday"}), "createdAt"),
            (json!({"createdAt": 1, "id": "d"}), "id"),
        ] {
            t.put(THREAD, bad).assert_problem(400, "invalid_request").assert_detail(cause);
        }
        assert!(t.list("/v1/docs/a/comments").is_empty());
    }
}

#[test]
fn each_name_for_messages_authors_and_text_is_understood() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    let authors =
        [("userId", json!("ann")), ("authorId", json!("ann")), ("author", json!({"id": "ann"}))];
    let mut written = Vec::new();
    for list in ["comments", "messages", "replies", ""] {
        for (author, who) in &authors {
            for text in ["text", "body", "content"] {
                let id = format!("{list}-{author}-{text}");
                let message = json!({"createdAt": written.len(), *author: who, text: id});
                let thread = match list {
                    "" => message,
                    _ => json!({"createdAt": written.len(), list: [message]}),
                };
                t.put(&format!("/v1/docs/a/comments/{id}"), thread).ok();
                written.push(id);
            }
        }
    }
    let export = t.get("/v1/users/ann/export").ok();
    let messages = export["documents"][0]["messages"].as_array().unwrap();
    let mut texts =
        Vec::from_iter(messages.iter().map(|message| message["text"].as_str().unwrap()));
    texts.sort();
    written.sort();
    assert_eq!(texts, written);
}

#[test]
fn the_dashboard_knows_both_marks_of_a_resolved_thread_and_shows_other_shapes_as_json() {
    let t = tenant();
    t.create("a", "opaque", json!(0));
    let admin = t.member("admin");
    for (thread, shown, hidden) in [
        (json!({"createdAt": 1, "text": "Hi", "resolved": true}), "/reopen", "/resolve"),
        (json!({"createdAt": 1, "text": "Hi", "resolvedAt": 2}), "/reopen", "/resolve"),
        (json!({"createdAt": 1, "text": "Hi", "resolvedAt": null}), "/resolve", "/reopen"),
        (json!({"createdAt": 1, "stickers": ["thumbs-up"]}), "thumbs-up", "/reopen"),
    ] {
        t.put(THREAD, thread).ok();
        admin
            .get(&t.page("/docs/a/comments/c"))
            .ok()
            .assert_shows(&[shown])
            .assert_hides(&[hidden]);
    }
}
