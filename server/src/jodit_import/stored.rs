//! Annals' side: how much of a document it keeps, and its content as an export gives it.

use std::{io, pin::Pin};

use annals_client::{Client, ExportOptions, Listed};
use annals_model::{
    DocId, FormatName, Seq, Timestamp,
    archive::{DocumentLine, Line},
};
use futures_util::TryStreamExt;
use tokio::io::{AsyncBufRead, AsyncBufReadExt};
use tokio_util::io::StreamReader;

#[derive(Clone)]
pub struct Kept {
    pub format: FormatName,
    pub earliest: Seq,
    pub head: Seq,
    pub updated_at: Timestamp,
}

impl From<Listed> for Kept {
    fn from(Listed { format, earliest_seq, head_seq, updated_at, .. }: Listed) -> Self {
        Self { format, earliest: earliest_seq, head: head_seq, updated_at }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("the export that the source is compared with broke off ({0}); run this command again")]
pub struct Broken(String);

/// An export, line by line. Once it has failed, every call does.
pub struct Export {
    bytes: Pin<Box<dyn AsyncBufRead>>,
    next: Result<Option<Line>, Broken>,
}

impl Export {
    /// Of one document or of all. That of an unknown document is empty.
    pub async fn open(client: &Client, doc: Option<&DocId>) -> anyhow::Result<Self> {
        let options = ExportOptions { doc: doc.cloned(), hold: None, all_snapshots: true };
        match client.export_with(options).await {
            Err(error) if error.code() == Some("doc_not_found") => Ok(Self::empty()),
            pieces => {
                let bytes = Box::pin(StreamReader::new(pieces?.map_err(io::Error::other)));
                Ok(Self { bytes, next: Ok(None) })
            }
        }
    }

    /// Stands in where each document is to be exported on its own.
    pub fn unopened() -> Self {
        Self { next: Err(Broken("it was not opened".into())), ..Self::empty() }
    }

    fn empty() -> Self {
        Self { bytes: Box::pin(tokio::io::empty()), next: Ok(Some(Line::End { sha256: None })) }
    }

    /// Moves on to the document `id` and gives its first line, if the export has it.
    pub async fn seek(&mut self, id: &str) -> Result<Option<DocumentLine>, Broken> {
        let is_due = |line: &Line| match line {
            Line::Document(doc) => doc.id.as_str() <= id,
            other => !matches!(other, Line::End { .. }),
        };
        loop {
            match self.next_if(is_due).await? {
                Some(Line::Document(doc)) if doc.id.as_str() == id => return Ok(Some(doc)),
                Some(_) => {}
                None => return Ok(None),
            }
        }
    }

    /// The next line of the document at hand.
    pub async fn line(&mut self) -> Result<Option<Line>, Broken> {
        self.next_if(|line| !matches!(line, Line::Document(_) | Line::End { .. })).await
    }

    async fn next_if(&mut self, is_wanted: impl Fn(&Line) -> bool) -> Result<Option<Line>, Broken> {
        if matches!(self.next, Ok(None)) {
            self.next = self.read().await.map(Some).map_err(|error| Broken(error.to_string()));
        }
        Ok(self.next.as_mut().map_err(|broken| broken.clone())?.take_if(|line| is_wanted(line)))
    }

    async fn read(&mut self) -> anyhow::Result<Line> {
        let mut text = Vec::new();
        self.bytes.read_until(b'\n', &mut text).await?;
        Line::parse(&text)?.ok_or_else(|| anyhow::anyhow!("it has no end"))
    }
}
