//! Telling whether an archive and a stored document are the same history.

use std::collections::VecDeque;

use annals_model::{
    Budget, DocInfo, Entry, Json, Replica, Seq, Snapshot,
    archive::{DocumentLine, EntryLine},
    input,
    value::Value,
};

use crate::{
    Documents, Error, Result,
    storage::{Range, check_uid},
};

const PAGE: Budget = Budget { entries: 4096, bytes: 4 << 20 };

/// The stored side of the comparison: the first version that both keep, and each entry after it.
pub(super) struct Overlap {
    pub doc: DocInfo,
    /// That first version, unless it falls between the snapshots of an `opaque` document.
    anchor: Option<Snapshot>,
    /// The stored entries that the archive's next ones must match.
    expected: VecDeque<Entry>,
}

impl Overlap {
    /// `None` if the id is free.
    pub async fn find(documents: &Documents, line: &DocumentLine) -> Result<Option<Self>> {
        let Some(doc) = documents.storage().info(&line.id).await? else { return Ok(None) };
        if line.format.as_ref().is_some_and(|format| *format != doc.format) {
            return Err(another_history(&format!("its format is `{}`", doc.format)));
        }
        if line.start.seq > doc.head_seq {
            let (head, start) = (doc.head_seq, line.start.seq);
            return Err(another_history(&format!(
                "it ends at seq {head} and the archive's starts at {start}"
            )));
        }
        let first = line.start.seq.max(doc.earliest_seq);
        let anchor = match documents.state(&doc.id, Some(first)).await {
            Err(Error::NotReplayable(_)) => None,
            state => Some(state?),
        };
        Ok(Some(Self { doc, anchor, expected: VecDeque::new() }))
    }

    pub fn anchor(&self) -> Option<&Snapshot> {
        self.anchor.as_ref()
    }

    /// Whether the entry that follows `at` is stored and has yet to be fetched.
    pub fn is_behind(&self, at: Seq) -> bool {
        self.expected.is_empty() && (self.doc.earliest_seq..self.doc.head_seq).contains(&at)
    }

    pub async fn fetch(&mut self, documents: &Documents, after: Seq) -> Result<()> {
        let range = Range::new(after, self.doc.head_seq);
        let page = documents.storage().entries(&self.doc.id, range, PAGE).await?;
        let page = page.ok_or(Error::DocNotFound)?;
        check_uid(&page.doc, Some(self.doc.uid))?;
        if page.entries.is_empty() {
            return Err(Error::Corrupt(format!("the entry after seq {after} is missing")));
        }
        self.expected = page.entries.into();
        Ok(())
    }

    /// Compares the archive's next entry, which is not past the head. A pruned one passes.
    pub fn check_entry(&mut self, line: &EntryLine) -> Result<()> {
        let seq = line.seq;
        if seq <= self.doc.earliest_seq {
            return Ok(());
        }
        let stored = self.expected.pop_front();
        match stored.filter(|stored| is_same(stored.patches.as_str(), line.patches.as_str())) {
            Some(stored) if line.has_author_of(&stored) => Ok(()),
            Some(_) => Err(another_history(&format!("entry {seq} has another author"))),
            None => Err(another_history(&format!("entry {seq} has other patches"))),
        }
    }

    /// Compares the archive's replayed state at `seq`, if that is the first shared version.
    pub fn check_state(&self, seq: Seq, replica: &Replica) -> Result<()> {
        self.check_anchor(seq, |stored| Ok(replica.matches(stored)?))
    }

    /// The same for a snapshot of a format that is not replayed.
    pub fn check_snapshot(&self, snapshot: &Snapshot) -> Result<()> {
        self.check_anchor(snapshot.seq, |stored| {
            Ok(is_same(stored.as_str(), snapshot.state.as_str()))
        })
    }

    fn check_anchor(&self, seq: Seq, matches: impl Fn(&Json) -> Result<bool>) -> Result<()> {
        match &self.anchor {
            Some(anchor) if anchor.seq == seq && !matches(&anchor.state)? => {
                Err(another_history(&format!("its content at seq {seq} differs")))
            }
            _ => Ok(()),
        }
    }
}

/// Whether two texts are one JSON value: another library orders, escapes and spells it its own way.
fn is_same(stored: &str, given: &str) -> bool {
    let read = |text: &str| input::parse::<Value>(text.as_bytes()).ok();
    stored == given || read(stored).is_some_and(|stored| read(given) == Some(stored))
}

fn another_history(evidence: &str) -> Error {
    Error::AlreadyExists(format!(
        "a document with this id has another history ({evidence}); \
         change the id in the archive, or delete the stored document first"
    ))
}
