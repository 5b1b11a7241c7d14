//! The submit path: check an edit, make it durable, tell the others, take a snapshot when due.

mod batch;
mod feed;
mod follow;
mod open_doc;
mod policy;
mod sequencer;
mod snapshots;
#[cfg(test)]
pub(crate) mod tests;
mod version;
pub(crate) mod work;

use std::{marker::PhantomData, sync::Arc};

use annals_model::{DocId, Format, FormatName, Json, Replayer, Seq, Snapshot, Submission, Uid};
use tokio::sync::Mutex;

use self::feed::Feed;
pub(crate) use self::{
    batch::Batch,
    open_doc::Binding,
    sequencer::Sequencer,
    snapshots::save_snapshot,
    version::{check_version, gap_after},
};
pub use self::{
    feed::Subscription,
    policy::{Cadence, Policy},
    version::{Version, VersionSource},
};
use crate::{
    CollabStorage, Error, Result,
    fair::memory::{self, cost},
    storage::{NewDoc, OnExisting, check_uid, linked},
};

/// One open document of the format `F`, on any storage. Clones share it.
///
/// Submits run one at a time, and each entry is durable before it is broadcast. Other rooms and
/// nodes may write to the same document, and the room catches up with them by itself. Once it is
/// erased every write fails with [`Error::DocNotFound`], even if a new document has taken its id.
pub struct Room<F> {
    shared: Arc<Shared>,
    sequencer: Arc<Mutex<Sequencer>>,
    format: PhantomData<fn() -> F>,
}

/// In place of a [`Format`]: the room stores patches unread, and its owner saves the snapshots.
pub enum Opaque {}

struct Shared {
    storage: Arc<dyn CollabStorage>,
    policy: Policy,
    id: DocId,
    uid: Uid,
    replayer: Option<Replayer>,
    feed: Feed,
}

impl<F: Format> Room<F> {
    /// Opens the document `id`, and recovers its state from the latest snapshot and the tail.
    pub async fn open(storage: Arc<dyn CollabStorage>, id: DocId, policy: Policy) -> Result<Self> {
        Self::bind(storage, id, Some(Replayer::of::<F>()), policy).await
    }

    /// Opens the document `id`, which starts from the snapshot `initial` unless it exists.
    pub async fn create(
        storage: Arc<dyn CollabStorage>,
        id: DocId,
        initial: Json,
        policy: Policy,
    ) -> Result<Self> {
        let replayer = Replayer::of::<F>();
        let initial = check_initial(replayer, initial).await?;
        storage.create_doc(NewDoc::new(id.clone(), replayer.name(), initial)).await?;
        Self::open(storage, id, policy).await
    }

    /// Looks at the latest state that this room knows, and its seq. Submits wait meanwhile.
    ///
    /// To follow a document, [`subscribe`](Self::subscribe), then read, then apply the entries
    /// after the seq that was read.
    pub async fn read<T>(&self, look: impl FnOnce(Seq, &F) -> T) -> Result<T> {
        let mut sequencer = self.sequencer.lock().await;
        if sequencer.version().is_none() {
            self.shared.catch_up(&mut sequencer).await?;
        }
        let version = sequencer.version().expect("a room with a format has just loaded its state");
        let state = version.replica.downcast().expect("the room's own format opened the state");
        Ok(look(version.seq, state))
    }
}

impl Room<Opaque> {
    /// Opens the opaque document `id`.
    pub async fn open(storage: Arc<dyn CollabStorage>, id: DocId, policy: Policy) -> Result<Self> {
        Self::bind(storage, id, None, policy).await
    }

    /// Opens the opaque document `id`, which starts from the snapshot `initial` unless it exists.
    pub async fn create(
        storage: Arc<dyn CollabStorage>,
        id: DocId,
        initial: Json,
        policy: Policy,
    ) -> Result<Self> {
        storage.create_doc(NewDoc::new(id.clone(), FormatName::OPAQUE, initial)).await?;
        Self::open(storage, id, policy).await
    }
}

impl<F> Room<F> {
    async fn bind(
        storage: Arc<dyn CollabStorage>,
        id: DocId,
        replayer: Option<Replayer>,
        policy: Policy,
    ) -> Result<Self> {
        let doc = storage.info(&id).await?.ok_or(Error::DocNotFound)?;
        let format = replayer.map_or(FormatName::OPAQUE, |replayer| replayer.name());
        if doc.format != format {
            return Err(Error::Invalid(format!(
                "the document's format is `{}`, not `{format}`; open it as that",
                doc.format
            )));
        }
        let uid = doc.uid;
        let watch = storage.watch(&id);
        let mut sequencer = Sequencer::new(id.clone(), Binding::Room { uid, replayer });
        let feed = Feed::new(sequencer.refresh(&*storage, policy).await?);
        let shared = Arc::new(Shared { storage, policy, id, uid, replayer, feed });
        let sequencer = Arc::new(Mutex::new(sequencer));
        tokio::spawn(follow::follow(watch, Arc::downgrade(&shared), Arc::downgrade(&sequencer)));
        Ok(Self { shared, sequencer, format: PhantomData })
    }

