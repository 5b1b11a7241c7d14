//! Reading an archive into a storage, one document at a time.

use std::{mem, slice};

use annals_model::{
    Budget, Limit, Snapshot, Thread, Timestamp,
    archive::{DocumentLine, Imported, Line},
};
use tokio::io::AsyncBufRead;

use super::{
    at_line, blocking,
    draft::Draft,
    overlap::Overlap,
    source::Source,
    target::{Outcome, Target},
    versions::add_version,
};
use crate::{
    Documents, Error, Result,
    fair::{self, memory},
    room::Version,
    storage::Range,
    world,
};

/// How an import departs from the usual. Start from `default()`.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    /// Also imports ids that were erased.
    pub recreate: bool,
}

/// Stores what `archive` has and the storage lacks.
///
/// Each document is stored whole or not at all, and those before a failure stay: importing the
/// corrected archive skips them. Once it has begun, every error is an [`Error::AtLine`].
pub async fn import(
    documents: &Documents,
    archive: impl AsyncBufRead + Send + Unpin,
    options: ImportOptions,
) -> Result<Imported> {
    let began = world::now();
    let _turn = fair::transfer().await?;
    memory::scope(import_documents(documents, archive, options, began)).await
}

async fn import_documents(
    documents: &Documents,
    archive: impl AsyncBufRead + Send + Unpin,
    options: ImportOptions,
    began: annals_model::Timestamp,
) -> Result<Imported> {
    let (archive, _held) = super::read_ahead::read_ahead(archive).await?;
    let (mut source, mut imported) = (Source::new(archive), Imported::default());
    while let Some((number, line)) = source.next().await? {
        let outcome = match line {
            Line::Document(line) => {
                import_document(documents, line, &mut source, &options, began).await
            }
            Line::Start
            | Line::End { .. }
            | Line::Chain(_)
            | Line::Redaction(_)
            | Line::Actor(_)
            | Line::KeptComment(_) => continue,
            Line::Entry(_) | Line::Snapshot(_) | Line::Comment(_) | Line::Version(_) => Err(
                Error::invalid("this line belongs to no document; put a `document` line before it"),
            ),
        };
        imported += outcome.map_err(at_line(number))?;
        memory::trim();
    }
    Ok(Imported { changed_exports: source.changed_exports, ..imported })
}

async fn import_document(
    documents: &Documents,
    mut line: DocumentLine,
    source: &mut Source<impl AsyncBufRead + Send + Unpin>,
    options: &ImportOptions,
    began: Timestamp,
) -> Result<Imported> {
    let (id, policy) = (line.id.clone(), documents.policy());
    let overlap = Overlap::find(documents, &line).await;
    // In this order, an erasure in between is not mistaken for a free id.
    let ids = slice::from_ref(&id);
    if !options.recreate && !documents.storage().erased_among(ids).await?.is_empty() {
        return skip_erased(source).await;
    }
    let overlap = overlap?;
    if overlap.is_none() {
        line.format.get_or_insert_with(|| documents.default_format().clone());
    }
    if line.seq_at.is_some() {
        line.created_at = line.created_at.or(line.seq_at);
        line.seq_at = line.seq_at.max(line.created_at);
    }
    let mut target = Target::new(&**documents.storage(), overlap.is_none(), line.seq_at);
    let mut draft = Draft::open(line, overlap, policy).await?;

    loop {
        draft.reserve().await?;
        draft = match source.peek().await? {
            None | Some(Line::Start | Line::End { .. } | Line::Document(_)) => break,
            Some(Line::Entry(_)) => add_entries(documents, draft, source).await?,
            Some(_) => match source.ready.pop_front() {
                Some((number, Line::Snapshot(snapshot))) => {
                    add_snapshot(draft, snapshot, &mut target).await.map_err(at_line(number))?
                }
                Some((number, Line::Comment(thread))) => {
                    add_comment(draft, number, thread, &mut target).await?
                }
                Some((number, Line::Version(version))) => {
                    add_version(draft, number, version, &mut target)
                        .await
                        .map_err(at_line(number))?
                }
                _ => unreachable!("the other types of line are matched above"),
            },
        };
        if draft.can_write() && draft.batch.is_full() {
            let batch = mem::take(&mut draft.batch);
            target.write(draft.stage(), batch).await?;
        } else if Limit::RequestBytes.check(draft.batch.bytes()).is_err() {
            return Err(Error::invalid(
                "over 64 MiB of this document's comments, snapshots and versions come before its \
                 first new entry; move them after its entries",
            ));
        }
    }

    let batch = mem::take(&mut draft.batch);
    let outcome = target.commit(draft.stage(), batch, began).await?;
    if outcome == Outcome::Erased {
        let skipped = draft.counts.skipped + draft.counts.entries;
        return Ok(Imported { skipped, skipped_documents: 1, erased: 1, ..Imported::default() });
    }
    let is_changed = outcome == Outcome::Stored;
    if is_changed && let Err(error) = documents.storage().retain(&id, policy.keep_snapshots).await {
        tracing::warn!(error = %error.for_log(), "pruning after an import failed; the next snapshot tries again");
    }
    let (changed, unchanged) = (u64::from(is_changed), u64::from(!is_changed));
    Ok(Imported { documents: changed, skipped_documents: unchanged, ..draft.counts })
}

