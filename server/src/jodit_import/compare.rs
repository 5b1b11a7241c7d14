//! Comparing one document, as Annals exports it, with the source's rows.

use std::collections::BTreeMap;

use annals_model::{
    FormatName, Json, Seq, Snapshot, Thread, Timestamp,
    archive::{EntryLine, Line},
};

use super::{
    source::{Outline, Steps},
    stored::{Export, Kept},
};
use crate::terminal::progress::Stage;

/// How a stored document stands to the source's.
pub struct Comparison {
    pub kept: Kept,
    /// The entries that both sides have, and that are equal.
    pub entries: u64,
    /// Those of them that have the time of the entry before, as their own is earlier.
    pub retimed: u64,
    /// The first entry that differs, and in what.
    pub conflict: Option<(Seq, &'static str)>,
    /// The source's snapshots within the stored history that Annals does not have as they are.
    pub snapshots: BTreeMap<Seq, Lack>,
    /// Annals' threads, by id.
    pub threads: BTreeMap<String, Thread>,
    /// The source has lost rows since the outline, so this says too little.
    pub is_stale: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lack {
    Absent,
    Different,
}

/// `None` if Annals does not have the document.
pub async fn compare(
    doc: &Outline,
    export: &mut Export,
    steps: &mut Steps<'_>,
    index: usize,
    stage: &mut Stage,
) -> anyhow::Result<Option<Comparison>> {
    let Some(first) = export.seek(&doc.id).await? else { return Ok(None) };
    let earliest = first.start.seq;
    let format = first.format.unwrap_or(FormatName::OPAQUE);
    let updated_at = first.created_at.unwrap_or(Timestamp::MIN);
    let mut seen = Comparison {
        kept: Kept { format, earliest, head: earliest, updated_at },
        entries: 0,
        retimed: 0,
        conflict: None,
        snapshots: doc.snapshots.iter().map(|seq| (*seq, Lack::Absent)).collect(),
        threads: BTreeMap::new(),
        is_stale: false,
    };
    let mut next = Some(Line::Snapshot(first.start));
    while let Some(line) = next {
        match line {
            Line::Entry(stored) => {
                let (seq, time) = (stored.seq, stored.created_at.unwrap_or(Timestamp::MIN));
                if doc.has_entry(seq) && seen.conflict.is_none() {
                    seen.compare_entry(stored, time, steps, index).await?;
                    stage.advance(0, 1);
                }
                (seen.kept.head, seen.kept.updated_at) = (seq, time);
            }
            Line::Snapshot(Snapshot { seq, state }) if doc.has_snapshot(seq) => {
                match &steps.at(index, seq).await?.snapshot {
                    Some(Ok(theirs)) if is_same(&seen.kept.format, &state, theirs) => {
                        seen.snapshots.remove(&seq);
                    }
                    Some(_) => drop(seen.snapshots.insert(seq, Lack::Different)),
                    None => seen.is_stale = true,
                }
            }
            Line::Comment(thread) => drop(seen.threads.insert(thread.id().to_string(), thread)),
            _ => {}
        }
        next = export.line().await?;
    }
    let kept = earliest..=seen.kept.head;
    seen.snapshots.retain(|seq, _| kept.contains(seq));
    Ok(Some(seen))
}

impl Comparison {
    async fn compare_entry(
        &mut self,
        stored: EntryLine,
        time: Timestamp,
        steps: &mut Steps<'_>,
        index: usize,
    ) -> anyhow::Result<()> {
        let seq = stored.seq;
        // The time before the first kept entry may have been pruned.
        let before = if self.kept.head == self.kept.earliest { time } else { self.kept.updated_at };
        match &steps.at(index, seq).await?.entry {
            None => self.is_stale = true,
            Some(Ok(theirs)) if theirs.patches == stored.patches => {
                if !stored.has_author_of(theirs) {
                    self.conflict = Some((seq, "author"));
                } else if time != theirs.created_at.max(before) {
                    self.conflict = Some((seq, "time"));
                } else {
                    self.entries += 1;
                    self.retimed += u64::from(time != theirs.created_at);
                }
            }
            Some(_) => self.conflict = Some((seq, "content")),
        }
        Ok(())
    }
}

/// The server spells the snapshots that it takes itself in its own way.
fn is_same(format: &FormatName, ours: &Json, theirs: &Json) -> bool {
    let has_same_content = || format.replayer().ok()??.open(ours).ok()?.matches(theirs).ok();
    ours == theirs || has_same_content() == Some(true)
}
