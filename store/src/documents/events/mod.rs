//! Following one document: its durable entries in order, its threads as they change, its erasure.
//!
//! Every event is read from the storage, so it makes no difference which node took the write.

mod follower;
#[cfg(test)]
mod tests;
mod threads;

use std::time::Duration;

use annals_model::{CommentId, DocId, Entry, Seq, Thread, Uid};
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
    storage::{Range, check_uid},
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
    /// reader, or when the reader takes nothing for 30 seconds. Following again from the last seq
    /// goes on, or fails with the reason. Threads that changed in between are not reported.
    pub async fn follow<P: Permit>(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        after: Option<Seq>,
        permit: P,
    ) -> Result<impl Stream<Item = Event> + Send + use<P>> {
        let storage = self.storage.clone();
        let watch = storage.watch(id);
        let pulse = storage.pulse(id).await?.ok_or(Error::DocNotFound)?;
        check_uid(&pulse.doc, uid)?;
        // Such a reader knows another history, and waiting would hide entries of this one from it.
        if after > Some(pulse.doc.head_seq) {
            return Err(Error::SeqConflict { head: pulse.doc.head_seq });
        }
        let (sent_to, _) = Range { from: after, to: None }.resolve(&pulse.doc)?;
        self.witness_read(&pulse.doc, sent_to).await?;
        let threads = Threads::read(&*storage, &pulse).await?;

        let (sender, mut pages) = mpsc::channel(1);
        let outlet = Outlet { permit: Box::new(permit), sender, patience: Duration::from_secs(30) };
        let (id, uid) = (pulse.doc.id, pulse.doc.uid);
        tokio::spawn(Follower { storage, watch, outlet, id, uid, sent_to, threads }.run());
        Ok(stream::poll_fn(move |context| pages.poll_recv(context)).flat_map(stream::iter))
    }
}
