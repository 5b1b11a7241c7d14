//! The entries of one append, until they have their place in the log.

use annals_model::{Budget, DocInfo, Entry, Limit, Seq, Submission, Timestamp, Uid};

use crate::{
    CollabStorage, Error, Result,
    storage::{
        Range, check_uid,
        linked::{self, Link, Position},
    },
    world,
};

/// Submissions that are within the limits and can form one run of a log.
pub(crate) struct Batch {
    /// The document that they are meant for, if not whichever has the id.
    pub(super) uid: Option<Uid>,
    /// When it arrived, however long it then waits for its turn.
    pub(super) received: Timestamp,
    /// Whether the sender chose the seqs.
    pub(super) has_seqs: bool,
    /// The link before the first entry, if the sender named it.
    pub(super) link: Option<Link>,
    /// The version that the entries bring back.
    pub(super) restores: Option<Seq>,
    /// The document's epoch when that version was read.
    pub(super) epoch: Option<u64>,
    /// Their times, and seqs that were not chosen, mean nothing before [`Batch::place`].
    pub(super) entries: Vec<Entry>,
}

impl Batch {
    pub fn new(uid: Option<Uid>, submissions: Vec<Submission>) -> Result<Self> {
        Limit::EntriesPerRequest.check(submissions.len())?;
        let has_seqs = submissions.first().is_none_or(|first| first.seq.is_some());
        let mut entries = Vec::with_capacity(submissions.len());
        for (index, submission) in submissions.into_iter().enumerate() {
            let Submission { seq, client_id, user_id, patches } = submission;
            let invalid = |why: &str| Err(Error::Invalid(format!("entries[{index}]: {why}")));
            if seq.is_some() != has_seqs {
                return invalid("give a seq to every entry of a request, or to none");
            }
            if client_id.is_erased() {
                return invalid("clientId must not be empty");
            }
            let (seq, created_at) = (seq.unwrap_or_default(), Timestamp::MIN);
            entries.push(Entry { seq, client_id, user_id, created_at, patches });
        }
        Limit::RequestBytes.check(entries.iter().map(Entry::size).sum())?;
        let received = world::now();
        Ok(Self { uid, received, has_seqs, link: None, restores: None, epoch: None, entries })
    }

    /// Only for the history that has `link` before the first entry.
    pub fn after_link(self, link: Option<Link>) -> Result<Self> {
        if link.is_some() && (!self.has_seqs || self.entries.is_empty()) {
            return Err(Error::invalid(
                "link: it needs entries with seqs, which say where it lies",
            ));
        }
        Ok(Self { link, ..self })
    }

    /// Has the append audited, in its own transaction, as a restore of the version `seq`.
    ///
    /// It conflicts unless the document is still in `epoch`, since that version may be erased.
    pub fn restoring(self, seq: Seq, epoch: Option<u64>) -> Self {
        Self { restores: Some(seq), epoch, ..self }
    }

    /// Only for the history that has `position`, if the batch starts there.
    pub(super) fn continue_from(&mut self, position: Position) {
        if self.has_seqs && self.entries.first().is_some_and(|it| it.seq.since(position.seq) == 1) {
            self.link = position.link;
        }
    }

    /// Chosen seqs must follow one another, and must not start past the end of the log.
    pub(super) fn check_seqs(&self, head: Seq) -> Result<()> {
        let has_gap = self.entries.windows(2).any(|pair| pair[1].seq.since(pair[0].seq) != 1);
        let is_outside = |first: &Entry| first.seq == Seq::ZERO || first.seq.since(head) > 1;
        if self.has_seqs && (has_gap || self.entries.first().is_some_and(is_outside)) {
            return Err(Error::SeqConflict { head });
        }
        Ok(())
    }

    /// Whether it starts at a seq that `doc` already has.
    pub(super) fn overlaps(&self, doc: &DocInfo) -> bool {
        self.has_seqs && self.entries.first().is_some_and(|first| first.seq <= doc.head_seq)
    }

    /// Leaves out the entries that `doc` already has: a retry. Returns the latest head it saw.
    ///
    /// Another entry at one of those seqs is a conflict. So is one that has been pruned, since
    /// nothing shows that it was the same.
    pub(super) async fn skip_stored(
        &mut self,
        storage: &dyn CollabStorage,
        doc: &DocInfo,
    ) -> Result<Seq> {
        let mut head = doc.head_seq;
        while let (Some(first), Some(last)) = (self.entries.first(), self.entries.last())
            && self.overlaps(doc)
        {
            let overlap = Range::new(first.seq.minus(1), last.seq.min(doc.head_seq));
            let read = linked::entries(storage, &doc.id, overlap, self.link, Budget::REPLY);
            let (stored, link) = match read.await {
                Ok(read) => (read.page, read.link),
                Err(Error::HistoryPruned { earliest }) => {
                    return Err(Error::SeqConflict { head: head.max(earliest) });
                }
                Err(error) => return Err(error),
            };
            check_uid(&stored.doc, Some(doc.uid))?;
            head = stored.doc.head_seq;
            let is_same = |(stored, sent): (&Entry, &Entry)| {
                stored.seq == sent.seq
                    && stored.records(&sent.client_id, sent.user_id.as_ref(), &sent.patches)
            };
            if stored.entries.is_empty() || !stored.entries.iter().zip(&self.entries).all(is_same) {
                return Err(Error::SeqConflict { head });
            }
            self.entries.drain(..stored.entries.len().min(self.entries.len()));
            // The rest continues what was just compared, not a later document with this id.
            (self.uid, self.link) = (Some(doc.uid), link);
        }
        Ok(head)
    }

    /// Numbers and dates the entries to follow the head. Returns the document with them.
    pub(super) fn place(&mut self, doc: &DocInfo) -> Result<DocInfo> {
        let mut after = DocInfo { updated_at: world::now().max(doc.updated_at), ..doc.clone() };
        for entry in &mut self.entries {
            after.head_seq = after.head_seq.next()?;
            (entry.seq, entry.created_at) = (after.head_seq, after.updated_at);
        }
        Ok(after)
    }
}