async fn skip_erased(source: &mut Source<impl AsyncBufRead + Send + Unpin>) -> Result<Imported> {
    let mut counts = Imported { skipped_documents: 1, erased: 1, ..Imported::default() };
    loop {
        match source.peek().await? {
            None | Some(Line::Start | Line::End { .. } | Line::Document(_)) => return Ok(counts),
            Some(line) => counts.skipped += u64::from(matches!(line, Line::Entry(_))),
        }
        source.ready.pop_front();
    }
}

async fn add_entries<R>(
    documents: &Documents,
    mut draft: Draft,
    source: &mut Source<R>,
) -> Result<Draft> {
    let at = draft.at();
    if let Some(overlap) = draft.overlap.as_mut().filter(|overlap| overlap.is_behind(at)) {
        overlap.fetch(documents, at).await?;
    }
    draft.make_room_for(&source.ready).await?;
    let mut lines = mem::take(&mut source.ready);
    (draft, source.ready) =
        blocking(move || draft.add_entries(&mut lines).map(|()| (draft, lines))).await?;
    Ok(draft)
}

async fn add_snapshot(
    mut draft: Draft,
    snapshot: Snapshot,
    target: &mut Target<'_>,
) -> Result<Draft> {
    let seq = snapshot.seq;
    draft.check_reached(seq)?;
    let stored = draft.overlap.as_ref().filter(|overlap| seq <= overlap.doc.head_seq);
    if let Some(replayer) = draft.replayer() {
        // The stored part of a replayed history has the snapshots that it needs.
        let is_wanted = stored.is_none();
        let earlier = if seq == draft.at() {
            None
        } else if is_wanted {
            let batch = mem::take(&mut draft.batch);
            let (base, entries) = target.write(draft.stage(), batch).await?.version(seq).await?;
            Some(Version::open(replayer, base).await?.advance(entries).await?)
        } else {
            return Ok(draft);
        };
        draft.make_room_to_match(Some(&snapshot.state)).await?;
        return blocking(move || {
            draft.check_content(&snapshot, earlier)?;
            if is_wanted {
                draft.batch.add_snapshot(snapshot);
            }
            Ok(draft)
        })
        .await;
    }
    if let Some(overlap) = stored {
        overlap.check_snapshot(&snapshot)?;
        if seq <= overlap.doc.earliest_seq {
            return Ok(draft);
        }
        if let Some(storage) = target.stored() {
            let slice =
                storage.history(&overlap.doc.id, Range::new(seq, seq), Budget::NONE).await?;
            if slice.is_some_and(|slice| slice.snapshot.seq == seq) {
                return Ok(draft);
            }
        }
    }
    draft.batch.add_snapshot(snapshot);
    Ok(draft)
}

async fn add_comment(
    mut draft: Draft,
    line: u64,
    thread: Thread,
    target: &mut Target<'_>,
) -> Result<Draft> {
    let is_stored = match (target.stored(), &draft.overlap) {
        (Some(storage), Some(overlap)) => {
            storage.comment(&overlap.doc.id, thread.id()).await?.is_some()
        }
        _ => false,
    };
    if !is_stored {
        draft.batch.add_thread(line, thread);
    }
    Ok(draft)
}
