//! What the scrubber fetches.

use annals_tests::*;

use super::essay;

#[test]
fn a_window_starts_exactly_where_it_is_asked_to() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    let window = auditor.get(&format!("{page}/window?from=3")).ok();
    let last = json!([1_714_572_060_000_u64, [{"at": 11, "insert": "!"}]]);
    assert_eq!(
        *window.json(),
        json!({"from": 3, "state": "Hello there", "turns": [["bo", [last]]]})
    );
    auditor
        .get(&format!("{page}/window?uid=00000000-0000-4000-8000-000000000000"))
        .assert_status(404);
}

#[test]
fn the_live_stream_ends_with_the_session() {
    let t = tenant();
    let (page, auditor) = (essay(&t), t.member("auditor"));
    let mut events = auditor.get(&format!("{page}/events")).events();
    t.append("essay", [insert(5, 0, "a")]).ok();
    assert_eq!(events.seqs(1), [5]);
    auditor.submit("/sign-out", &[]).assert_status(303);
    t.append("essay", [insert(6, 0, "b")]).ok();
    assert_eq!(events.next(), None);
}
