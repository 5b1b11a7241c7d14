//! Writing documents out as an archive.

use std::sync::Arc;

use annals_model::{
    DocId, DocInfo, HoldId, Page, PageRequest,
    archive::{DocumentLine, Line, Writer},
};
use bytes::Bytes;
use futures_util::Stream;
use serde::Deserialize;

use super::{blocking, log::Log};
use crate::{
    CollabStorage, Documents, Error, Result,
    fair::{self, memory},
    pipe::{self, Pipe},
    storage::Act,
};

/// Lines are sent once they weigh this much.
const PIECE_BYTES: usize = 256 << 10;
/// Roughly what a line takes beside its payload.
const LINE_BYTES: usize = 100;

/// The documents of an export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Selection {
    All,
    One(DocId),
    /// What a legal hold covers, with the threads that holds have kept.
    Held(HoldId),
}

impl Selection {
    async fn page(
        &self,
        storage: &dyn CollabStorage,
        after: Option<DocId>,
    ) -> Result<Page<DocInfo, DocId>> {
        match self {
            Self::All => storage.list_docs("", PageRequest::after(after)).await,
            Self::One(id) => Ok(Page {
                items: vec![storage.info(id).await?.ok_or(Error::DocNotFound)?],
                next: None,
            }),
            // It goes on to an empty page, and so shows that the hold stood to the end.
            Self::Held(hold) => {
                let items = storage.list_held(*hold, PageRequest::after(after)).await?.items;
                Ok(Page { next: items.last().map(|doc| doc.id.clone()), items })
            }
        }
    }
}

/// Which snapshots an export has, beside each document's first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Snapshots {
    /// Those that replaying the entries cannot give.
    #[default]
    Needed,
    All,
}

/// Streams an archive in which each document is as it was at one moment.
///
/// An unknown document, or a storage that cannot list, fails here. A later failure is the
/// stream's last item, and the archive then has no `end` line. Dropping the stream stops the work.
pub async fn export(
    documents: Documents,
    selection: Selection,
) -> Result<impl Stream<Item = Result<Bytes>> + Send + 'static> {
    export_with(documents, selection, Snapshots::Needed).await
}

/// As [`export`], with a choice of snapshots.
pub async fn export_with(
    documents: Documents,
    selection: Selection,
    snapshots: Snapshots,
) -> Result<impl Stream<Item = Result<Bytes>> + Send + 'static> {
    let turn = fair::transfer().await?;
    let storage = documents.storage().clone();
    let first = selection.page(&*storage, None).await?;
    let act = match &selection {
        Selection::All => Act::Export(None),
        Selection::One(id) => Act::Export(Some(id)),
        Selection::Held(hold) => Act::ExportHeld(*hold),
    };
    storage.witness(act).await?;
    pipe::spawn(turn, move |pipe| async move {
        let mut out = Output {
            storage: storage.clone(),
            writer: Some(Writer::start()),
            lines: Vec::new(),
            bytes: 0,
            pipe,
        };
        let mut page = first;
        loop {
            for doc in page.items {
                let found =
                    write_document(&*storage, &doc.id, &selection, snapshots, &mut out).await?;
                memory::trim();
                // One of many that was deleted since it was listed is simply not among them.
                if !found && matches!(selection, Selection::One(_)) {
                    return Err(Error::DocNotFound);
                }
            }
            if page.next.is_none() {
                return out.send(true).await;
            }
            page = selection.page(&*storage, page.next).await?;
        }
    })
    .await
}

/// Each snapshot follows its entry, then come named versions, comments and kept threads.
///
/// False if there is no such document.
async fn write_document(
    storage: &dyn CollabStorage,
    id: &DocId,
    selection: &Selection,
    snapshots: Snapshots,
    out: &mut Output,
) -> Result<bool> {
    let Some(mut reader) = storage.reader(id).await? else { return Ok(false) };
    let doc = reader.doc().clone();
    let start = reader.snapshot_at(doc.earliest_seq).await?;
    let line = DocumentLine::new(&doc, start, reader.floor_time());
    out.push(line.start.state.size(), Line::Document(line)).await?;

    let mut log = Log::start(&mut *reader, out).await?;
    if snapshots == Snapshots::Needed && matches!(doc.format.replayer(), Ok(Some(_))) {
        log.write_through(doc.head_seq, &mut *reader, out).await?;
    }
    while log.at < doc.head_seq {
        let snapshots = reader.snapshots_after(log.at).await?;
        if snapshots.is_empty() {
            log.write_through(doc.head_seq, &mut *reader, out).await?;
        }
        for snapshot in snapshots {
            log.write_through(snapshot.seq, &mut *reader, out).await?;
            out.push(snapshot.state.size(), Line::Snapshot(snapshot)).await?;
        }
    }

    let mut name = None;
    while let Some(version) = reader.version_after(name).await? {
        name = Some(version.name.clone());
        out.push(version.state.size(), Line::Version(version.into())).await?;
    }

    let mut after = None;
    loop {
        let page = reader.comments(PageRequest::after(after)).await?;
        for thread in page.items {
            out.push(thread.json().size(), Line::Comment(thread)).await?;
        }
        after = page.next;
        if after.is_none() {
            break;
        }
    }

    let mut rest = matches!(selection, Selection::Held(_)).then_some(None);
    while let Some(after) = rest {
        let page = reader.kept_threads(after).await?;
        for kept in page.items {
            out.push(kept.thread.json().size(), Line::KeptComment(kept)).await?;
        }
        rest = page.next.map(Some);
    }
    Ok(true)
}

/// Gathers lines into pieces, and sends each as fast as the consumer takes it.
pub(super) struct Output {
    storage: Arc<dyn CollabStorage>,
    /// `None` once the archive has ended.
    writer: Option<Writer>,
    lines: Vec<Line>,
    bytes: usize,
    pipe: Pipe,
}

impl Output {
    pub async fn push(&mut self, size: usize, line: Line) -> Result<()> {
        self.lines.push(line);
        self.bytes += size + LINE_BYTES;
        if self.bytes < PIECE_BYTES { Ok(()) } else { self.send(false).await }
    }

    async fn send(&mut self, is_last: bool) -> Result<()> {
        let mut writer = self.writer.take().expect("nothing follows the last piece");
        let lines = std::mem::take(&mut self.lines);
        let (mut piece, writer) = blocking(move || {
            lines.iter().for_each(|line| writer.write(line));
            Ok((writer.take(), writer))
        })
        .await?;
        if is_last {
            let seal = self.storage.sign_export(writer.digest()).await?;
            piece.extend(writer.finish(seal.as_ref()));
        } else {
            (self.writer, self.bytes) = (Some(writer), 0);
        }
        self.pipe.send(piece).await
    }
}
