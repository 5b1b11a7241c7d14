//! Snapshots that the server takes and that clients save, and the pruning after each.

use annals_model::Limit;

use super::*;

#[tokio::test]
async fn each_multiple_gets_a_snapshot_however_many_one_append_spans() {
    // The second is too large for all of its snapshots to be held at once.
    for length in [0, 400_000] {
        let storage = Faulty::new();
        let (documents, page) = (node(&storage, policy(2, 0)), "x".repeat(length));
        create(&documents, "text", &page).await;
        append(&documents, typing(1..=15)).await.unwrap();
        append(&documents, typing(16..=17)).await.unwrap();
        assert_eq!(storage.snapshots(&id()).await, [0, 2, 4, 6, 8, 10, 12, 14, 16]);
        for at in (2..=16).step_by(2) {
            assert!(text(&documents, at).await.unwrap() == typed(at) + &page, "at {at}");
        }
    }
}

#[tokio::test]
async fn a_missed_snapshot_fails_no_append_and_is_made_up() {
    for restarts in [false, true] {
        let (mut documents, storage) = start("text", policy(3, 0)).await;
        storage.fail("save_snapshot");
        assert_eq!(append(&documents, typing(1..=3)).await.unwrap(), 3);
        assert_eq!(storage.snapshots(&id()).await, [0]);
        if restarts {
            documents = node(&storage, policy(3, 0));
        }
        for at in 4..=7 {
            append(&documents, typing(at..=at)).await.unwrap();
        }
        assert_eq!(storage.snapshots(&id()).await, [0, 4, 6]);
        assert_eq!(text(&documents, 4).await.unwrap(), "1234");
    }
}

#[tokio::test]
async fn very_large_entries_get_a_snapshot_of_their_own() {
    let (documents, storage) = start("text", Policy::default()).await;
    let bulk = format!(
        r#"[{{"at":0,"insert":"{0}"}},{{"at":0,"delete":{1}}}]"#,
        "x".repeat(6 << 20),
        6 << 20
    );
    append(&documents, (1..=4).map(|at| edit(at, &bulk)).collect()).await.unwrap();
    assert_eq!(storage.snapshots(&id()).await, [0, 3]);
}

#[tokio::test]
async fn a_document_that_would_outgrow_the_limit_stays_readable_and_erasable() {
    let documents = node(&Faulty::new(), Policy::default());
    // Each of these takes six bytes in a snapshot, which leaves room for two letters.
    let full = "\u{1}".repeat(Limit::StateBytes.max() as usize / 6);
    create(&documents, "text", &full).await;
    append(&documents, typing(1..=2)).await.unwrap();
    assert_fails!(append(&documents, typing(3..=3)).await, Error::TooLarge(Limit::StateBytes));
    let state = documents.state(&id(), None).await.unwrap();
    assert_eq!((state.seq, state.state.size() as u64), (seq(2), Limit::StateBytes.max()));
    documents.delete(&id()).await.unwrap();
    assert_fails!(documents.load(&id()).await, Error::DocNotFound);
}

#[tokio::test]
async fn retention_follows_each_snapshot_and_its_failure_fails_nothing() {
    let (documents, storage) = start("text", policy(2, 2)).await;
    append(&documents, typing(1..=7)).await.unwrap();
    assert_eq!(storage.snapshots(&id()).await, [4, 6]);
    storage.fail("prune");
    append(&documents, typing(8..=9)).await.unwrap();
    assert_eq!(storage.snapshots(&id()).await, [4, 6, 8]);
    let own = snapshot(9, r#""123456789""#);
    documents.save_snapshot(&id(), None, own, OnExisting::Refuse).await.unwrap();
    assert_eq!(storage.snapshots(&id()).await, [8, 9]);
    assert_eq!(log(&documents).await, typing(9..=9));
}

#[tokio::test]
async fn a_saved_text_snapshot_must_be_the_replayed_state() {
    let (documents, storage) = start("text", policy(2, 0)).await;
    append(&documents, typing(1..=5)).await.unwrap();
    documents.prune(&id(), 2).await.unwrap();
    let id = id();
    let save =
        |at, state, existing| documents.save_snapshot(&id, None, snapshot(at, state), existing);

    for existing in [OnExisting::Refuse, OnExisting::Replace] {
        for (at, wrong) in [(3, r#""12""#), (4, r#""123""#), (3, "123")] {
            assert_fails!(save(at, wrong, existing).await, Error::InvalidSnapshot(_));
        }
        let ahead = save(6, r#""123456""#, existing).await;
        assert_fails!(ahead, Error::SeqConflict { head } if head == seq(5));
        let below = save(1, r#""1""#, existing).await;
        assert_fails!(below, Error::HistoryPruned { earliest } if earliest == seq(2));
        for (at, right) in [(3, r#""123""#), (4, r#""1234""#), (4, r#""\u0031234""#)] {
            save(at, right, existing).await.unwrap();
        }
    }
    assert_eq!(storage.snapshots(&id).await, [2, 3, 4]);
    assert_eq!(documents.state(&id, Some(seq(4))).await.unwrap(), snapshot(4, r#""\u0031234""#));
}

#[tokio::test]
async fn an_opaque_snapshot_is_replaced_only_on_request() {
    let (documents, storage) = start("opaque", policy(1, 0)).await;
    append(&documents, typing(1..=2)).await.unwrap();
    let id = id();
    let save = |state, existing| documents.save_snapshot(&id, None, snapshot(2, state), existing);
    for _ in 0..2 {
        save("[1]", OnExisting::Refuse).await.unwrap();
    }
    assert_fails!(save("[2]", OnExisting::Refuse).await, Error::SnapshotExists);
    save("[2]", OnExisting::Replace).await.unwrap();
    assert_eq!(documents.load(&id).await.unwrap().snapshot, snapshot(2, "[2]"));
    assert_eq!(storage.snapshots(&id).await, [0, 2]);
}
