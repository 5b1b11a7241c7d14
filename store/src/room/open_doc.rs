//! What a node remembers of the end of one log, and how it brings that up to date.

use annals_model::{Budget, DocId, DocInfo, Replayer, Uid};

use super::{Policy, Version, VersionSource, version::gap_after};
use crate::{
    CollabStorage, Error, Result,
    storage::{
        Range, check_uid,
        linked::{self, LinkedEntries, LinkedInfo},
    },
};

const LOADS: usize = 8;

/// Which document an id stands for, and who knows its format.
#[derive(Clone, Copy)]
pub(crate) enum Binding {
    /// Whichever has the id at the time, in a built-in format.
    Service,
    /// One document, in its owner's format, or opaque.
    Room { uid: Uid, replayer: Option<Replayer> },
}

impl Binding {
    /// How to replay `doc`: `None` if it is opaque.
    pub fn replayer(self, doc: &DocInfo) -> Result<Option<Replayer>> {
        match self {
            Self::Service => {
                doc.format.replayer().map_err(|_| Error::NotReplayable(doc.format.clone()))
            }
            Self::Room { uid, replayer } => check_uid(doc, Some(uid)).map(|()| replayer),
        }
    }
}

/// A document as it was last seen. Since then, another node may have written to it or erased it,
/// and a failover may have given its last seqs to other entries.
pub(super) struct OpenDoc {
    pub seen: LinkedInfo,
    /// The state at the head. An opaque document keeps no content in memory.
    pub content: Option<(Replayer, Version)>,
}

impl OpenDoc {
    pub async fn load(storage: &dyn CollabStorage, id: &DocId, binding: Binding) -> Result<Self> {
        for _ in 0..LOADS {
            let seen = linked::info(storage, id).await?;
            let Some(replayer) = binding.replayer(&seen.doc)? else {
                return Ok(Self { seen, content: None });
            };
            match VersionSource::fetch(storage, id, Some(seen.doc.head_seq)).await {
                Ok(source) if source.doc().uid == seen.doc.uid => {
                    let version = source.replay(storage, replayer).await?;
                    return Ok(Self { seen, content: Some((replayer, version)) });
                }
                // Between the two reads the id changed hands, or that head was pruned or lost.
                Ok(_) | Err(Error::HistoryPruned { .. } | Error::NotFound(_)) => {}
                Err(error) => return Err(error),
            }
        }
        Err(Error::unavailable("the document kept changing while it was loaded"))
    }

    /// Applies what others have appended. `None` where only loading afresh will do.
    pub async fn catch_up(
        self,
        storage: &dyn CollabStorage,
        policy: Policy,
    ) -> Result<Option<Self>> {
        let Self { seen, content: Some((replayer, version)) } = self else { return Ok(None) };
        let every = usize::try_from(policy.snapshot_every.get()).unwrap_or(usize::MAX);
        let (doc, budget) = (&seen.doc, Budget::entries(every.min(Budget::REPLY.entries)));
        let news = linked::entries(storage, &doc.id, Range::since(doc.head_seq), seen.link, budget);
        let LinkedEntries { page: news, link, .. } = match news.await {
            Err(Error::HistoryPruned { .. } | Error::HistoryDiverged { .. }) => return Ok(None),
            news => news?,
        };
        if news.entries.is_empty() {
            let is_current = news.doc == *doc;
            return Ok(is_current.then_some(Self { seen, content: Some((replayer, version)) }));
        }
        if news.more || (news.doc.uid, news.doc.earliest_seq) != (doc.uid, doc.earliest_seq) {
            return Ok(None);
        }
        let version = version.advance(news.entries).await?;
        if version.seq != news.doc.head_seq {
            return Err(gap_after(version.seq));
        }
        // Only the storage can tell whether the other writer took the snapshot that fell due.
        let is_settled = !version.cadence.is_due(policy, version.replica.size());
        let seen = LinkedInfo { doc: news.doc, link, ..seen };
        Ok(is_settled.then_some(Self { seen, content: Some((replayer, version)) }))
    }
}
