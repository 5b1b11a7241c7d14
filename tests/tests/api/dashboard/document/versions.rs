//! Named versions.

use annals_tests::*;

use super::{essay, notes, paper};

#[test]
fn a_named_version_outlives_its_history_until_it_is_deleted() {
    let t = tenant();
    let (list, admin) = (format!("{}/versions", notes(&t)), t.member("admin"));
    let own = format!("{list}/a%2Fb");
    admin.act(&list, &[("name", " a/b "), ("seq", "3")]).assert_shows(&[&own]);
    let taken = admin.submit(&list, &[("name", "a/b"), ("seq", "6")]).assert_status(409);
    taken.assert_shows(&["Version 3 has that name", r#"value="a/b""#]);
    admin
        .submit(&list, &[("name", "late"), ("seq", "10")])
        .assert_status(404)
        .assert_shows(&[r#"value="late""#]);

    t.post("/v1/docs/notes/prune", json!({"keepSnapshots": 1})).ok();
    admin
        .get(&own)
        .ok()
        .assert_shows(&[">Draft<", "Its history is not kept"])
        .assert_hides(&["/restore"]);
    let hold = t.hold("document", "notes");
    admin.get(&t.page("/docs/notes")).ok().assert_shows(&["legal hold"]);
    admin.submit(&format!("{own}/delete"), &[]).assert_status(409).assert_shows(&["legal hold"]);
    t.delete(&format!("/v1/holds/{hold}")).ok();
    admin.act(&format!("{own}/delete"), &[]).assert_shows(&["No named versions"]);
}

#[test]
fn a_named_version_is_restored_after_its_history_was_pruned() {
    let t = tenant();
    let (list, admin) = (format!("{}/versions", essay(&t)), t.member("admin"));
    let (own, restore) = (format!("{list}/Signed"), format!("{list}/Signed/restore"));
    t.put("/v1/docs/essay/versions/Signed", json!({"seq": 2})).ok();
    t.put("/v1/docs/essay/snapshots/4", json!({"snapshot": "Hello there!"})).ok();
    t.post("/v1/docs/essay/prune", json!({"keepSnapshots": 1})).ok();
    for page in [&list, &own] {
        let offer = ["Its history is not kept", &restore, r#"name="ifHead" value="4""#];
        admin.get(page).ok().assert_shows(&offer);
        t.member("auditor").get(page).ok().assert_hides(&[&restore]);
    }
    admin
        .submit(&restore, &[("ifHead", "3")])
        .assert_status(409)
        .assert_shows(&["has changed since"]);
    let restored = admin.act(&restore, &[("ifHead", "4")]);
    let restored = restored.assert_shows(&["The named version is restored, as version 5."]);
    assert_eq!(paper(&restored), "Hello world");
}
