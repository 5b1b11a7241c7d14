//! Sending what Annals lacks of one document's log, in stretches that are each stored on their own.

use annals_model::{
    At, DocId, FormatName, Json, Seq, Snapshot, Timestamp,
    archive::{DocumentLine, Line},
};

use super::{
    Move,
    batch::{Batch, Part, Sent},
    gaps,
    retry::of_document,
    source::{Outline, Seqs, Steps},
    stored::Kept,
};

impl Move {
    /// The seqs to read: those that Annals lacks, and before them the one that both sides must share.
    pub(super) fn span(&self, doc: &Outline, kept: Option<&Kept>) -> Option<Seqs> {
        doc.id.parse::<DocId>().ok().filter(|_| self.options.covers(doc))?;
        match kept {
            None => gaps::first_span(doc, self.options.up_to_gaps),
            Some(kept) => {
                let end = gaps::reach(doc, kept.head);
                (end > kept.head).then_some(kept.head..=end)
            }
        }
    }

    /// A document that fits one stretch may stay in `batch`. `None` unless it has gone wrong.
    pub(super) async fn copy(
        &mut self,
        doc: &Outline,
        kept: Option<&Kept>,
        steps: &mut Steps<'_>,
        index: usize,
        batch: &mut Batch,
    ) -> anyhow::Result<Option<Sent>> {
        let Some(span) = self.span(doc, kept) else { return Ok(None) };
        let (id, end, is_new) = (doc.id.parse::<DocId>()?, *span.end(), kept.is_none());
        let (mut part, mut kept) = match kept {
            Some(kept) => (None, kept.clone()),
            None => match self.begin(&id, doc, &span, steps, index).await? {
                Ok((part, kept)) => (Some(part), kept),
                Err(sent) => return Ok(Some(sent)),
            },
        };
        loop {
            let mut stretch = match part.take() {
                Some(part) => part,
                None => match self.join(&id, doc, &kept, steps, index).await? {
                    Ok(part) => part,
                    Err(sent) => return Ok(Some(sent)),
                },
            };
            let from = kept.head;
            while kept.head < end && (kept.head == from || !stretch.is_full()) {
                let seq = kept.head.plus(1);
                let step = steps.at(index, seq).await?;
                let mut entry = match &step.entry {
                    Some(Ok(entry)) => entry.clone(),
                    Some(Err(error)) => return Ok(Some(unfit("entry", seq, error))),
                    None => return Ok(Some(Sent::Changed)),
                };
                entry.created_at = entry.created_at.max(kept.updated_at);
                (kept.head, kept.updated_at) = (seq, entry.created_at);
                stretch.push(&Line::Entry(entry.into()));
                if let Some(Ok(state)) = &step.snapshot {
                    stretch.push(&Line::Snapshot(Snapshot { seq, state: state.clone() }));
                }
            }
            self.report.stage.advance(0, kept.head.since(from));
            if kept.head == end {
                for thread in doc.threads.values().flatten().filter(|_| is_new) {
                    stretch.push(&Line::Comment(thread.clone()));
                }
                batch.push(stretch);
                return match batch.is_full() {
                    true => self.send(batch).await.map(trouble),
                    false => Ok(None),
                };
            }
            // Alone, since the next stretch depends on what becomes of this one.
            self.send(batch).await?;
            batch.push(stretch);
            if let Some(sent) = trouble(self.send(batch).await?) {
                return Ok(Some(sent));
            }
        }
    }

    /// The opening of a new document.
    async fn begin(
        &self,
        id: &DocId,
        doc: &Outline,
        span: &Seqs,
        steps: &mut Steps<'_>,
        index: usize,
    ) -> anyhow::Result<Result<(Part, Kept), Sent>> {
        let seq = *span.start();
        let state = match &steps.at(index, seq).await?.snapshot {
            Some(Ok(state)) => state.clone(),
            Some(Err(error)) => return Ok(Err(unfit("snapshot", seq, error))),
            None => return Ok(Err(Sent::Changed)),
        };
        // The first entry keeps its time, even if the document's row is younger.
        let mut created_at = doc.created_at;
        if seq < *span.end()
            && let Some(Ok(first)) = &steps.at(index, seq.plus(1)).await?.entry
        {
            created_at = created_at.min(first.created_at);
        }
        let format = self.options.format.clone().unwrap_or(FormatName::OPAQUE);
        let part = opening(id, &format, Some(created_at), Snapshot { seq, state });
        Ok(Ok((part, Kept { format, earliest: seq, head: seq, updated_at: created_at })))
    }

    /// The opening of a stretch that goes on from the stored head. It repeats the source's entry
    /// there, or else its snapshot, so that the server refuses to extend another history.
    async fn join(
        &self,
        id: &DocId,
        doc: &Outline,
        kept: &Kept,
        steps: &mut Steps<'_>,
        index: usize,
    ) -> anyhow::Result<Result<Part, Sent>> {
        let step = steps.at(index, kept.head).await?;
        let entry = step.entry.clone().and_then(Result::ok).filter(|_| kept.head > kept.earliest);
        let seq = kept.head.minus(entry.is_some().into());
        // On `opaque`, the server reads the opening's content only where it has a snapshot, or
        // if it may create the document anew.
        let may_be_read = kept.format != FormatName::OPAQUE
            || self.recreate
            || entry.is_none()
            || seq == kept.earliest
            || doc.has_snapshot(seq);
        let state = match &step.snapshot {
            Some(Ok(state)) if entry.is_none() => state.clone(),
            _ if !may_be_read => Json::parse("null")?,
            _ => match self.client.state(id, At::Seq(seq)).await {
                Ok(Some(stored)) => stored.state,
                Ok(None) => return Ok(Err(Sent::Changed)),
                Err(error) if error.code() == Some("not_replayable") => Json::parse("null")?,
                Err(error) => return Ok(of_document(error).map(|_| Err(Sent::Changed))?),
            },
        };
        let mut part = opening(id, &kept.format, None, Snapshot { seq, state });
        if let Some(entry) = entry {
            part.push(&Line::Entry(entry.into()));
        }
        Ok(Ok(part))
    }
}

fn opening(
    id: &DocId,
    format: &FormatName,
    created_at: Option<Timestamp>,
    start: Snapshot,
) -> Part {
    let (id, format, mut part) = (id.clone(), Some(format.clone()), Part::new());
    part.push(&Line::Document(DocumentLine { id, format, created_at, start, seq_at: None }));
    part
}

pub fn trouble(sent: Sent) -> Option<Sent> {
    (!matches!(sent, Sent::Stored)).then_some(sent)
}

fn unfit(row: &str, seq: Seq, error: &annals_model::InputError) -> Sent {
    Sent::Refused(format!(
        "Annals cannot take the {row} at seq {seq} ({error}); correct that row and run again"
    ))
}
