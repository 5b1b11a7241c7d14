//! Who wrote what: blame, diff and authors.

use annals_model::{
    At, Author, Blame, Diff, DocId, Page, PageRequest, Purpose, Seq, outline::Outline,
};

use super::{Documents, state::locate, trail::Trail};
use crate::{Error, Result, storage::Range};

/// What [`Documents::outline`] is to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Blame(At),
    Diff(Range),
}

/// The version `to`, with the origins of its content since the version `from`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tracked {
    pub from: Seq,
    pub to: Seq,
    pub outline: Outline,
}

impl Documents {
    /// Replays all that is kept up to that version.
    pub async fn blame(&self, id: &DocId, at: At) -> Result<Blame> {
        let trail = self.trail(id, View::Blame(at)).await?;
        trail.finish(|it| Ok(Blame::new(it.to, it.tracker.blame(it.from)?))).await
    }

    /// Between the ends of `range`, as [`Range::resolve`] gives them.
    pub async fn diff(&self, id: &DocId, range: Range) -> Result<Diff> {
        let trail = self.trail(id, View::Diff(range)).await?;
        trail.finish(|it| Ok(Diff::new(it.from, it.to, it.tracker.diff()?))).await
    }

    /// A diff within a longer read, which its caller audits.
    #[cfg(feature = "postgres")]
    pub(crate) async fn changes(
        &self,
        reader: &mut dyn crate::storage::DocReader,
        ends: (Seq, Seq),
    ) -> Result<Vec<annals_model::Change>> {
        let turn = self.sequencers.turns.take(self.tenant).await?;
        Trail::read_with(turn, reader, Purpose::Diff, ends)
            .await?
            .finish(|it| it.tracker.diff())
            .await
    }

    /// A blame or a diff as a tree to draw.
    #[doc(hidden)]
    pub async fn outline(&self, id: &DocId, view: View) -> Result<Tracked> {
        let trail = self.trail(id, view).await?;
        trail
            .finish(|it| Ok(Tracked { from: it.from, to: it.to, outline: it.tracker.outline() }))
            .await
    }

    /// Who made the entries that are kept, in the order of their first ones. Any format will do.
    pub async fn authors(&self, id: &DocId, page: PageRequest<Seq>) -> Result<Page<Author, Seq>> {
        self.storage.authors(id, page).await?.ok_or(Error::DocNotFound)
    }

    async fn trail(&self, id: &DocId, view: View) -> Result<Trail> {
        let turn = self.sequencers.turns.take(self.tenant).await?;
        let mut reader = self.reader(id).await?;
        let floor = reader.doc().earliest_seq;
        let (purpose, ends) = match view {
            View::Blame(at) => (Purpose::Blame, (floor, locate(&mut *reader, at).await?)),
            View::Diff(range) => (Purpose::Diff, range.resolve(reader.doc())?),
        };
        let doc = reader.doc().clone();
        let trail = Trail::read(turn, reader, purpose, ends).await?;
        let shown = if purpose == Purpose::Blame { trail.to } else { trail.from };
        self.witness_read(&doc, shown).await?;
        Ok(trail)
    }
}
