//! What a node remembers of the end of one log, and how it brings that up to date.

use annals_model::{Budget, DocId, DocInfo, Replayer, Uid};

use super::{Policy, Recipe, Version, version::gap_after};
use crate::{
    CollabStorage, Error, Result,
    storage::{Range, check_uid},
};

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

/// A document as it was last seen. Another node may have written to it or erased it since.
pub(super) struct Head {
    pub doc: DocInfo,
    /// The state at the head. An opaque document keeps no content in memory.
    pub content: Option<(Replayer, Version)>,
}

impl Head {
    pub async fn load(storage: &dyn CollabStorage, id: &DocId, binding: Binding) -> Result<Self> {
        let doc = storage.info(id).await?.ok_or(Error::DocNotFound)?;
        if binding.replayer(&doc)?.is_none() {
            return Ok(Self { doc, content: None });
        }
        // From here on only this second read counts: the id may have changed hands in between.
        let recipe = Recipe::fetch(storage, id, None).await?;
        let doc = recipe.doc().clone();
        let content = match binding.replayer(&doc)? {
            Some(replayer) => Some((replayer, recipe.replay(storage, replayer).await?)),
            None => None,
        };
        Ok(Self { doc, content })
    }

    /// Applies what others have appended. `None` where only loading afresh will do.
    pub async fn catch_up(
        self,
        storage: &dyn CollabStorage,
        policy: Policy,
    ) -> Result<Option<Self>> {
        let Self { doc, content: Some((replayer, version)) } = self else { return Ok(None) };
        let every = usize::try_from(policy.snapshot_every.get()).unwrap_or(usize::MAX);
        let budget = Budget::entries(every.min(Budget::REPLY.entries));
        let news = match storage.entries(&doc.id, Range::since(doc.head_seq), budget).await {
            Err(Error::HistoryPruned { .. }) => return Ok(None),
            news => news?.ok_or(Error::DocNotFound)?,
        };
        if news.entries.is_empty() {
            return Ok(
                (news.doc == doc).then_some(Self { doc, content: Some((replayer, version)) })
            );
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
        Ok(is_settled.then_some(Self { doc: news.doc, content: Some((replayer, version)) }))
    }
}
