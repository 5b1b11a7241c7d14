//! Following one document: its durable entries in order, its threads as they change, its erasure.
//!
//! Every event is read from the storage, so it makes no difference which node took the write.

mod follower;
#[cfg(test)]
mod tests;
mod threads;

use std::time::Duration;

use annals_model::{Budget, CommentId, DocId, Entry, Seq, Thread, Uid};
use async_trait::async_trait;
use futures_util::{Stream, StreamExt, stream};
use tokio::sync::mpsc;

use self::{
    follower::{Follower, Outlet},
    threads::Threads,
};
use super::Documents;
use crate::{
    Error, Result,
    fair::memory::{self, Claim},
    storage::{
        Range, check_uid,
        linked::{self, Link, Position},
    },
};

/// Something that happened to a document.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    Entry(Entry),
    /// A thread as it is now, or `None` if it was deleted. Quick changes may come as one.
    Comment {
        id: CommentId,
        thread: Option<Thread>,
    },
    /// The last event.
    Erased {
        uid: Uid,
    },
}

/// An event and, for an entry, the link at it.
pub type LinkedEvent = (Event, Option<Link>);

/// A reader's right to go on following, such as its key or its session.
#[async_trait]
pub trait Permit: Send + Sync + 'static {
    /// Asked between reading events and passing them on, and at each poll.
    async fn holds(&self) -> Result<bool>;
}

impl Documents {
    /// The entries after `after`, or after the floor, and then whatever happens to the document.
    ///
    /// The stream ends rather than skip an entry: when `permit` lapses, when a prune overtakes the
    /// reader, when the storage loses an entry that was sent, or when the reader takes nothing for
    /// 30 seconds. Following again from the last seq goes on, or fails with the reason. Threads that changed in between are not reported.
    pub async fn follow<P: Permit>(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        after: Option<Seq>,
        permit: P,
    ) -> Result<impl Stream<Item = Event> + Send + use<P>> {
        Ok(self.follow_linked(id, uid, after, None, permit).await?.1.map(|(event, _)| event))
    }

    /// As [`Documents::follow`], only the history that has `link` at `after`. It also tells where
    /// the stream starts.
    #[doc(hidden)]
    pub async fn follow_linked<P: Permit>(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        after: Option<Seq>,
        link: Option<Link>,
        permit: P,
    ) -> Result<(Position, impl Stream<Item = LinkedEvent> + Send + use<P>)> {
        let storage = self.storage.clone();
        let watch = storage.watch(id);
        let pulse = storage.pulse(id).await?.ok_or(Error::DocNotFound)?;
        check_uid(&pulse.doc, uid)?;
        // Such a reader knows another history, and waiting would hide entries of this one from it.
        if after > Some(pulse.doc.head_seq) {
            return Err(Error::SeqConflict { head: pulse.doc.head_seq });
        }
        let (seq, _) = Range { from: after, to: None }.resolve(&pulse.doc)?;
        let mut sent_to = Position { seq, link: None };
        if storage.chain().is_some() {
            let start = linked::entries(&*storage, id, Range::new(seq, seq), link, Budget::NONE);
            sent_to.link = start.await?.link;
        }
        self.witness_read(&pulse.doc, seq).await?;
        let threads = Threads::read(&*storage, &pulse).await?;

        let (sender, mut pages) = mpsc::channel(1);
        let outlet = Outlet { permit: Box::new(permit), sender, patience: Duration::from_secs(30) };
        let follower = Follower { storage, watch, outlet, seen: pulse.doc, sent_to, threads };
        tokio::spawn(memory::scope(follower.run()));
        Ok((sent_to, stream::poll_fn(move |context| pages.poll_recv(context)).flat_map(one_by_one)))
    }
}

/// The page's memory stays reserved until the reader asks for what follows its last event.
fn one_by_one((events, claim): (Vec<LinkedEvent>, Claim)) -> impl Stream<Item = LinkedEvent> {
    stream::iter(events).inspect(move |_| {
        let _kept = &claim;
    })
}
