//! What an erasure cannot reach, and the threads that an editor keeps inside a document.

use annals_tests::*;

use super::{GONE, dry_run, erase};

/// With the document `notes`, in which BlockNote keeps three threads. Two name the user.
fn with_blocknote() -> Tenant {
    let t = tenant();
    t.create("notes", "yjs", json!(""));
    let update = editor_script("threads/blocknote-write.ts", &Value::Null);
    t.append("notes", [entry(1, json!([update]))]).ok();
    t
}

#[test]
fn the_dry_run_the_receipt_and_their_pages_say_what_remains() {
    let t = with_blocknote();
    erase(&t, GONE).assert_status(404).assert_detail("still in 2 of the comment threads");
    t.create("plain", "text", json!(""));
    let threads = [
        json!({"createdAt": 1, "userId": GONE, "text": "Mine"}),
        json!({"createdAt": 2, "userId": "ann", "text": "Ask gone-user."}),
        json!({"createdAt": 3, "userId": "ann", "text": "Odd", "pinnedFor": GONE}),
        json!({"createdAt": 4, "userId": "ann", "text": "Ask gone-user2."}),
    ];
    for (id, thread) in threads.into_iter().enumerate() {
        t.put(&format!("/v1/docs/plain/comments/{id}"), thread).ok();
    }
    let check = |reply: &Reply, ids: [Value; 2]| {
        let count = |it: &Value, name: &str| it[name].as_u64().unwrap_or(0);
        let place = |it: &Value| {
            (it["docId"].clone(), count(it, "threads"), count(it, "threadsInDocument"))
        };
        let [notes, plain] = ids;
        assert_eq!(
            Vec::from_iter(reply.array("remains").iter().map(place)),
            [(notes, 0, 2), (plain, 2, 0)]
        );
        assert_eq!([&reply["counts"]["remaining"], &reply["counts"]["messages"]], [4, 1]);
    };
    let admin = t.member("admin");
    let check_page = |path: &str| {
        admin.get(&t.page(path)).ok().assert_shows(&[
            "Their id is still in 4 comment threads",
            "2 threads inside the document",
            "2 threads in their text or an unknown field",
            "/docs/notes/comments?show=all",
            "/docs/plain/comments?show=all",
        ]);
    };
    check(&dry_run(&t, GONE).ok(), [json!("notes"), json!("plain")]);
    check_page("/erasures/new?kind=user&id=gone-user");
    let receipt = erase(&t, GONE).ok();
    check(&receipt, [Value::Null, Value::Null]);
    check_page(&format!("/erasures/{}", receipt.str("receiptId")));
}

#[test]
fn the_threads_inside_a_document_are_shown_and_offer_no_change() {
    let t = with_blocknote();
    let admin = t.member("admin");
    let page = |query: &str| {
        let page = admin.get(&t.page(&format!("/docs/notes/comments{query}"))).ok();
        page.assert_shows(&["only it can change them"]).assert_hides(&[
            "etag",
            ">Edit<",
            "Send reply",
            "/docs/notes/comments/",
            "Withdrawn",
        ])
    };
    let open = ["Why &lt;here&gt;?", "This message was deleted.", "By Ann alone"];
    page("").assert_shows(&open).assert_hides(&["Settled", "No open comments"]);
    page("?show=resolved").assert_shows(&["Settled"]).assert_hides(&open);
    page("?show=all").assert_shows(&open).assert_shows(&["Settled"]);
}
