//! The lines of an incoming archive, read a bounded chunk at a time. The next chunk is parsed on
//! another thread while the last is stored.

use std::collections::VecDeque;

use annals_model::archive::{Line, MAX_LINE_BYTES, overlong};
use sha2::{Digest, Sha256};
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt},
    task::JoinHandle,
};

use super::at_line;
use crate::{
    Error, Result,
    fair::{
        self,
        memory::{Reservation, cost},
    },
};

/// A chunk ends with the line that crosses this size.
const CHUNK_BYTES: usize = 256 << 10;
/// A long line is read this much at a time.
const STEP_BYTES: usize = 1 << 20;

/// Parsed lines, each with its number.
pub(super) type Lines = VecDeque<(u64, Line)>;

/// A fault surfaces only after the lines before it, so the outcome does not depend on where the
/// chunks happen to end.
pub(super) struct Source<R> {
    reader: R,
    pub ready: Lines,
    /// How many of the exports so far do not match their digests.
    pub changed_exports: u64,
    parsing: Option<JoinHandle<Parsed>>,
    /// How the input ended, once it has.
    ending: Option<Result<()>>,
    /// For the lines that are ready, and for the chunk that follows.
    memory: Reservation,
    ready_bytes: usize,
}

/// A chunk's lines, where they leave the archive, and how it ended if it has.
type Parsed = (Framing, Lines, Option<Result<()>>);

impl<R: AsyncBufRead + Send + Unpin> Source<R> {
    pub fn new(reader: R) -> Self {
        let (ready, memory) = Default::default();
        Self {
            reader,
            ready,
            changed_exports: 0,
            parsing: None,
            ending: None,
            memory,
            ready_bytes: 0,
        }
    }

    /// The next line, which stays in `ready`. `None` at the proper end of the archive.
    pub async fn peek(&mut self) -> Result<Option<&Line>> {
        while self.ready.is_empty() {
            if let Some(ending) = &mut self.ending {
                return std::mem::replace(ending, Ok(())).map(|()| None);
            }
            self.refill().await?;
        }
        Ok(self.ready.front().map(|(_, line)| line))
    }

    pub async fn next(&mut self) -> Result<Option<(u64, Line)>> {
        self.peek().await?;
        Ok(self.ready.pop_front())
    }

    async fn refill(&mut self) -> Result<()> {
        let parsing = match self.parsing.take() {
            Some(parsing) => parsing,
            None => self.parse_chunk(Framing::default()).await,
        };
        let framing;
        (framing, self.ready, self.ending) = parsing.await.map_err(Error::backend)?;
        self.changed_exports = framing.changed_exports;
        if self.ending.is_none() {
            self.parsing = Some(self.parse_chunk(framing).await);
        }
        Ok(())
    }

    async fn parse_chunk(&mut self, mut framing: Framing) -> JoinHandle<Parsed> {
        let (chunk, stop) = self.read_chunk().await;
        self.ready_bytes = chunk.len();
        fair::start(move || {
            let mut lines = Lines::new();
            let ending = match (framing.parse(&chunk, &mut lines), stop) {
                (Err(fault), _) => Some(Err(at_line(framing.line)(fault))),
                (Ok(()), Some(Err(fault))) => Some(Err(at_line(framing.line + 1)(fault))),
                (Ok(()), Some(Ok(()))) => Some(framing.end().map_err(at_line(framing.line.max(1)))),
                (Ok(()), None) => None,
            };
            (framing, lines, ending)
        })
        .await
    }

    /// Whole lines, and what stopped the reading if it was not the chunk's size.
    async fn read_chunk(&mut self) -> (Vec<u8>, Option<Result<()>>) {
        let mut chunk = Vec::new();
        while chunk.len() < CHUNK_BYTES {
            let whole = chunk.len();
            let stop = match self.read_line(&mut chunk).await {
                Ok(0) => Ok(()),
                Ok(1..=MAX_LINE_BYTES) => continue,
                Ok(_) => Err(overlong(&chunk[whole..]).into()),
                Err(error) => Err(error),
            };
            chunk.truncate(whole);
            return (chunk, Some(stop));
        }
        (chunk, None)
    }

    /// Adds a line to `chunk`, or enough of one to show that it is too long. Returns its length.
    async fn read_line(&mut self, chunk: &mut Vec<u8>) -> Result<usize> {
        let start = chunk.len();
        loop {
            let step = STEP_BYTES.min(MAX_LINE_BYTES + 1 - (chunk.len() - start));
            if start == 0 || chunk.len() > start {
                let most = chunk.len().max(CHUNK_BYTES) + step;
                self.memory.resize(cost::lines(self.ready_bytes, most)).await?;
            }
            let read = (&mut self.reader).take(step as u64).read_until(b'\n', chunk).await;
            let read = read.map_err(|cause| {
                Error::Invalid(format!(
                    "the archive is damaged or was cut short here ({cause}); send it again whole"
                ))
            })?;
            if read == 0 || chunk.ends_with(b"\n") {
                return Ok(chunk.len() - start);
            }
        }
    }
}

/// Counts lines, and holds each export to the `end` line that its start promises.
#[derive(Default)]
struct Framing {
    line: u64,
    has_content: bool,
    /// The line of the `archive` that awaits its `end`, and the digest from there on.
    open: Option<(u64, Sha256)>,
    changed_exports: u64,
}

impl Framing {
    fn parse(&mut self, chunk: &[u8], lines: &mut Lines) -> Result<()> {
        for text in chunk.split_inclusive(|&byte| byte == b'\n') {
            self.line += 1;
            let line = Line::parse(text)?;
            self.frame(line.as_ref(), text)?;
            let Some(line) = line else { continue };
            match line {
                // An import starts a chain of its own.
                Line::Chain(_) | Line::Redaction(_) | Line::Actor(_) => {}
                // Evidence, which must not come back to life as a comment.
                Line::KeptComment(_) => {}
                Line::Start
                | Line::End { .. }
                | Line::Document(_)
                | Line::Entry(_)
                | Line::Snapshot(_)
                | Line::Comment(_)
                | Line::Version(_) => {
                    self.has_content = true;
                    lines.push_back((self.line, line));
                }
            }
        }
        Ok(())
    }

    fn frame(&mut self, line: Option<&Line>, text: &[u8]) -> Result<()> {
        match line {
            Some(Line::Start) => {
                self.check_closed()?;
                self.open = Some((self.line, Sha256::new()));
            }
            Some(Line::End { sha256 }) => {
                if let (Some((_, digest)), Some(stated)) = (self.open.take(), sha256) {
                    self.changed_exports += u64::from(hex::encode(digest.finalize()) != *stated);
                }
            }
            _ => {}
        }
        if let Some((_, digest)) = &mut self.open {
            digest.update(text);
        }
        Ok(())
    }

    fn end(&self) -> Result<()> {
        if !self.has_content {
            return Err(Error::invalid("the archive is empty; check the file that was sent"));
        }
        self.check_closed()
    }

    fn check_closed(&self) -> Result<()> {
        let Some((start, _)) = &self.open else { return Ok(()) };
        Err(Error::Invalid(format!(
            "the export that starts on line {start} was cut short: it has no `end` line, so its \
             last document was not stored; export it again"
        )))
    }
}
