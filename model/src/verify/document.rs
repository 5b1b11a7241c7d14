//! Following the chain of one exported document.

use super::Failure;
use crate::{
    ReceiptId, Seq,
    archive::{ChainLine, DocumentLine, EntryLine},
    chain::{self, ActorProof, Hash, Walk},
    governance::{Checkpoint, Comparison, Finding, Receipt},
};

/// How a document in an export stands to the checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compared {
    pub comparison: Comparison,
    /// Where the export's history of the document starts.
    pub start: Seq,
    /// Whether the chain begins with that snapshot. After a prune only the signature covers it.
    pub is_start_chained: bool,
    /// With [`Comparison::Redacted`].
    pub receipt_id: Option<ReceiptId>,
}

pub(super) struct Document {
    line: u64,
    chain: ChainLine,
    start: Seq,
    is_start_chained: bool,
    walk: Walk,
    redactions: Vec<Receipt>,
    /// The chain at the seq of the last of those.
    redacted_link: Option<Hash>,
    /// What the last `actor` line said.
    pub actor: Option<ActorProof>,
}

impl Document {
    /// `mark` is the seq of the checkpoint that it may be compared with.
    pub fn new(line: u64, opening: DocumentLine, chain: ChainLine, mark: Option<Seq>) -> Self {
        let DocumentLine { format, start, .. } = opening;
        let genesis = format.map(|format| chain::genesis(chain.uid, &format, &start));
        Self {
            line,
            chain,
            start: start.seq,
            is_start_chained: genesis == Some(chain.start_hash),
            walk: Walk::new(start.seq, chain.start_hash, mark),
            redactions: Vec::new(),
            redacted_link: None,
            actor: None,
        }
    }

    /// Comes before the entries.
    pub fn add_redaction(&mut self, receipt: Receipt) {
        self.redacted_link = (receipt.seq == Some(self.walk.seq)).then_some(self.walk.link);
        self.redactions.push(receipt);
    }

    /// An error says what is wrong with the entry's line.
    pub fn add(&mut self, entry: EntryLine) -> Result<(), String> {
        let expected = self.walk.seq.plus(1);
        if entry.seq != expected {
            return Err(format!("has entry {} where entry {expected} belongs", entry.seq));
        }
        let (Some(actor), Some(created_at)) = (self.actor, entry.created_at) else {
            return Err("lacks its time, or the `actor` line before it".into());
        };
        self.walk.step(&entry.into_entry(created_at), actor);
        if self.redactions.last().is_some_and(|last| last.seq == Some(self.walk.seq)) {
            self.redacted_link = Some(self.walk.link);
        }
        Ok(())
    }

    /// After its last entry.
    pub fn check_head(&self) -> Result<(), Failure> {
        let Self { line, chain, walk, .. } = self;
        if (walk.seq, walk.link) != (chain.head_seq, chain.head_hash) {
            return Err(Failure::Changed(format!(
                "the entries of the document on line {line} do not lead to the head of its chain, \
                 so one differs, if only in how its JSON is spelt"
            )));
        }
        Ok(())
    }

    /// `None` if the checkpoint is of another document.
    pub fn compare(&self, checkpoint: &Checkpoint) -> Option<Result<Compared, Finding>> {
        let Self { start, is_start_chained, .. } = *self;
        let compared =
            |comparison, receipt_id| Compared { comparison, start, is_start_chained, receipt_id };
        (checkpoint.uid == self.chain.uid).then(|| match checkpoint.compare(start, &self.walk) {
            Ok(comparison) => Ok(compared(comparison, None)),
            Err(finding) => {
                let receipt =
                    checkpoint.redacted_by(&self.redactions, self.redacted_link).ok_or(finding)?;
                Ok(compared(Comparison::Redacted, Some(receipt)))
            }
        })
    }
}
