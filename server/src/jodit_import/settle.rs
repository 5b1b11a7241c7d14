//! Taking up one document until both sides agree, or it is known why they cannot.

use std::{collections::BTreeSet, slice};

use annals_model::DocId;

use super::{
    Move,
    batch::{Batch, Sent},
    compare::{Comparison, Lack, compare},
    copy::trouble,
    gaps::{self, START_OVER},
    mend::Round,
    report::seqs,
    source::{Outline, Steps},
    stored::Export,
};

/// After this many, a document is changing faster than it can be followed.
const ROUNDS: usize = 6;

impl Move {
    /// Whatever is written is compared again, so a verdict rests on what Annals gives back.
    pub(super) async fn settle(
        &mut self,
        doc: &Outline,
        mut seen: Option<Comparison>,
    ) -> anyhow::Result<()> {
        let id: DocId = match doc.id.parse() {
            Ok(id) => id,
            Err(error) => {
                let fault = format!("{error}; change the id in the source and run again");
                return self.report.faulty(doc, None, &[fault]);
            }
        };
        let (mut newer, mut saved) = (None, BTreeSet::new());
        for _ in 0..ROUNDS {
            let (mut round, current) = (Round::default(), newer.as_ref().unwrap_or(doc));
            let sent = self.work(&id, current, seen.as_mut(), &mut saved, &mut round).await?;
            let is_stale = seen.as_ref().is_some_and(|seen| seen.is_stale);
            if is_stale || matches!(sent, Some(Sent::Changed)) {
                newer = self.source.outlines(slice::from_ref(&doc.id)).await?.pop();
                saved.clear();
                if newer.is_none() {
                    return self.report.note(doc, "it was deleted from the source during this run");
                }
            } else if matches!(sent, Some(Sent::Erased)) && seen.is_none() {
                return self.report.erased(doc);
            } else if !round.has_written {
                return self.judge(current, seen, round.faults);
            }
            seen = self.compare_one(newer.as_ref().unwrap_or(doc)).await?;
        }
        let fault = "it kept changing while it was compared; run again".to_owned();
        self.report.faulty(doc, seen.as_ref().map(|seen| &seen.kept), &[fault])
    }

    pub(super) async fn compare_one(
        &mut self,
        doc: &Outline,
    ) -> anyhow::Result<Option<Comparison>> {
        let Ok(id) = doc.id.parse() else { return Ok(None) };
        let mut export = Export::open(&self.client, Some(&id)).await?;
        let mut steps = Steps::new(&self.source, vec![(doc, Some(0.into()..=doc.head))]);
        compare(doc, &mut export, &mut steps, 0, &mut self.report.stage).await
    }

    /// Writes what may be written, and notes what may not.
    async fn work(
        &mut self,
        id: &DocId,
        doc: &Outline,
        mut seen: Option<&mut Comparison>,
        saved: &mut BTreeSet<String>,
        round: &mut Round,
    ) -> anyhow::Result<Option<Sent>> {
        if let Some(seen) = &mut seen {
            let differs =
                |seen: &Comparison| seen.snapshots.values().any(|it| *it == Lack::Different);
            let is_ahead = seen.kept.head > doc.head;
            let conflict = match seen.conflict {
                Some((seq, what)) => Some(format!("the entry at seq {seq} differs in its {what}")),
                None => (is_ahead && seen.entries == 0 && differs(seen))
                    .then(|| "its content differs".to_owned()),
            };
            round.faults.extend(conflict.map(|conflict| {
                format!(
                    "{conflict}, so the two sides have different histories; to take the source's, \
                     keep an export, {START_OVER}"
                )
            }));
            if is_ahead || seen.is_stale || seen.conflict.is_some() {
                return Ok(None);
            }
            self.mend_snapshots(id, doc, seen, round).await?;
            if seen.entries == 0 && differs(seen) {
                return Ok(None);
            }
            self.mend_threads(id, doc, seen, saved, round).await?;
        }
        let kept = seen.map(|seen| &seen.kept);
        let Some(span) = self.span(doc, kept) else { return Ok(None) };
        let (mut steps, mut batch) =
            (Steps::new(&self.source, vec![(doc, Some(span))]), Batch::new());
        let sent = match self.copy(doc, kept, &mut steps, 0, &mut batch).await? {
            None => trouble(self.send(&mut batch).await?),
            sent => sent,
        };
        match &sent {
            Some(Sent::Refused(why)) => round.faults.push(why.clone()),
            Some(Sent::Erased) => round.faults.push(
                "its id was once erased, so it is extended only with --recreate; add --only to \
                 keep other erased documents out"
                    .to_owned(),
            ),
            sent => round.has_written |= sent.is_none(),
        }
        Ok(sent)
    }

    fn judge(
        &mut self,
        doc: &Outline,
        seen: Option<Comparison>,
        mut faults: Vec<String>,
    ) -> anyhow::Result<()> {
        let kept = seen.as_ref().map(|seen| &seen.kept);
        faults.extend(gaps::faults(doc, kept));
        if let (Some(kept), Some(wanted)) = (kept, &self.options.format)
            && kept.format != *wanted
        {
            faults.push(format!(
                "Annals has it as `{}`, not `{wanted}`; to change that, {START_OVER}",
                kept.format
            ));
        }
        let Some(seen) = seen.as_ref().filter(|_| faults.is_empty()) else {
            return self.report.faulty(doc, kept, &faults);
        };
        let (earliest, gaps) = (seen.kept.earliest, gaps::gaps(doc));
        if !gaps.is_empty() {
            let note = format!("the source's log has a gap at {}; Annals has those", seqs(&gaps));
            self.report.note(doc, &note)?;
        }
        self.report.agreed(doc, seen, doc.snapshots.first().is_some_and(|seq| *seq < earliest))
    }
}
