//! Finding a person in a thread, and nobody else.

use annals_tests::*;

use super::{GONE, erase, exported};

#[test]
fn a_person_is_found_in_four_shapes_and_the_others_stay() {
    let Some(path) = shared_file("cases/threads.jsonl") else { return };
    let t = tenant();
    t.annals(&["import"]).arg(path).run().ok();
    let people = || Vec::from_iter(t.list("/v1/users").iter().map(|it| it["userId"].clone()));
    let stored = |id: &str| t.get(&format!("/v1/docs/comment-shapes/comments/{id}")).ok();
    let ids = ["tiptap", "tiptap-flat", "liveblocks", "blocknote"];
    assert_eq!(people(), ["ann", "bo", GONE]);
    assert_eq!(exported(&t, GONE), ["It reads better.", "Is this figure final?", "Shorten this."]);
    let mut expected = ids.map(|id| stored(id).json().clone());

    let receipt = erase(&t, GONE).ok();
    assert_eq!([&receipt["counts"]["comments"], &receipt["counts"]["messages"]], [4, 3]);
    let [tiptap, flat, liveblocks, blocknote] = &mut expected;
    tiptap["data"] = json!({});
    tiptap["comments"][0]["data"] = json!({});
    flat["comments"][0]["data"] = json!({"userId": "annals:erased"});
    liveblocks["comments"][0]["reactions"][0]["users"] = json!([{"id": "bo"}]);
    blocknote["comments"][0]["reactions"][0]["userIds"] = json!(["bo"]);
    blocknote["comments"][1]["userId"] = json!("annals:erased");
    assert_eq!(ids.map(|id| stored(id).json().clone()), expected);
    assert_eq!(people(), ["ann", "bo"]);
    let page = t.member("auditor").get(&t.page("/comments")).ok();
    page.assert_shows(&["Shorten this.", ">Ann<"]).assert_hides(&[GONE, "Gone User"]);
}

#[test]
fn user_1_is_not_message_1() {
    let t = tenant();
    t.create("a", "text", json!(""));
    let thread = |comments: Value| json!({"id": "1", "createdAt": 1, "comments": comments});
    let by_two = json!({"id": "1", "threadId": "1", "userId": "2", "text": "First"});
    t.put("/v1/docs/a/comments/1", thread(json!([by_two]))).ok();
    t.get("/v1/users/1").assert_status(404);
    erase(&t, "1").assert_status(404).assert_detail("no entry or thread names");

    let by_one = json!({"id": "2", "threadId": "1", "userId": "1", "text": "Second"});
    t.put("/v1/docs/a/comments/1", thread(json!([by_two, by_one]))).ok();
    assert_eq!(exported(&t, "1"), ["Second"]);
    assert_eq!(erase(&t, "1").ok()["remains"], Value::Null);
    let anonymous = json!({"id": "2", "threadId": "1", "text": "Second"});
    assert_eq!(*t.get("/v1/docs/a/comments/1").json(), thread(json!([by_two, anonymous])));
}

#[test]
fn a_thread_that_its_editor_deleted_shows_as_deleted_and_takes_no_change() {
    let t = tenant();
    t.create("a", "text", json!(""));
    let comments = json!([{"userId": "ann", "text": "Old news"}]);
    let thread = json!({"createdAt": 1, "deletedAt": 2, "comments": comments});
    t.put("/v1/docs/a/comments/t", thread.clone()).ok();
    let (admin, page) = (t.member("admin"), t.page("/docs/a/comments/t"));
    admin.get(&t.page("/comments")).ok().assert_shows(&["No open comments"]);
    admin.get(&page).ok().assert_shows(&[">Deleted<"]).assert_hides(&[
        "Send reply",
        ">Edit<",
        ">Resolve<",
    ]);

    let mut reply = admin.form(&page, "/delete").with(&[("text", "Late")]);
    reply.action = format!("{page}/reply");
    admin
        .send_form(&reply)
        .assert_status(400)
        .assert_shows(&["deleted in its editor", "Late</textarea>"]);
    assert_eq!(*t.get("/v1/docs/a/comments/t").json(), thread);
}
