//! What one node accepts, recognizes as a retry, and refuses.

use annals_model::{ClientId, Entry, Limit, Seq, Snapshot, Timestamp};

use super::*;
use crate::{Append, CollabStorage, storage::NewDoc};

#[tokio::test]
async fn a_warm_append_is_one_storage_call() {
    for (format, cold) in
        [("opaque", &["info", "append"][..]), ("text", &["info", "history", "append"])]
    {
        let (documents, storage) = start(format, Policy::default()).await;
        storage.calls();
        append(&documents, typing(1..=1)).await.unwrap();
        assert_eq!(storage.calls(), cold);
        append(&documents, typing(2..=9)).await.unwrap();
        assert_eq!(storage.calls(), ["append"]);
    }
}

#[tokio::test]
async fn a_retry_is_stored_once_and_an_altered_one_conflicts() {
    for format in ["opaque", "text"] {
        let (documents, storage) = start(format, policy(2, 0)).await;
        storage.lose_reply("append");
        assert_fails!(append(&documents, typing(1..=3)).await, Error::Unavailable(_));
        for (seqs, head) in [(1..=3, 3), (2..=5, 5), (1..=2, 5), (5..=5, 5)] {
            assert_eq!(append(&documents, typing(seqs)).await.unwrap(), head);
        }
        let alterations: [fn(&mut Submission); 3] = [
            |entry| entry.patches = insert(5, 0, "x").patches,
            |entry| entry.client_id = "other".parse().unwrap(),
            |entry| entry.user_id = None,
        ];
        for alter in alterations {
            let mut entries = typing(4..=6);
            alter(&mut entries[1]);
            let appended = append(&documents, entries).await;
            assert_fails!(appended, Error::SeqConflict { head } if head == seq(5));
        }
        assert_eq!(log(&documents).await, typing(1..=5));
    }
}

#[tokio::test]
async fn a_retry_of_pruned_entries_conflicts() {
    let (documents, _) = start("text", policy(2, 1)).await;
    append(&documents, typing(1..=3)).await.unwrap();
    let appended = append(&documents, typing(2..=4)).await;
    assert_fails!(appended, Error::SeqConflict { head } if head == seq(3));
    assert_eq!(append(&documents, typing(3..=4)).await.unwrap(), 4);
}

#[tokio::test]
async fn entries_that_do_not_continue_the_log_store_nothing() {
    let (documents, _) = start("opaque", Policy::default()).await;
    append(&documents, typing(1..=1)).await.unwrap();
    for seqs in [&[0][..], &[0, 1, 2], &[3], &[2, 4], &[2, 2], &[3, 2]] {
        let entries = seqs.iter().map(|&seq| edit(seq, "[]")).collect();
        let appended = append(&documents, entries).await;
        assert_fails!(appended, Error::SeqConflict { head } if head == seq(1));
    }
    let anonymous = Submission { client_id: ClientId::erased(), ..edit(3, "[]") };
    for second in [edit(None, "[]"), anonymous] {
        let appended = append(&documents, vec![edit(2, "[]"), second]).await;
        assert_fails!(appended, Error::Invalid(why) if why.starts_with("entries[1]: "));
    }
    let too_many = append(&documents, vec![edit(None, "[]"); 10_001]).await;
    assert_fails!(too_many, Error::TooLarge(Limit::EntriesPerRequest));
    assert_eq!(append(&documents, vec![]).await.unwrap(), 1);
}

#[tokio::test]
async fn text_entries_are_never_numbered_by_the_server() {
    let (documents, _) = start("text", Policy::default()).await;
    let appended = append(&documents, vec![edit(None, "[]")]).await;
    assert_fails!(appended, Error::Invalid(why) if why.contains("needs a seq"));
}

