//! A room with its owner's own format.

pub(crate) mod faulty;
pub(crate) mod fixtures;

use std::sync::Arc;

use annals_model::{Format, InputError, Json, Limit, Submission, format::text::Text};
use futures_util::future::join_all;
use serde::Deserialize;
use tokio::sync::broadcast::error::TryRecvError;

use self::{faulty::Faulty, fixtures::*};
use super::{Opaque, Policy, Room, Subscription};
use crate::{CollabStorage, Error, storage::OnExisting};

/// A count that cannot go below zero, and claims to take a byte for each unit.
struct Stock(u64);

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Movement {
    Add(u64),
    Take(u64),
}

impl Format for Stock {
    const NAME: &'static str = "stock";
    type Patch = Movement;

    fn open(snapshot: &Json) -> Result<Self, InputError> {
        snapshot.to().map(Self)
    }

    fn apply(&mut self, movement: Movement) -> Result<(), InputError> {
        self.0 = match movement {
            Movement::Add(count) => self.0 + count,
            Movement::Take(count) => {
                self.0.checked_sub(count).ok_or(InputError::invalid("none"))?
            }
        };
        Ok(())
    }

    fn snapshot(&self) -> Result<Json, InputError> {
        Json::of(&self.0)
    }

    fn size(&self) -> usize {
        self.0 as usize
    }
}

async fn room(storage: &Arc<Faulty>, policy: Policy) -> Room<Stock> {
    Room::<Stock>::create(storage.clone(), id(), json("0"), policy).await.unwrap()
}

