//! What a person needs to move through a document's history.

use annals_model::{
    At, Budget, DocId, Seq, Slice, Snapshot, Uid,
    activity::Activity,
    outline::{Edit, Outline},
};

use super::{Documents, View, state::locate};
use crate::{
    Error, Result,
    fair::memory::cost,
    room::{Version, work},
    storage::{Act, DocReader, Range, check_uid, next_entries},
};

/// One version, for a person to read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sight {
    pub seq: Seq,
    /// The entry that made it. The earliest version has none.
    pub edit: Option<Edit>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    Blamed(Outline),
    /// Without replay: the last snapshot up to that version, and the seqs of its neighbours.
    Saved {
        snapshot: Snapshot,
        previous: Option<Seq>,
        next: Option<Seq>,
    },
}

impl Documents {
    /// Reads the log up to `to`. It tells no content, and so is not audited.
    #[doc(hidden)]
    pub async fn activity(&self, id: &DocId, to: Seq) -> Result<Activity> {
        let _turn = self.sequencers.turns.take(self.tenant).await?;
        let mut reader = self.reader(id).await?;
        let (mut read, to) = Range { from: None, to: Some(to) }.resolve(reader.doc())?;
        let mut activity = Activity::new(reader.doc().format.clone(), read, to);
        while read < to {
            let page = next_entries(&mut *reader, read, to).await?;
            read = read.plus(page.len() as u64);
            activity = work::blocking(move || {
                page.iter().for_each(|entry| activity.record(entry));
                activity
            })
            .await?;
        }
        Ok(activity)
    }

    /// Any format will do.
    #[doc(hidden)]
    pub async fn sight(&self, id: &DocId, at: At) -> Result<Sight> {
        let mut reader = self.reader(id).await?;
        let (doc, seq) = (reader.doc().clone(), locate(&mut *reader, at).await?);
        let before = seq.minus(1).max(doc.earliest_seq);
        let edit = next_entries(&mut *reader, before, seq).await?.first().map(Edit::from);
        let content = if doc.format.replayer()?.is_some() {
            drop(reader);
            Content::Blamed(self.outline(id, View::Blame(At::Seq(seq))).await?.outline)
        } else {
            let (shown, content) = saved(reader, seq).await?;
            self.witness_read(&doc, shown).await?;
            content
        };
        Ok(Sight { seq, edit, content })
    }

    /// The state at exactly the range's start and the entries after it, for a person's browser to
    /// replay.
    #[doc(hidden)]
    pub async fn window(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        range: Range,
        budget: Budget,
    ) -> Result<Slice> {
        let _turn = self.sequencers.turns.take(self.tenant).await?;
        let mut reader = self.reader(id).await?;
        let doc = reader.doc().clone();
        check_uid(&doc, uid)?;
        let replayer = doc.format.replayer()?.ok_or(Error::NotReplayable(doc.format.clone()))?;
        let (from, to) = range.resolve(&doc)?;
        let snapshot = Version::read(&mut *reader, replayer, from).await?.into_snapshot().await?;
        let entries = if from < to { reader.entries(from, to, budget).await? } else { Vec::new() };
        drop(reader);
        self.storage.witness(Act::Browse { doc: &doc, seq: from }).await?;
        Ok(Slice { more: from.plus(entries.len() as u64) < to, doc, snapshot, entries })
    }
}

async fn saved(mut reader: Box<dyn DocReader + '_>, seq: Seq) -> Result<(Seq, Content)> {
    let snapshot = reader.snapshot_at(seq).await?;
    let format = reader.doc().format.clone();
    cost::make_room_to_draw(&format, &snapshot.state).await?;
    let previous = match snapshot.seq > reader.doc().earliest_seq {
        true => Some(reader.snapshot_at(snapshot.seq.minus(1)).await?.seq),
        false => None,
    };
    let next = reader.snapshots_after(snapshot.seq).await?.first().map(|next| next.seq);
    Ok((snapshot.seq, Content::Saved { snapshot, previous, next }))
}
