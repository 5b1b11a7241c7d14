//! An edit that is saved again after a conflict reaches the message that it was meant for.

use annals_tests::*;

const API: &str = "/v1/docs/a/comments/t";

/// An admin edits the second of `before`, while the editor saves `meanwhile`. They then save again,
/// if the page lets them. `edited` is the index of the only message that may change.
#[track_caller]
fn check(before: &[&Value], meanwhile: &[&Value], edited: Option<usize>) {
    let t = tenant();
    t.create("a", "text", json!(""));
    t.put(API, json!({"createdAt": 1, "comments": before})).ok();
    let (admin, page) = (t.member("admin"), t.page("/docs/a/comments/t"));
    let typed = [("text", "Reworded")];
    let form = admin.form(&format!("{page}?edit=1"), "/edit").with(&typed);
    t.put(API, json!({"createdAt": 1, "comments": meanwhile})).ok();

    let refused = admin.send_form(&form).assert_status(412).assert_shows(&["Reworded</textarea>"]);
    let again = Form::all(&page, &refused.text).into_iter().find(|it| it.path().ends_with("/edit"));
    assert_eq!(again.is_some(), edited.is_some());
    if let Some(again) = again {
        admin.send_form(&again.with(&typed)).assert_status(303);
    }
    let (stored, mut expected) = (t.get(API).ok()["comments"].clone(), json!(meanwhile));
    if let Some(index) = edited {
        expected[index]["text"] = json!("Reworded");
        expected[index]["editedAt"] = stored[index]["editedAt"].clone();
    }
    assert_eq!(stored, expected);
}

#[test]
fn a_message_is_found_by_its_id() {
    let said = |id: u32, user: &str, text: &str| json!({"id": id, "userId": user, "text": text});
    let [ann, bo, cy] = &[said(1, "ann", "A"), said(2, "bo", "B"), said(3, "cy", "C")];
    check(&[ann, bo, cy], &[bo, cy], Some(0));
    check(&[ann, bo], &[ann, cy, &said(2, "bo", "B, changed")], Some(2));
    check(&[ann, bo, cy], &[ann, cy], None);
    // The editor numbers its messages afresh.
    check(&[ann, bo, cy], &[ann, &said(2, "cy", "C")], None);
    check(&[ann, bo], &[ann, &json!({"id": 2, "userId": "bo", "text": "B", "deletedAt": 5})], None);
}

#[test]
fn a_message_without_an_id_is_found_by_its_content() {
    let [ann, bo, cy] = &["ann", "bo", "cy"].map(|user| json!({"userId": user, "text": "Agreed"}));
    check(&[ann, bo, cy], &[bo, cy], Some(0));
    check(&[ann, bo, cy], &[ann, cy], None);
}
