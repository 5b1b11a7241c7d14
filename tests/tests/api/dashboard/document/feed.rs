//! What the scrubber fetches.

use annals_tests::*;

use super::essay;
use crate::dashboard::access::member_id;

#[test]
fn a_window_starts_exactly_where_it_is_asked_to() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    let window = auditor.get(&format!("{page}/window?from=3")).ok();
    let last = json!([1_714_572_060_000_u64, [{"at": 11, "insert": "!"}]]);
    assert_eq!(
        *window.json(),
        json!({"from": 3, "state": "Hello there", "turns": [["bo", null, [last]]]})
    );
    auditor
        .get(&format!("{page}/window?uid=00000000-0000-4000-8000-000000000000"))
        .assert_status(404);
}

#[test]
fn the_live_stream_ends_with_the_session_or_the_membership() {
    let t = tenant();
    let (page, admin) = (essay(&t), t.member("admin"));
    let [leaving, removed] = [t.member("auditor"), t.member("auditor")];
    let mut streams =
        [&leaving, &removed, &admin].map(|it| it.get(&format!("{page}/events")).events());
    streams.iter_mut().for_each(|events| assert_eq!(events.next().unwrap().name, "start"));
    t.append("essay", [insert(5, 0, "a")]).ok();
    assert_eq!(streams.each_mut().map(|events| events.seqs(1)), [[5], [5], [5]]);
    leaving.submit("/sign-out", &[]).assert_status(303);
    admin.act(&t.page(&format!("/members/{}/remove", member_id(&removed))), &[]);
    t.append("essay", [insert(6, 0, "b")]).ok();
    assert_eq!(
        streams.map(|events| events.filter_map(|event| event.id).next()),
        [None, None, Some(6)]
    );
}
