//! Many documents in one request, of which any may be refused without stopping the others.

use std::io;

use annals_client::ImportOptions;
use annals_model::archive::{Line, Writer};
use bytes::Bytes;
use futures_util::stream;

use super::{
    Move,
    retry::{of_document, patiently},
};

/// A request is sent once it has either. It is also the most that an interruption loses.
const BYTES: usize = 4 << 20;
const LINES: u64 = 10_000;

/// What became of a document that was to be sent.
pub enum Sent {
    Stored,
    Erased,
    /// Rows were pruned or deleted since the outline, on either side.
    Changed,
    Refused(String),
}

/// The lines of one document, or of its next stretch.
pub struct Part {
    writer: Writer,
    pieces: Vec<u8>,
    lines: u64,
}

impl Part {
    pub fn new() -> Self {
        let mut writer = Writer::start();
        // Without the line that opens an export, parts can be sent in any company.
        writer.take();
        Self { writer, pieces: Vec::new(), lines: 0 }
    }

    pub fn push(&mut self, line: &Line) {
        self.writer.write(line);
        self.pieces.extend(self.writer.take());
        self.lines += 1;
    }

    pub fn is_full(&self) -> bool {
        self.pieces.len() >= BYTES || self.lines >= LINES
    }
}

/// Parts that wait to be sent, each with its number of lines.
pub struct Batch(Vec<(Bytes, u64)>);

impl Batch {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn push(&mut self, part: Part) {
        self.0.push((part.pieces.into(), part.lines));
    }

    pub fn is_full(&self) -> bool {
        self.0.iter().map(|(bytes, _)| bytes.len()).sum::<usize>() >= BYTES
            || self.0.iter().map(|(_, lines)| lines).sum::<u64>() >= LINES
    }
}

impl Move {
    /// Empties `batch`. The outcome is that of its part, if it had only one.
    pub(super) async fn send(&mut self, batch: &mut Batch) -> anyhow::Result<Sent> {
        let (mut parts, mut outcome) = (std::mem::take(&mut batch.0), Sent::Stored);
        let options = ImportOptions { recreate: self.recreate };
        while !parts.is_empty() {
            let body = || Vec::from_iter(parts.iter().map(|part| io::Result::Ok(part.0.clone())));
            let problem =
                match patiently(|| self.client.import(stream::iter(body()), options)).await {
                    Ok(imported) => {
                        return Ok(if imported.erased > 0 { Sent::Erased } else { outcome });
                    }
                    Err(error) => of_document(error)?,
                };
            // The parts before the line at fault are stored, and those after it were not read.
            let Some(line) = problem.field::<u64>("line") else { return Err(problem.into()) };
            let mut end = 0;
            let refused = parts.iter().position(|(_, lines)| {
                end += lines;
                line <= end
            });
            parts.drain(..=refused.unwrap_or(parts.len() - 1));
            let detail = problem.detail.trim_start_matches(&format!("line {line}: "));
            // What follows the cause is advice about an archive.
            let cause = detail.rsplit_once("; ").map_or(detail, |(cause, _)| cause);
            outcome = Sent::Refused(match problem.code.as_str() {
                "invalid_patch" | "invalid_snapshot" => format!(
                    "it does not replay in its format: {cause}; correct the source, or import it \
                     as `opaque`"
                ),
                code => format!("Annals refused it: {cause} ({code})"),
            });
        }
        Ok(outcome)
    }
}
