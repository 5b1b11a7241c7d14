//! The arguments and results of storage calls, and the rules on them that every adapter shares.

use annals_model::{
    DocId, DocInfo, Entry, Etag, FormatName, Json, Seq, Snapshot, Thread, Timestamp, Uid,
};

use crate::{Error, Result, world};

/// A document to create.
#[derive(Clone, Debug)]
pub struct NewDoc {
    pub id: DocId,
    pub format: FormatName,
    /// At seq 0, unless the document arrives with its early history already pruned.
    pub snapshot: Snapshot,
    pub created_at: Timestamp,
}

impl NewDoc {
    /// A document that starts now, at seq 0.
    pub fn new(id: DocId, format: FormatName, state: Json) -> Self {
        Self { id, format, snapshot: Snapshot { seq: Seq::ZERO, state }, created_at: world::now() }
    }

    /// What an adapter records on creating it, with a fresh `uid`.
    pub fn to_info(&self) -> DocInfo {
        DocInfo {
            id: self.id.clone(),
            uid: Uid(world::random_uuid()),
            format: self.format.clone(),
            head_seq: self.snapshot.seq,
            earliest_seq: self.snapshot.seq,
            created_at: self.created_at,
            updated_at: self.created_at,
        }
    }
}

/// The document that has the id after `create_doc`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Created {
    pub doc: DocInfo,
    /// False if it was there before.
    pub is_new: bool,
}

/// A run of entries, read at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entries {
    pub doc: DocInfo,
    pub entries: Vec<Entry>,
    /// The budget ran out before the end of the range.
    pub more: bool,
}

/// Part of a history. `from` defaults to the floor and `to` to the head.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Range {
    pub from: Option<Seq>,
    pub to: Option<Seq>,
}

impl Range {
    pub const ALL: Self = Self { from: None, to: None };

    pub const fn new(from: Seq, to: Seq) -> Self {
        Self { from: Some(from), to: Some(to) }
    }

    /// From `from` to the head.
    pub const fn since(from: Seq) -> Self {
        Self { from: Some(from), to: None }
    }

    /// Both ends within `doc`. Past the head means the head; below the floor is an error.
    pub fn resolve(self, doc: &DocInfo) -> Result<(Seq, Seq)> {
        if let (Some(from), Some(to)) = (self.from, self.to)
            && from > to
        {
            return Err(Error::Invalid(format!(
                "the range starts at {from}, after `to` ({to}); swap or correct them"
            )));
        }
        let from = self.from.unwrap_or(doc.earliest_seq).min(doc.head_seq);
        let to = self.to.unwrap_or(doc.head_seq).min(doc.head_seq);
        if from.min(to) < doc.earliest_seq {
            return Err(Error::HistoryPruned { earliest: doc.earliest_seq });
        }
        Ok((from, to))
    }
}

/// What saving a snapshot does where a different one is stored at its seq.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnExisting {
    Replace,
    /// Fail with [`Error::SnapshotExists`].
    Refuse,
}

/// The condition on which a thread is saved.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum IfMatch {
    #[default]
    Always,
    /// Only over a stored thread.
    Exists,
    /// Only over a stored thread with one of these contents.
    OneOf(Vec<Etag>),
}

impl IfMatch {
    pub fn check(&self, stored: Option<&Thread>) -> Result<()> {
        match (self, stored) {
            (Self::Always, _) | (Self::Exists, Some(_)) => Ok(()),
            (Self::OneOf(etags), Some(stored)) if etags.contains(&stored.etag()) => Ok(()),
            _ => Err(Error::VersionMismatch),
        }
    }
}

/// A write that names a `uid` is meant for that document, not for a later one with its id.
pub fn check_uid(doc: &DocInfo, uid: Option<Uid>) -> Result<()> {
    if uid.is_some_and(|uid| uid != doc.uid) {
        return Err(Error::DocNotFound);
    }
    Ok(())
}

/// Entries must continue the log with no gap, and their times must not run backwards.
///
/// Returns the document as it will be with them.
pub fn check_append(doc: &DocInfo, uid: Option<Uid>, entries: &[Entry]) -> Result<DocInfo> {
    check_uid(doc, uid)?;
    let mut after = doc.clone();
    for entry in entries {
        if entry.seq.since(after.head_seq) != 1 {
            return Err(Error::SeqConflict { head: doc.head_seq });
        }
        if entry.created_at < after.updated_at {
            return Err(Error::Invalid(format!(
                "createdAt of entry {} is before {}; times must not run backwards in a document",
                entry.seq, after.updated_at
            )));
        }
        (after.head_seq, after.updated_at) = (entry.seq, entry.created_at);
    }
    Ok(after)
}

/// A storage that would drop an entry's agent or `meta` must not be given one.
pub(crate) fn check_kept<S: super::CollabStorage + ?Sized>(
    storage: &S,
    entries: &[Entry],
) -> Result<()> {
    let has_either =
        |entry: &Entry| entry.client_id.agent().is_some() || entry.patches.meta().is_some();
    if !storage.keeps_agents_and_meta() && entries.iter().any(has_either) {
        return Err(Error::Unsupported("an entry's `agent` or `meta`"));
    }
    Ok(())
}

/// A snapshot must lie between the floor and the head.
pub fn check_snapshot(doc: &DocInfo, uid: Option<Uid>, seq: Seq) -> Result<()> {
    check_uid(doc, uid)?;
    if seq > doc.head_seq {
        return Err(Error::SeqConflict { head: doc.head_seq });
    }
    if seq < doc.earliest_seq {
        return Err(Error::HistoryPruned { earliest: doc.earliest_seq });
    }
    Ok(())
}