#[tokio::test]
async fn a_refused_patch_stores_nothing_and_spoils_nothing() {
    let (documents, storage) = start("text", policy(2, 0)).await;
    append(&documents, typing(1..=1)).await.unwrap();
    let appended = append(&documents, vec![insert(2, 0, "junk"), insert(3, 99, "x")]).await;
    assert_fails!(appended, Error::InvalidPatch { seq: at, .. } if at == seq(3));
    assert_eq!(storage.snapshots(&id()).await, [0]);

    append(&documents, typing(2..=2)).await.unwrap();
    assert_eq!(documents.load(&id()).await.unwrap().snapshot, snapshot(2, r#""12""#));
}

#[tokio::test]
async fn seqs_run_to_their_limit_and_time_never_runs_backwards() {
    let storage = Faulty::new();
    let snapshot = Snapshot { seq: Seq::MAX.minus(2), state: json(r#""""#) };
    let created_at = world::now().plus_millis(3_600_000);
    let doc = NewDoc { id: id(), format: FormatName::OPAQUE, snapshot, created_at };
    storage.create_doc(doc).await.unwrap();
    let documents = node(&storage, Policy::default());

    let past = append(&documents, vec![edit(None, "[]"); 3]).await;
    assert_fails!(past, Error::TooLarge(Limit::Seq));
    assert_eq!(append(&documents, vec![edit(None, "[]"); 2]).await.unwrap(), Seq::MAX.get());
    let entries = documents.load(&id()).await.unwrap().entries;
    let times: Vec<Timestamp> = entries.iter().map(|entry: &Entry| entry.created_at).collect();
    assert_eq!(times, [created_at; 2]);
}

#[tokio::test]
async fn an_append_outlives_its_caller() {
    let (documents, storage) = start("text", policy(2, 0)).await;
    let mut held = storage.hold("append");
    tokio::select! {
        _ = append(&documents, typing(1..=2)) => panic!("acknowledged before it was stored"),
        () = held.arrival() => {}
    }
    drop(held);
    assert_eq!(append(&documents, typing(3..=3)).await.unwrap(), 3);
    assert_eq!(storage.snapshots(&id()).await, [0, 2]);
}

#[tokio::test]
async fn a_batch_keeps_each_documents_order_and_waits_for_no_other() {
    let (documents, storage) = start("text", Policy::default()).await;
    documents.create("other".parse().unwrap(), None, json("0")).await.unwrap();
    let item = |id: &str, entries| Append { doc_id: id.parse().unwrap(), uid: None, entries };
    let items = vec![
        item("doc", typing(1..=2)),
        item("unknown", typing(1..=1)),
        item("doc", typing(9..=9)),
        item("other", typing(1..=1)),
        item("doc", typing(3..=3)),
    ];
    let (mut first, mut second) = (storage.hold("append"), storage.hold("append"));
    let release_once_both_wait = async move {
        first.arrival().await;
        second.arrival().await;
    };
    let (results, ()) = tokio::join!(
        documents.append_linked_batch(items.into_iter().map(|item| (item, None)).collect()),
        release_once_both_wait
    );
    let results = results.unwrap();
    let heads: Vec<_> =
        results.iter().map(|head| head.as_ref().ok().map(|it| it.head_seq.get())).collect();
    assert_eq!(heads, [Some(2), None, None, Some(1), Some(3)]);
    assert_fails!(&results[1], Error::DocNotFound);
    assert_fails!(&results[2], Error::SeqConflict { .. });
}

#[tokio::test]
async fn tenants_that_share_a_cache_share_no_state() {
    let sequencers = Sequencers::new(1 << 20);
    let tenants = [Faulty::new(), Faulty::new()].map(|storage| {
        (Documents { sequencers: sequencers.clone(), ..node(&storage, Policy::default()) }, storage)
    });
    for (documents, _) in &tenants {
        create(documents, "text", "").await;
        append(documents, typing(1..=1)).await.unwrap();
    }
    for (documents, storage) in &tenants {
        storage.calls();
        append(documents, typing(2..=2)).await.unwrap();
        assert_eq!(storage.calls(), ["append"]);
    }
}

#[tokio::test]
async fn the_cache_weighs_states_and_stays_within_its_bound() {
    let (documents, _) = start("text", Policy::default()).await;
    let sequencers = Sequencers::new(50_000);
    let documents = Documents { sequencers: sequencers.clone(), ..documents };
    let page = "x".repeat(20_000);
    for at in 1..=5 {
        assert_eq!(append(&documents, vec![insert(at, 0, &page)]).await.unwrap(), u64::from(at));
        let expected = if at <= 2 { u64::from(at) * 20_000..=50_000 } else { 0..=0 };
        assert!(expected.contains(&sequencers.bytes()), "{at}: {}", sequencers.bytes());
    }
}

#[tokio::test]
async fn a_large_state_that_does_not_fit_the_cache_is_freed_with_its_append() {
    for (max_bytes, is_kept) in [(1 << 20, false), (4 << 20, true)] {
        let (documents, _) = start("text", Policy::default()).await;
        let documents = Documents { sequencers: Sequencers::new(max_bytes), ..documents };
        let slot = documents.sequencers.slot(&(documents.tenant, id()));
        append(&documents, vec![insert(1, 0, &"x".repeat(2 << 20))]).await.unwrap();
        assert_eq!(slot.sequencer.lock().await.version().is_some(), is_kept);
    }
}
