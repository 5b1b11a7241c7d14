//! What a document said at a seq, or at a time.

use annals_model::{At, DocId, Seq, Snapshot, State, Timestamp};

use super::Documents;
use crate::{
    Error, Result,
    fair::memory::cost,
    room::{VersionSource, check_version, work},
    storage::{DocReader, check_uid},
};

impl Documents {
    /// The document at `seq`, or at its head. Without replay, only a snapshot's own seq works.
    ///
    /// It is for Annals' own use of a state, and so is not audited.
    pub async fn state(&self, id: &DocId, seq: Option<Seq>) -> Result<Snapshot> {
        let source = VersionSource::fetch(&*self.storage, id, seq).await?;
        let State { seq, state, .. } = self.replayed(source, false).await?;
        Ok(Snapshot { seq, state })
    }

    /// As [`Documents::state`], for a reader: audited, also by time, and with the readable content
    /// of a binary format.
    pub async fn state_at(&self, id: &DocId, at: At) -> Result<State> {
        let (seq, uid) = match at {
            At::Head => (None, None),
            At::Seq(seq) => (Some(seq), None),
            At::Time(_) => {
                let mut reader = self.reader(id).await?;
                (Some(locate(&mut *reader, at).await?), Some(reader.doc().uid))
            }
        };
        let source = VersionSource::fetch(&*self.storage, id, seq).await?;
        check_uid(source.doc(), uid)?;
        let doc = source.doc().clone();
        let state = self.replayed(source, true).await?;
        self.witness_read(&doc, state.seq).await?;
        Ok(state)
    }

    pub(super) async fn reader(&self, id: &DocId) -> Result<Box<dyn DocReader + '_>> {
        self.storage.reader(id).await?.ok_or(Error::DocNotFound)
    }

    async fn replayed(&self, source: VersionSource, with_json: bool) -> Result<State> {
        let stored = source.snapshot().cloned();
        let Ok(Some(replayer)) = source.doc().format.replayer() else {
            let Snapshot { seq, state } =
                stored.ok_or_else(|| Error::NotReplayable(source.doc().format.clone()))?;
            return Ok(State::new(seq, state, None));
        };
        // A stored snapshot is replayed too, so that a corrupt one is never served as the state.
        let version = source.replay(&*self.storage, replayer).await?;
        // The replica goes first, because the readable content takes as much memory again.
        let Snapshot { seq, state } = match stored {
            Some(snapshot) => {
                drop(version);
                snapshot
            }
            None => version.into_snapshot().await?,
        };
        let json = match replayer.capabilities().and_then(|it| it.readable).filter(|_| with_json) {
            Some(readable) => {
                cost::make_room_to_read(&replayer.name(), &state).await?;
                let state = state.clone();
                work::compute(state.size(), move || readable(&state)).await??
            }
            None => None,
        };
        Ok(State::new(seq, state, json))
    }
}

/// The seq of a version that the reader's document keeps.
pub(super) async fn locate(reader: &mut dyn DocReader, at: At) -> Result<Seq> {
    match at {
        At::Head => Ok(reader.doc().head_seq),
        At::Seq(seq) => check_version(reader.doc(), seq).map(|()| seq),
        At::Time(time) => last_by(reader, time).await,
    }
}

/// The version that the document had at `time`.
async fn last_by(reader: &mut dyn DocReader, time: Timestamp) -> Result<Seq> {
    let doc = reader.doc().clone();
    if time < doc.created_at {
        return Err(Error::NotFound(format!(
            "the document did not exist at {time}; it was created at {}",
            doc.created_at
        )));
    }
    if time >= doc.updated_at {
        return Ok(doc.head_seq);
    }
    let found = reader.last_written_by(time).await?;
    let floor_time = if found == Seq::ZERO { Some(doc.created_at) } else { reader.floor_time() };
    if found == doc.earliest_seq && floor_time.is_none_or(|floor_time| time < floor_time) {
        return Err(Error::HistoryPruned { earliest: doc.earliest_seq });
    }
    Ok(found)
}
