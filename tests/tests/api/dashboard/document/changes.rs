//! Comparing, sittings and restoring.

use annals_tests::*;

use super::{essay, import, paper};

#[test]
fn a_comparison_says_who_added_and_who_removed() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    // The last sitting, and then the same with its ends swapped.
    for query in ["", "from=2&to=4", "from=99&to=2"] {
        auditor.get(&format!("{page}/compare?{query}")).ok().assert_shows(&[
            "Removed by bo",
            ">world</del>",
            ">there!</ins>",
            "added 6 characters, removed 5",
        ]);
    }
    auditor.get(&format!("{page}/compare?from=4")).ok().assert_shows(&["No text was added"]);
}

#[test]
fn sittings_end_at_a_pause_and_are_paged() {
    let t = tenant();
    // Pairs of edits 30 minutes apart, with 31 between one pair and the next.
    let edit = |n: u32| {
        (["ann", "bo"][n as usize % 2], n / 2 * 61 + n % 2 * 30, json!({"at": 0, "insert": "é\n"}))
    };
    import(&t, "log", "text", json!(""), &Vec::from_iter((0..104).map(edit)));
    let (page, auditor) = (t.page("/docs/log"), t.member("auditor"));
    let first = auditor.get(&format!("{page}/sittings")).ok();
    assert_eq!(first.text.matches("See changes").count(), 50);
    first.assert_shows(&["Versions 103 to 104", "from=102&amp;to=104", "sittings?cursor=4\""]);
    let last = auditor.get(&format!("{page}/sittings?cursor=4")).ok().assert_hides(&["Next page"]);
    assert_eq!(last.text.matches("See changes").count(), 2);
    last.assert_shows(&["1 May 2024, 12:00 to 12:30 UTC", r#"class="number">4<"#]);
    auditor.get(&format!("{page}/compare")).ok().assert_shows(&["98 unchanged lines"]);
}

#[test]
fn restoring_appends_the_old_content_once() {
    let t = tenant();
    let (page, admin) = (essay(&t), t.member("admin"));
    let (restore, seen) = (format!("{page}/restore"), ("ifHead", "4"));
    admin.get(&format!("{page}?seq=2")).ok().assert_shows(&[r#"name="ifHead" value="4""#]);
    let earlier = "00000000-0000-4000-8000-000000000000";
    admin.submit(&restore, &[("seq", "2"), ("uid", earlier), seen]).assert_status(404);
    admin
        .submit(&restore, &[("seq", "9"), seen])
        .assert_status(404)
        .assert_shows(&["no version 9"]);
    admin.submit(&restore, &[("seq", "2")]).assert_status(400);
    for _ in 0..2 {
        let restored = admin.act(&restore, &[("seq", "2"), ("user", " cy "), seen]);
        let restored = restored.assert_shows(&["Version 2 is restored, as version 5."]);
        assert_eq!(paper(&restored), "Hello world");
    }
    let stale = admin.submit(&restore, &[("seq", "1"), seen]).assert_status(409);
    stale.assert_shows(&["has been edited since version 4", r#"name="ifHead" value="5""#]);
    assert_eq!((t.head("essay"), &t.entries("essay")[4]["userId"]), (5, &json!("cy")));
    assert_eq!(t.list("/v1/audit?action=document.restore").len(), 1);
}
