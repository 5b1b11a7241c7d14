//! Two nodes on one storage: a stale cache never gives a wrong answer.

use futures_util::future::join_all;
use proptest::{
    collection::vec,
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::*;

async fn two_nodes(format: &str, policy: Policy) -> (Documents, Documents, Arc<Faulty>) {
    let (one, storage) = start(format, policy).await;
    let two = node(&storage, policy);
    for node in [&one, &two] {
        append(node, vec![]).await.unwrap();
    }
    (one, two, storage)
}

#[tokio::test]
async fn of_two_nodes_with_the_same_seq_one_wins_unless_they_agree() {
    for format in ["opaque", "text"] {
        let (one, two, _) = two_nodes(format, Policy::default()).await;
        let (a, b) = (vec![insert(1, 0, "a")], vec![insert(1, 0, "b")]);
        let (winner, loss) = match tokio::join!(append(&one, a.clone()), append(&two, b.clone())) {
            (Ok(1), loss) => (a, loss),
            (loss, won) => (won.map(|_| b).unwrap(), loss),
        };
        assert_fails!(loss, Error::SeqConflict { head } if head == seq(1));

        let (a, b) = tokio::join!(append(&one, typing(2..=3)), append(&two, typing(2..=4)));
        assert!(a.unwrap() >= 3);
        assert_eq!(b.unwrap(), 4);
        assert_eq!(log(&one).await, [winner, typing(2..=4)].concat());
    }
}

#[tokio::test]
async fn racing_entries_without_a_seq_are_each_stored_once() {
    let (one, two, _) = two_nodes("opaque", Policy::default()).await;
    let send = |turn: usize| append([&one, &two][turn % 2], vec![edit(None, &format!("[{turn}]"))]);
    let heads = join_all((0..100).map(send)).await;
    let log = log(&one).await;
    assert_eq!(log.len(), 100);
    for (turn, head) in heads.into_iter().enumerate() {
        assert_eq!(log[head.unwrap() as usize - 1].patches.as_str(), format!("[{turn}]"));
    }
}

#[tokio::test]
async fn nodes_that_take_turns_catch_up_and_keep_one_cadence() {
    let (one, two, storage) = two_nodes("text", policy(4, 0)).await;
    append(&one, typing(1..=1)).await.unwrap();
    storage.calls();
    append(&two, typing(2..=2)).await.unwrap();
    assert_eq!(storage.calls(), ["entries", "append"]);
    for at in 3..=14 {
        append([&two, &one][at as usize % 2], typing(at..=at)).await.unwrap();
    }
    assert_eq!(storage.snapshots(&id()).await, [0, 4, 8, 12]);
    assert_eq!(text(&one, None).await.unwrap(), typed(14));
}

#[tokio::test]
async fn a_patch_is_judged_by_the_stored_state_not_the_cached_one() {
    let (one, two, _) = two_nodes("text", Policy::default()).await;
    append(&two, typing(1..=1)).await.unwrap();
    let late = append(&one, vec![insert(1, 99, "x")]).await;
    assert_fails!(late, Error::SeqConflict { head } if head == seq(1));

    for (start, applies) in [("long enough", true), ("", false)] {
        two.delete(&id()).await.unwrap();
        create(&two, "text", start).await;
        append(&two, typing(1..=1)).await.unwrap();
        let appended = append(&one, vec![insert(2, 5, "x")]).await;
        if applies {
            assert_eq!(text(&two, 2).await.unwrap(), "1longx enough");
        } else {
            assert_fails!(appended, Error::InvalidPatch { .. });
        }
    }
}

#[tokio::test]
async fn writes_to_an_erased_document_fail_and_nothing_comes_back() {
    for format in ["opaque", "text"] {
        let (one, two, storage) = two_nodes(format, policy(1, 0)).await;
        let stale = node(&storage, policy(1, 0));
        let erased = create(&one, format, "").await;
        append(&one, vec![insert(1, 0, "secret")]).await.unwrap();
        append(&stale, vec![]).await.unwrap();
        two.delete(&id()).await.unwrap();
        for entries in [typing(2..=2), vec![insert(1, 0, "secret")], vec![]] {
            assert_fails!(append(&one, entries).await, Error::DocNotFound);
        }
        assert_fails!(one.load(&id()).await, Error::DocNotFound);

        let later = create(&two, "text", "").await;
        assert_fails!(one.append(&id(), Some(erased), typing(1..=1)).await, Error::DocNotFound);
        let saved =
            one.save_snapshot(&id(), Some(erased), snapshot(0, "0"), OnExisting::Replace).await;
        assert_fails!(saved, Error::DocNotFound);
        stale.append(&id(), Some(later), typing(1..=2)).await.unwrap();
        assert_eq!(two.load(&id()).await.unwrap().snapshot, snapshot(2, r#""12""#));
    }
}

#[tokio::test]
async fn a_snapshot_in_flight_never_lands_in_a_later_document() {
    let (one, two, storage) = two_nodes("text", policy(1, 0)).await;
    let mut held = storage.hold("save_snapshot");
    let replace = async {
        held.arrival().await;
        two.delete(&id()).await.unwrap();
        create(&two, "opaque", "").await;
        append(&two, typing(1..=1)).await.unwrap();
        drop(held);
    };
    let (appended, ()) = tokio::join!(append(&one, vec![insert(1, 0, "secret")]), replace);
    appended.unwrap();
    assert_eq!(storage.snapshots(&id()).await, [0]);
}

/// Sends `(node, entries resent, new entries, fault)` in turn, retrying as a client would.
async fn check_session(policy: Policy, steps: Vec<(usize, u32, u32, usize)>) {
    let (one, two, storage) = two_nodes("text", policy).await;
    let mut head = 0_u32;
    for (node, resent, new, fault) in steps {
        match fault {
            0 => storage.lose_reply("append"),
            1..7 => storage
                .fail(["append", "save_snapshot", "prune", "entries", "info", "load"][fault - 1]),
            _ => {}
        }
        let entries = typing(head.saturating_sub(resent) + 1..=head + new);
        head += new;
        let reached = loop {
            match append([&one, &two][node], entries.clone()).await {
                Err(Error::Unavailable(_)) => {}
                outcome => break outcome,
            }
        };
        assert_eq!(reached.unwrap(), u64::from(head));
    }
    let reader = Documents { storage: storage.inner.clone(), ..one };
    assert_eq!(log(&reader).await, typing(1..=head));
    for at in 0..=head {
        assert_eq!(text(&reader, at).await.unwrap(), typed(at));
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_version_survives_retries_and_faults(
        every in 1..6_u64,
        steps in vec((0..2_usize, 0..4_u32, 0..5_u32, 0..12_usize), 1..20),
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(check_session(policy(every, 0), steps));
    }
}
