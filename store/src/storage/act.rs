//! What a storage cannot tell from the calls that it gets, and an audit log needs to know.

use annals_model::{DocId, DocInfo, HoldId, Seq};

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
    /// A caller who may not replace snapshots tried to.
    RefusedReplacement { id: &'a DocId, seq: Seq },
}
