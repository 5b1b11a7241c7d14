//! A `Room` whose storage is a server.

use std::{num::NonZeroU64, sync::Arc};

use annals_client::HttpStorage;
use annals_model::{Snapshot, Submission, format::text::Text};
use annals_store::{Error, Opaque, Policy, Room, storage::OnExisting};
use annals_tests::{Database, Node, Tenant, block_on, each_storage, json, race, wait_until};

use super::{client, edit, id, raw, relay::Relay, storage};

fn open(storage: Arc<HttpStorage>, policy: Policy) -> Room<Text> {
    block_on(Room::<Text>::create(storage, id("a"), raw(r#""""#), policy)).unwrap()
}

fn through(relay: &Relay, t: &Tenant) -> Room<Text> {
    open(Arc::new(HttpStorage::new(client(&relay.url, t.key()))), Policy::default())
}

fn prepend(text: &str) -> Vec<Submission> {
    vec![edit(None, &format!(r#"[{{"at":0,"insert":"{text}"}}]"#))]
}

fn content(room: &Room<Text>) -> String {
    block_on(room.read(|_, text| text.content())).unwrap()
}

#[test]
fn a_room_stores_snapshots_prunes_and_follows_the_server() {
    for t in each_storage() {
        let two = NonZeroU64::new(2).unwrap();
        let room = open(storage(&t), Policy { snapshot_every: two, keep_snapshots: Some(two) });
        let mut feed = room.subscribe();
        for letter in ["e", "d", "c", "b", "a"] {
            let head = block_on(room.submit(prepend(letter))).unwrap();
            assert_eq!(feed.try_recv().unwrap().seq, head);
        }
        t.get("/v1/docs/a").assert_has(json!({"snapshotSeq": 4, "earliestSeq": 2, "headSeq": 5}));
        assert_eq!(content(&open(storage(&t), Policy::default())), "abcde");

        t.post("/v1/docs/a/restore", json!({"seq": 3})).ok();
        wait_until("the room hears of the restore", || feed.try_recv().is_ok());
        assert_eq!(content(&room), "cde");

        t.delete("/v1/docs/a").ok();
        t.type_text("a", "a new document");
        assert!(matches!(block_on(room.submit(prepend("x"))), Err(Error::DocNotFound)));
        assert_eq!(t.state("a", None), "a new document");
    }
}

#[test]
fn an_opaque_room_saves_its_owners_snapshots() {
    let t = annals_tests::tenant();
    block_on(async {
        let room = Room::<Opaque>::create(storage(&t), id("a"), raw("null"), Policy::default());
        let room = room.await.unwrap();
        let seq = room.submit(vec![edit(None, "[1]")]).await.unwrap();
        let save = |state| room.save_snapshot(Snapshot { seq, state }, OnExisting::Refuse);
        save(raw("1")).await.unwrap();
        assert!(matches!(save(raw("2")).await, Err(Error::SnapshotExists)));
    });
    t.get("/v1/docs/a").assert_has(json!({"snapshotSeq": 1, "snapshot": 1}));
}

#[test]
fn racing_rooms_converge_and_lose_nothing() {
    for t in each_storage() {
        let rooms = [(); 2].map(|()| open(storage(&t), Policy::default()));
        race(2, |n| {
            for _ in 0..10 {
                block_on(rooms[n].submit(prepend(&n.to_string()))).unwrap();
            }
        });
        for room in &rooms {
            assert_eq!(block_on(room.catch_up()).unwrap(), 20.into());
            assert_eq!(t.state("a", None), content(room));
            assert_eq!(content(room).matches('0').count(), 10);
        }
    }
}

#[test]
fn a_room_outlives_a_crash_of_the_server() {
    let t = Database::fresh().node().tenant();
    let relay = Relay::to(&t);
    let room = through(&relay, &t);
    block_on(room.submit(prepend("c"))).unwrap();
    relay.cut();
    t.node().kill();
    race(2, |n| {
        if n == 0 {
            // On a crowded machine the restart can outlast the retries, which is what seqs are for.
            let edit = vec![Submission { seq: Some(2.into()), ..prepend("b").remove(0) }];
            wait_until("the edit is stored", || block_on(room.submit(edit.clone())).is_ok());
        } else {
            t.node().restart();
            relay.follow(&t);
        }
    });
    relay.lose_an_appends_reply();
    assert_eq!(block_on(room.submit(prepend("a"))).unwrap(), 3.into());
    assert!(relay.has_lost_it());
    assert_eq!((t.state("a", None), content(&room)), (json!("abc"), "abc".to_owned()));
}

/// Told of a conflict, the room would take it for a rival's entry and apply the edit again.
#[test]
fn an_edit_that_is_pruned_before_its_retry_is_not_applied_twice() {
    let t = Node::memory_with(&[("SNAPSHOT_EVERY", "1"), ("RETENTION_SNAPSHOTS", "1")]).tenant();
    let relay = Relay::to(&t);
    let room = through(&relay, &t);
    relay.lose_an_appends_reply();
    let submitted = block_on(room.submit(prepend("a")));
    assert!(matches!(submitted, Err(Error::Unavailable(_))), "{submitted:?}");
    assert_eq!((t.state("a", None), content(&room)), (json!("a"), "a".to_owned()));
}
