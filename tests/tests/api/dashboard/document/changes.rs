//! Comparing, sittings and restoring.

use annals_tests::*;

use super::{essay, import, paper};

#[test]
fn a_comparison_says_who_added_and_who_removed() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    // The last sitting, and then the same with its ends swapped.
    for query in ["", "from=2&to=4", "from=4&to=2"] {
        auditor.get(&format!("{page}/compare?{query}")).ok().assert_shows(&[
            "Removed by bo",
            ">world</del>",
            ">there!</ins>",
            "added 6 characters, removed 5",
        ]);
    }
    auditor.get(&format!("{page}/compare?from=4")).ok().assert_shows(&["Nothing changed"]);
}

#[test]
fn a_comparison_takes_and_shows_dates_and_names() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    t.put("/v1/docs/essay/versions/First%20%3Cdraft%3E", json!({"seq": 2})).ok();
    let compare = |query: &str| auditor.get(&format!("{page}/compare?{query}"));
    for (query, ends) in [
        ("from=First+%3Cdraft%3E", [2, 4]),
        ("from=2024-05-01+12:05&to=2024-05-01T14:00", [1, 3]),
        ("from=2024-05-01&to=2024-05-01", [0, 4]),
        ("from=2024-05-02&to=", [4, 4]),
        ("from=&to=First+%3Cdraft%3E", [0, 2]),
    ] {
        let [from, to] = ends.map(|seq| format!(r#"<dd><a href="{page}?seq={seq}">"#));
        compare(query).ok().assert_shows(&[&format!("From</dt>{from}"), &format!("To</dt>{to}")]);
    }
    let named = "<bdi>First &lt;draft&gt;</bdi>";
    compare("from=2").ok().assert_shows(&[named, "1 May 2024, 12:05 UTC", "1 May 2024, 14:01 UTC"]);
    for (query, status, why) in [
        ("from=99", 404, "There is no version 99; the latest is 4"),
        ("from=1&to=99", 404, "There is no version 99"),
        ("to=2020-01-01", 404, "did not exist then"),
        ("from=Second", 400, r#"value="Second""#),
    ] {
        compare(query)
            .assert_status(status)
            .assert_shows(&[why])
            .assert_hides(&["Nothing changed"]);
    }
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
    stale.assert_shows(&["has changed since this page was opened", r#"name="ifHead" value="5""#]);
    assert_eq!((t.head("essay"), &t.entries("essay")[4]["userId"]), (5, &json!("cy")));
    assert_eq!(t.list("/v1/audit?action=document.restore").len(), 1);
}
