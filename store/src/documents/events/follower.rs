//! The task that reads a document for one stream, a page ahead of its reader at most.

use std::{iter, sync::Arc, time::Duration};

use annals_model::{Budget, DocInfo};
use tokio::{sync::mpsc, time::sleep};

use super::{
    Event, LinkedEvent, Permit,
    threads::{Scan, Threads},
};
use crate::{
    CollabStorage, Error, Result,
    fair::memory::{self, Claim},
    storage::{
        Pulse, Range, Watch, check_uid,
        linked::{self, LinkedEntries, Position},
    },
};

pub(super) const PAGE: Budget = Budget { entries: 500, bytes: 256 << 10 };
/// Between two looks at a busy document, so that its appends are read together.
const REST: Duration = Duration::from_millis(20);

pub(super) struct Follower {
    pub storage: Arc<dyn CollabStorage>,
    pub watch: Watch,
    pub outlet: Outlet,
    /// The document when `sent_to` was last found in its log.
    pub seen: DocInfo,
    pub sent_to: Position,
    pub threads: Threads,
}

pub(super) struct Outlet {
    pub permit: Box<dyn Permit>,
    /// Each page comes with the memory that it was read in.
    pub sender: mpsc::Sender<(Vec<LinkedEvent>, Claim)>,
    /// A reader that takes no page for this long is dropped.
    pub patience: Duration,
}

/// Why a look was cut short.
enum Halt {
    /// The reader has left, stalled or lost its permit.
    Reader,
    Storage(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Storage(error)
    }
}

impl Follower {
    pub async fn run(mut self) {
        let sender = self.outlet.sender.clone();
        loop {
            let has_failed = match self.look().await {
                Ok(()) => false,
                Err(Halt::Storage(Error::Unavailable(_))) => true,
                Err(
                    Halt::Reader
                    | Halt::Storage(Error::HistoryPruned { .. } | Error::HistoryDiverged { .. }),
                ) => return,
                Err(Halt::Storage(Error::DocNotFound)) => {
                    _ = self
                        .pass_on(
                            vec![(Event::Erased { uid: self.seen.uid }, None)],
                            Claim::default(),
                        )
                        .await;
                    return;
                }
                Err(Halt::Storage(error)) => {
                    let error = error.for_log();
                    return tracing::error!(uid = %self.seen.uid, %error, "a stream of events broke off");
                }
            };
            sleep(REST).await;
            let watch = &mut self.watch;
            let wait =
                async { if has_failed { watch.retry().await } else { watch.changed().await } };
            tokio::select! {
                () = wait => {}
                () = sender.closed() => return,
            }
        }
    }

    /// Passes on all that is new. After a failure, the next look goes on where this one stopped.
    async fn look(&mut self) -> Result<(), Halt> {
        let pulse = self.in_turn(self.pulse()).await?;
        if pulse.doc == self.seen && self.sent_to.seq == self.seen.head_seq {
            self.pass_on(Vec::new(), Claim::default()).await?;
        } else {
            // Also where the head has not advanced: a failover may have replaced it.
            self.pass_on_entries().await?;
        }
        while self.sent_to.seq < pulse.doc.head_seq {
            self.pass_on_entries().await?;
        }
        if !self.threads.are_at(&pulse) {
            self.pass_on_threads().await?;
            self.threads.settle_at(&pulse);
        }
        Ok(())
    }

    async fn pass_on_entries(&mut self) -> Result<(), Halt> {
        let Position { seq, link } = self.sent_to;
        let read = || linked::entries(&*self.storage, &self.seen.id, Range::since(seq), link, PAGE);
        let read = match memory::patiently(|| with_claim(self.in_turn(read()))).await {
            // A later document with this id has other links too.
            Err(error @ Error::HistoryDiverged { .. }) => self.pulse().await.and(Err(error)),
            read => read,
        };
        let (LinkedEntries { page, link, links }, claim) = read?;
        check_uid(&page.doc, Some(self.seen.uid))?;
        let head = page.doc.head_seq;
        if head < seq {
            return Err(Error::HistoryDiverged { head }.into());
        }
        if head > seq && page.entries.first().map(|entry| entry.seq) != Some(seq.plus(1)) {
            return Err(Error::Corrupt(format!("no entry follows seq {seq}")).into());
        }
        let seq = seq.plus(page.entries.len() as u64);
        let links = links.into_iter().map(Some).chain(iter::repeat(None));
        self.pass_on(page.entries.into_iter().map(Event::Entry).zip(links).collect(), claim)
            .await?;
        (self.seen, self.sent_to) = (page.doc, Position { seq, link });
        Ok(())
    }

    async fn pass_on_threads(&mut self) -> Result<(), Halt> {
        let mut scan = Scan::of(&self.threads);
        loop {
            let step = self.in_turn(scan.step(&*self.storage, &self.seen.id, &self.threads));
            let (Some(events), claim) = memory::scope(with_claim(step)).await? else {
                return Ok(());
            };
            if !events.is_empty() {
                // Threads are read by the document's id, which may have changed hands.
                self.in_turn(self.pulse()).await?;
                let notes = Threads::notes(&events);
                self.pass_on(events.into_iter().map(|event| (event, None)).collect(), claim)
                    .await?;
                self.threads.record(notes);
            }
        }
    }

    /// The permit is checked after the read, so nothing written since it lapsed gets through.
    async fn pass_on(&self, events: Vec<LinkedEvent>, claim: Claim) -> Result<(), Halt> {
        if !self.in_turn(self.outlet.permit.holds()).await? {
            return Err(Halt::Reader);
        }
        if events.is_empty() {
            return Ok(());
        }
        self.outlet
            .sender
            .send_timeout((events, claim), self.outlet.patience)
            .await
            .or(Err(Halt::Reader))
    }

    async fn pulse(&self) -> Result<Pulse> {
        let pulse = self.storage.pulse(&self.seen.id).await?.ok_or(Error::DocNotFound)?;
        check_uid(&pulse.doc, Some(self.seen.uid)).map(|()| pulse)
    }

    async fn in_turn<T>(&self, read: impl Future<Output = T>) -> T {
        let _turn = self.watch.turn().await;
        read.await
    }
}

async fn with_claim<T>(read: impl Future<Output = Result<T>>) -> Result<(T, Claim)> {
    Ok((read.await?, Claim::current()))
}
