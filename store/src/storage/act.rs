//! What a storage cannot tell from the calls that it gets, and an audit log needs to know.

use annals_model::{DocId, DocInfo, Entry, HoldId, Seq, format::revert};

/// Something that [`Documents`](crate::Documents) does for its caller.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Act<'a> {
    /// The caller is about to see the version `seq`, which is before the head, or what followed it.
    ReadPast { doc: &'a DocInfo, seq: Seq },
    /// The caller is about to see the present, or their browser fetches history ahead of them.
    Browse { doc: &'a DocInfo, seq: Seq },
    /// An archive of one document, or of all, is about to be sent.
    Export(Option<&'a DocId>),
    /// An archive of what a legal hold covers is about to be sent.
    ExportHeld(HoldId),
    /// The entry `head` has brought the version `seq` back.
    Restore { id: &'a DocId, seq: Seq, head: Seq },
    /// The entry `head` has undone some of those after the version `seq`.
    Revert { id: &'a DocId, seq: Seq, head: Seq },
    /// A caller who may not replace snapshots tried to.
    RefusedReplacement { id: &'a DocId, seq: Seq },
}

impl<'a> Act<'a> {
    /// For the entry of a restore or a revert.
    pub(crate) fn of_new_entry(id: &'a DocId, seq: Seq, entry: &Entry) -> Self {
        match entry.client_id.as_str() {
            revert::CLIENT => Self::Revert { id, seq, head: entry.seq },
            _ => Self::Restore { id, seq, head: entry.seq },
        }
    }
}
