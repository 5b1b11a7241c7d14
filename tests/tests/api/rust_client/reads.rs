//! What the contract suite's small, well-formed documents do not reach.

use annals_client::HttpStorage;
use annals_model::{Budget, Entry, PageRequest, Thread};
use annals_store::{
    CollabStorage, Error,
    storage::{IfMatch, Range},
};
use annals_tests::{Node, block_on, each_storage, json};

use super::{answer, client, id, problem, raw, storage};
use crate::commands::mock::Mock;

#[test]
fn a_budget_larger_than_a_reply_is_filled_from_the_next() {
    let t = Node::memory().tenant();
    t.create("a", "opaque", json!(0));
    t.fill("a", 1..=10_010);
    let (s, a) = (storage(&t), id("a"));
    let reach = |entries: &[Entry]| {
        assert!(entries.iter().zip(1..).all(|(entry, seq)| entry.seq.get() == seq));
        entries.len()
    };
    for (count, expected) in
        [(10_000, (10_000, true)), (10_004, (10_004, true)), (usize::MAX, (10_010, false))]
    {
        let slice = block_on(s.load(&a, Budget::entries(count))).unwrap().unwrap();
        assert_eq!((reach(&slice.entries), slice.more), expected);
    }
    let range = Range::new(0.into(), 10_005.into());
    let run = block_on(s.entries(&a, range, Budget::UNLIMITED)).unwrap().unwrap();
    assert_eq!((reach(&run.entries), run.more), (10_005, false));
}

/// One of the two entries of the document `uid`.
fn page(uid: u8, seq: u8) -> String {
    answer(json!({
        "uid": format!("{uid:032}"), "format": "opaque", "snapshotSeq": 0, "snapshot": uid,
        "entries": [{"seq": seq, "clientId": "c", "createdAt": 0, "patches": [uid]}],
        "headSeq": 2, "earliestSeq": 0, "createdAt": 0, "updatedAt": 0, "more": seq == 1,
    }))
}

#[test]
fn a_read_starts_again_if_its_document_changes_between_pages() {
    let load = |server: Mock| {
        block_on(HttpStorage::new(client(&server.url, "key")).load(&id("a"), Budget::UNLIMITED))
    };
    for change in [page(2, 2), problem(410, "history_pruned"), problem(404, "doc_not_found")] {
        let once = Mock::in_turn([page(1, 1), change.clone(), page(2, 1), page(2, 2)]);
        let slice = load(once).unwrap().unwrap();
        let patches = Vec::from_iter(slice.entries.iter().map(|entry| entry.patches.as_str()));
        assert_eq!((slice.snapshot.state, patches), (raw("2"), vec!["[2]", "[2]"]));
        let always = load(Mock::in_turn([page(1, 1), change]));
        assert!(matches!(always, Err(Error::Unavailable(_))), "{always:?}");
    }
}

#[test]
fn threads_that_do_not_name_their_ids_keep_them() {
    for t in each_storage() {
        t.create("a", "opaque", json!(0));
        let (s, a) = (storage(&t), id("a"));
        let threads = ["x", "y"].map(|it| Thread::new(id(it), raw(r#"{"createdAt":1}"#)).unwrap());
        block_on(async {
            for thread in &threads {
                s.save_comment(&a, thread, &IfMatch::Always).await.unwrap();
            }
            let page = s.list_comments(&a, PageRequest::first(usize::MAX)).await.unwrap();
            assert_eq!(page.items, threads);
            let over_nothing = s.save_comment(&a, &threads[0], &IfMatch::OneOf(vec![])).await;
            assert!(matches!(over_nothing, Err(Error::VersionMismatch)), "{over_nothing:?}");
        });
        assert_eq!(t.get("/v1/docs/a/comments").ok().json().get("ids"), None);
    }
}
