//! Streams whose reader is slower than the document.

use std::{ops::RangeInclusive, sync::Arc};

use annals_model::TenantId;

use super::{follower::PAGE, *};
use crate::{
    CollabStorage, Sequencers,
    room::tests::{faulty::Faulty, fixtures::*},
    storage::{OnExisting, Watch},
    world,
};

const LONG: u32 = 10 * PAGE.entries as u32;

/// Counts the pages that are read, since each is checked once.
struct Counting(mpsc::UnboundedSender<()>);

#[async_trait]
impl Permit for Counting {
    async fn holds(&self) -> Result<bool> {
        Ok(self.0.send(()).is_ok())
    }
}

async fn filled(storage: Arc<dyn CollabStorage>, seqs: RangeInclusive<u32>) -> Documents {
    let tenant = TenantId(world::random_uuid());
    let documents = Documents::new(storage, tenant, policy(200, 0), Sequencers::new(1 << 20));
    documents.create(id(), None, json("0")).await.unwrap();
    documents.append(&id(), None, seqs.map(|seq| edit(seq, "[]")).collect()).await.unwrap();
    documents
}

fn seq_of(event: Event) -> u64 {
    let Event::Entry(entry) = event else { panic!("expected an entry, got {event:?}") };
    entry.seq.get()
}

#[tokio::test]
async fn a_reader_is_read_ahead_of_by_two_pages_and_a_prune_ends_its_stream_without_a_gap() {
    let documents = filled(Faulty::new().inner.clone(), 1..=LONG).await;
    let (permit, mut pages) = mpsc::unbounded_channel();
    let events = documents.follow(&id(), None, None, Counting(permit.clone())).await.unwrap();
    pages.recv().await;
    pages.recv().await;
    documents.save_snapshot(&id(), None, snapshot(LONG, "1"), OnExisting::Refuse).await.unwrap();
    documents.prune(&id(), 1).await.unwrap();

    let seqs: Vec<_> = events.map(seq_of).collect().await;
    assert_eq!(seqs, Vec::from_iter(1..=2 * PAGE.entries as u64));
    let last = Some(seq(seqs.len() as u32));
    assert_fails!(
        documents.follow(&id(), None, last, Counting(permit)).await,
        Error::HistoryPruned { .. }
    );
}

#[tokio::test]
async fn a_dropped_stream_ends_its_task() {
    let documents = filled(Faulty::new(), 1..=1).await;
    let (permit, mut pages) = mpsc::unbounded_channel();
    let events = documents.follow(&id(), None, None, Counting(permit)).await.unwrap();
    assert_eq!(events.take(1).map(seq_of).collect::<Vec<_>>().await, [1]);
    assert_eq!((pages.recv().await, pages.recv().await), (Some(()), None));
}

#[tokio::test]
async fn a_follower_rides_out_a_passing_fault_and_drops_a_reader_that_takes_nothing() {
    let storage = Faulty::new();
    filled(storage.clone(), 1..=LONG).await;
    let pulse = storage.pulse(&id()).await.unwrap().unwrap();
    let threads = Threads::read(&*storage, &pulse).await.unwrap();
    let ((permit, _checks), (sender, mut pages)) = (mpsc::unbounded_channel(), mpsc::channel(1));
    let outlet = Outlet { permit: Box::new(Counting(permit)), sender, patience: Duration::ZERO };
    let (watch, sent_to) =
        (Watch::polling(Duration::ZERO), Position { seq: Seq::ZERO, link: None });
    storage.fail("entries");

    Follower { storage, watch, outlet, seen: pulse.doc, sent_to, threads }.run().await;
    let seqs = Vec::from_iter(pages.recv().await.unwrap().0.into_iter().map(|it| seq_of(it.0)));
    assert_eq!(seqs, Vec::from_iter(1..=PAGE.entries as u64));
    assert!(pages.recv().await.is_none());
}