    pub fn id(&self) -> &DocId {
        &self.shared.id
    }

    pub fn uid(&self) -> Uid {
        self.shared.uid
    }

    /// The entries that this room stores or learns of from now on.
    pub fn subscribe(&self) -> Subscription {
        self.shared.feed.subscribe()
    }

    /// Stores all of `submissions` or none, broadcasts them, and returns the head.
    ///
    /// With seqs, they must continue the log, and sending them again is harmless. Without, they
    /// apply to whatever the head is by then. A submit whose turn has come runs to its end even if
    /// this future is dropped.
    pub async fn submit(&self, submissions: Vec<Submission>) -> Result<Seq> {
        let batch = Batch::new(None, submissions)?;
        let mut sequencer = self.sequencer.clone().lock_owned().await;
        let shared = self.shared.clone();
        work::finish(async move { shared.submit(&mut sequencer, batch).await }).await
    }

    /// Applies and broadcasts what others have written to the storage, and returns the head.
    ///
    /// The room does so unasked within about a second; call this to be sure that it has.
    pub async fn catch_up(&self) -> Result<Seq> {
        self.shared.catch_up(&mut *self.sequencer.lock().await).await
    }

    /// Stores a snapshot, then prunes as the policy says. With a format, it must be the state.
    pub async fn save_snapshot(&self, snapshot: Snapshot, existing: OnExisting) -> Result<()> {
        let Shared { storage, policy, id, uid, replayer, feed } = &*self.shared;
        let known = Some(feed.head()).filter(|known| known.seq >= snapshot.seq);
        let seen = linked::info(&**storage, id).await?;
        check_uid(&seen.doc, Some(*uid))?;
        let basis = known.unwrap_or(seen.head());
        save_snapshot(&**storage, *policy, &seen.doc, *replayer, basis, snapshot, existing).await
    }
}

impl<F> Clone for Room<F> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), sequencer: self.sequencer.clone(), format: PhantomData }
    }
}

impl Shared {
    async fn submit(&self, sequencer: &mut Sequencer, mut batch: Batch) -> Result<Seq> {
        let storage = &*self.storage;
        batch.continue_from(self.feed.head());
        let outcome = match sequencer.append(storage, self.policy, batch).await {
            // The sender's next move is the same: read the state again.
            Err(Error::HistoryDiverged { head }) => Err(Error::SeqConflict { head }),
            outcome => outcome,
        };
        let (outcome, published) = match outcome {
            Ok(appended) if !appended.entries.is_empty() => {
                let head = appended.head_seq;
                let published = self.feed.catch_up(storage, appended.start).await;
                let published =
                    published.map(|()| self.feed.send(&appended.entries, appended.link));
                sequencer.store_snapshots(storage, appended).await;
                (Ok(head), published)
            }
            // After a retry or a conflict, the log may hold entries that nobody here has seen.
            outcome @ (Ok(_) | Err(Error::SeqConflict { .. })) => {
                let published = self.catch_up(sequencer).await.map(drop);
                (outcome.map(|appended| appended.head_seq), published)
            }
            Err(error) => (Err(error), Ok(())),
        };
        if let Err(error) = published {
            tracing::warn!(uid = %self.uid, error = %error.for_log(), "a broadcast waits for the next submit");
        }
        outcome.inspect_err(|error| self.close_if_erased(error))
    }

    async fn catch_up(&self, sequencer: &mut Sequencer) -> Result<Seq> {
        let caught_up = async {
            let head = sequencer.refresh(&*self.storage, self.policy).await?.head();
            self.feed.catch_up(&*self.storage, head).await.map(|()| head.seq)
        };
        caught_up.await.inspect_err(|error| self.close_if_erased(error))
    }

    fn close_if_erased(&self, error: &Error) {
        if matches!(error, Error::DocNotFound) {
            self.feed.close();
        }
    }
}

/// Passes a document's first snapshot if its format can open it.
pub(crate) async fn check_initial(replayer: Replayer, initial: Json) -> Result<Json> {
    memory::need(cost::opening(&replayer.name(), &initial).await?).await?;
    let checked = work::compute(initial.size(), move || replayer.open(&initial).map(|_| initial));
    checked.await?.map_err(Error::refused_snapshot)
}