fn add(at: impl Into<Option<u32>>, count: u64) -> Vec<Submission> {
    vec![edit(at, &format!(r#"[{{"add":{count}}}]"#))]
}

async fn state(room: &Room<Stock>) -> (u64, u64) {
    room.read(|seq, stock| (seq.get(), stock.0)).await.unwrap()
}

fn received(subscription: &mut Subscription) -> Vec<u64> {
    std::iter::from_fn(|| subscription.try_recv().ok()).map(|entry| entry.seq.get()).collect()
}

#[tokio::test]
async fn a_reopened_room_recovers_from_snapshot_and_tail() {
    let storage = Faulty::new();
    let first = room(&storage, policy(3, 2)).await;
    for count in 1..=10 {
        first.submit(add(None, count)).await.unwrap();
    }
    assert_eq!(storage.snapshots(&id()).await, [6, 9]);
    drop(first);

    let reopened = room(&storage, policy(3, 2)).await;
    assert_eq!(state(&reopened).await, (10, 55));
    assert_eq!(reopened.submit(add(11, 5)).await.unwrap(), seq(11));
    assert_eq!(state(&reopened).await, (11, 60));
}

#[tokio::test]
async fn opening_checks_the_document_and_its_format() {
    let (storage, policy) = (Faulty::new(), Policy::default());
    assert_fails!(Room::<Stock>::open(storage.clone(), id(), policy).await, Error::DocNotFound);
    let bad_start = Room::<Stock>::create(storage.clone(), id(), json("-1"), policy);
    assert_fails!(bad_start.await, Error::InvalidSnapshot(_));
    room(&storage, policy).await;
    let as_text = Room::<Text>::open(storage.clone(), id(), policy);
    assert_fails!(as_text.await, Error::Invalid(why) if why.contains("`stock`"));
    assert_fails!(Room::<Opaque>::open(storage, id(), policy).await, Error::Invalid(_));
}

#[tokio::test]
async fn an_entry_is_durable_before_it_is_broadcast_even_if_its_sender_leaves() {
    let storage = Faulty::new();
    let room = room(&storage, Policy::default()).await;
    let mut entries = room.subscribe();
    storage.fail("append");
    assert_fails!(room.submit(add(1, 1)).await, Error::Unavailable(_));

    let mut held = storage.hold("append");
    tokio::select! {
        _ = room.submit(add(1, 2)) => panic!("acknowledged before it was stored"),
        () = held.arrival() => {}
    }
    assert_eq!(entries.try_recv(), Err(TryRecvError::Empty));
    drop(held);
    assert_eq!(entries.recv().await.unwrap().patches.as_str(), r#"[{"add":2}]"#);
    assert_eq!(storage.info(&id()).await.unwrap().unwrap().head_seq, seq(1));
    assert_eq!(state(&room).await, (1, 2));
}

#[tokio::test]
async fn an_entry_whose_reply_was_lost_is_broadcast_once() {
    let storage = Faulty::new();
    let room = room(&storage, Policy::default()).await;
    let mut entries = room.subscribe();
    storage.lose_reply("append");
    assert_fails!(room.submit(add(1, 7)).await, Error::Unavailable(_));
    for _ in 0..2 {
        assert_eq!(room.submit(add(1, 7)).await.unwrap(), seq(1));
    }
    assert_eq!(received(&mut entries), [1]);
    assert_eq!(state(&room).await, (1, 7));
}

#[tokio::test]
async fn rival_rooms_broadcast_the_whole_log_in_order() {
    let storage = Faulty::new();
    let rooms = [room(&storage, policy(7, 0)).await, room(&storage, policy(7, 0)).await];
    let mut subscriptions = rooms.each_ref().map(Room::subscribe);
    for submitted in join_all((0..60).map(|turn| rooms[turn % 2].submit(add(None, 1)))).await {
        submitted.unwrap();
    }
    for (room, entries) in rooms.iter().zip(&mut subscriptions) {
        assert_eq!(room.catch_up().await.unwrap(), seq(60));
        assert_eq!(received(entries), Vec::from_iter(1..=60));
        assert_eq!(state(room).await, (60, 60));
    }
}

#[tokio::test]
async fn a_conflict_broadcasts_the_entry_that_won() {
    let storage = Faulty::new();
    let (winner, loser) = (room(&storage, policy(9, 0)).await, room(&storage, policy(9, 0)).await);
    let mut entries = loser.subscribe();
    winner.submit(add(1, 1)).await.unwrap();
    assert_fails!(loser.submit(add(1, 2)).await, Error::SeqConflict { head } if head == seq(1));
    assert_eq!(received(&mut entries), [1]);
    assert_eq!(state(&loser).await, (1, 1));
}

#[tokio::test]
async fn a_gap_that_cannot_be_read_delays_the_broadcast() {
    let storage = Faulty::new();
    let (other, room) = (room(&storage, policy(9, 0)).await, room(&storage, policy(9, 0)).await);
    let mut entries = room.subscribe();
    other.submit(add(None, 1)).await.unwrap();
    storage.fail("entries");
    assert_eq!(room.submit(add(None, 1)).await.unwrap(), seq(2));
    assert_eq!(entries.try_recv(), Err(TryRecvError::Empty));
    room.submit(add(None, 1)).await.unwrap();
    assert_eq!(received(&mut entries), [1, 2, 3]);
}

#[tokio::test]
async fn a_subscriber_is_told_when_it_has_missed_entries() {
    let storage = Faulty::new();
    let (other, room) = (room(&storage, policy(2, 1)).await, room(&storage, policy(2, 1)).await);
    let mut entries = room.subscribe();
    other.submit([add(1, 1), add(2, 1), add(3, 1)].concat()).await.unwrap();
    assert_eq!(room.catch_up().await.unwrap(), seq(3));
    assert_eq!(entries.try_recv(), Err(TryRecvError::Closed));

    let mut entries = room.subscribe();
    room.submit(vec![add(None, 1); 1025].concat()).await.unwrap();
    assert_eq!(entries.try_recv(), Err(TryRecvError::Lagged(1)));
}

#[tokio::test]
async fn a_room_never_writes_to_a_later_document_with_its_id() {
    let storage = Faulty::new();
    let stale = room(&storage, Policy::default()).await;
    let mut entries = stale.subscribe();
    storage.delete_doc(&id()).await.unwrap();
    let later = room(&storage, Policy::default()).await;

    for _ in 0..2 {
        assert_fails!(stale.submit(add(1, 1)).await, Error::DocNotFound);
    }
    assert_fails!(stale.read(|_, _| ()).await, Error::DocNotFound);
    let saved = stale.save_snapshot(snapshot(0, "0"), OnExisting::Replace);
    assert_fails!(saved.await, Error::DocNotFound);
    assert_eq!(entries.try_recv(), Err(TryRecvError::Closed));
    assert_eq!(later.catch_up().await.unwrap(), seq(0));
}

#[tokio::test]
async fn a_refused_entry_leaves_no_trace() {
    let storage = Faulty::new();
    let room = room(&storage, Policy::default()).await;
    let mut entries = room.subscribe();
    let half_good = vec![edit(1, r#"[{"add":1}]"#), edit(2, r#"[{"add":1},{"take":3}]"#)];
    assert_fails!(room.submit(half_good).await, Error::InvalidPatch { seq: at, .. } if at == seq(2));
    let too_large = add(1, Limit::StateBytes.max() + 1);
    assert_fails!(room.submit(too_large).await, Error::TooLarge(Limit::StateBytes));
    assert_eq!(state(&room).await, (0, 0));
    assert_eq!(entries.try_recv(), Err(TryRecvError::Empty));
}

#[tokio::test]
async fn a_state_over_a_mebibyte_skips_snapshots() {
    for (size, expected) in [(1 << 20, &[0, 2, 4, 6, 8, 10, 12][..]), (3 << 20, &[0, 6, 12])] {
        let storage = Faulty::new();
        let room = room(&storage, policy(2, 0)).await;
        room.submit([add(None, size), vec![add(None, 0); 12].concat()].concat()).await.unwrap();
        assert_eq!(storage.snapshots(&id()).await, expected);
    }
}

#[tokio::test]
async fn an_opaque_room_leaves_snapshots_to_its_owner() {
    let storage = Faulty::new();
    let room =
        Room::<Opaque>::create(storage.clone(), id(), json("{}"), policy(1, 1)).await.unwrap();
    let mut entries = room.subscribe();
    room.submit(vec![edit(None, "[1e400]"), edit(None, "[]")]).await.unwrap();
    assert_eq!(received(&mut entries), [1, 2]);
    assert_eq!(storage.snapshots(&id()).await, [0]);
    room.save_snapshot(snapshot(2, "[2]"), OnExisting::Refuse).await.unwrap();
    assert_eq!(storage.snapshots(&id()).await, [2]);
}
