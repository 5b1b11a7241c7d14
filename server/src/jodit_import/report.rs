//! What a run says: a line for each document that is not simply equal, then the totals.

use annals_model::DocId;

use super::{
    compare::Comparison,
    source::{Outline, Seqs},
    stored::Kept,
};
use crate::terminal::{
    output::{self, PipeClosed, count, printable},
    progress::Stage,
};

/// The run went through all documents, and some are not in Annals as the source has them.
#[derive(Debug, thiserror::Error)]
#[error("{} attention; standard output says why", count(*.0, "document needs", "documents need"))]
pub struct Unfinished(u64);

#[derive(Default)]
pub struct Report {
    pub stage: Stage,
    pub only_in_annals: Vec<DocId>,
    /// Threads and snapshots that were written or deleted one by one.
    pub mended: u64,
    equal: u64,
    entries: u64,
    retimed: u64,
    shorter: u64,
    ahead: u64,
    erased: u64,
    faulty: u64,
}

impl Report {
    pub fn note(&mut self, doc: &Outline, text: &str) -> anyhow::Result<()> {
        self.print(&format!("`{}`: {text}", doc.id))
    }

    /// `is_shorter` says that Annals' history starts later than the source's.
    pub fn agreed(
        &mut self,
        doc: &Outline,
        seen: &Comparison,
        is_shorter: bool,
    ) -> anyhow::Result<()> {
        self.entries += seen.entries;
        self.retimed += seen.retimed;
        self.shorter += u64::from(is_shorter);
        let (ours, theirs) = (seen.kept.head, doc.head);
        if ours <= theirs {
            self.equal += 1;
            return Ok(());
        }
        self.ahead += 1;
        self.note(doc, &format!("left as it is: Annals is at seq {ours}, the source at {theirs}"))
    }

    pub fn erased(&mut self, doc: &Outline) -> anyhow::Result<()> {
        self.erased += 1;
        self.note(doc, "left out: it was erased in Annals")
    }

    pub fn faulty(
        &mut self,
        doc: &Outline,
        kept: Option<&Kept>,
        faults: &[String],
    ) -> anyhow::Result<()> {
        self.faulty += 1;
        let state = match kept {
            None => "NOT IMPORTED".to_owned(),
            Some(kept) if kept.head < doc.head => {
                format!("INCOMPLETE, at seq {} of {}", kept.head, doc.head)
            }
            Some(_) => "DIFFERS".to_owned(),
        };
        faults.iter().try_for_each(|fault| self.note(doc, &format!("{state}: {fault}")))
    }

    pub fn finish(&mut self) -> anyhow::Result<()> {
        for id in &self.only_in_annals {
            self.print(&format!("`{}`: only in Annals", id.as_str()))?;
        }
        let documents = |number| count(number, "document", "documents");
        let entries = |number| count(number, "entry", "entries");
        let total = self.equal + self.ahead + self.erased + self.faulty;
        self.print(&format!(
            "Equal on both sides: {} of {}; {} matched.",
            indicatif::HumanCount(self.equal),
            documents(total),
            entries(self.entries)
        ))?;
        let lines = [
            (self.mended, "Threads and snapshots brought up to date", String::new()),
            (
                self.retimed,
                "Entries whose time ran backwards, and is now that of the one before",
                String::new(),
            ),
            (self.shorter, "Documents whose history starts later in Annals", String::new()),
            (self.ahead, "Documents that have moved on in Annals", String::new()),
            (
                self.erased,
                "Documents erased in Annals",
                "; --recreate imports those too".to_owned(),
            ),
            (
                self.only_in_annals.len() as u64,
                "Documents only in Annals, left as they are",
                String::new(),
            ),
        ];
        for (number, label, rest) in lines.into_iter().filter(|line| line.0 > 0) {
            self.print(&format!("{label}: {}{rest}.", indicatif::HumanCount(number)))?;
        }
        if self.faulty > 0 { Err(Unfinished(self.faulty).into()) } else { Ok(()) }
    }

    /// A reader that has seen enough must not end the run, nor turn its status into a success.
    fn print(&self, line: &str) -> anyhow::Result<()> {
        match self.stage.aside(|| output::bytes(format!("{}\n", printable(line)).as_bytes())) {
            Err(error) if error.is::<PipeClosed>() => Ok(()),
            outcome => outcome,
        }
    }
}

/// Such as `seq 7` or `seqs 7-9, 12`.
pub fn seqs(ranges: &[Seqs]) -> String {
    let each = ranges.iter().map(|range| match range.start() == range.end() {
        true => range.start().to_string(),
        false => format!("{}-{}", range.start(), range.end()),
    });
    let is_one = matches!(ranges, [only] if only.start() == only.end());
    format!("{} {}", if is_one { "seq" } else { "seqs" }, Vec::from_iter(each).join(", "))
}
