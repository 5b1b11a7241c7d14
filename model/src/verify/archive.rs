//! Verifying exports line by line: every byte against the signature, and each document's chain.

use sha2::{Digest, Sha256};

use super::{
    Failure,
    document::{Compared, Document},
    key_named,
};
use crate::{
    TenantId,
    archive::{DocumentLine, Line, Seal, Writer},
    chain::Hash,
    governance::{Checkpoint, Finding},
    signature::{PublicKey, Signed},
};

/// Whether a file with this first line is an archive rather than signed statements.
pub fn is_archive(first_line: &[u8]) -> bool {
    matches!(Line::parse(first_line), Ok(Some(_)))
}

/// An export that is as it was signed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Export {
    pub tenant_id: TenantId,
    pub key_id: String,
    pub documents: u64,
    pub entries: u64,
    /// `None` unless it holds the checkpoint's document.
    pub compared: Option<Compared>,
}

/// Takes the lines of any number of exports. It keeps one line's worth of them in memory.
pub struct ArchiveCheck<'a> {
    keys: &'a [PublicKey],
    checkpoint: Option<&'a Checkpoint>,
    line: u64,
    open: Option<Open>,
    exports: Vec<Export>,
}

/// An export that awaits its `end` line.
#[derive(Default)]
struct Open {
    digest: Sha256,
    documents: u64,
    entries: u64,
    /// A document line that awaits its chain.
    opening: Option<DocumentLine>,
    document: Option<Document>,
    /// Told only once the signature has shown that the file itself is sound.
    compared: Option<Result<Compared, Finding>>,
}

impl<'a> ArchiveCheck<'a> {
    /// The caller has verified `checkpoint` itself.
    pub fn new(keys: &'a [PublicKey], checkpoint: Option<&'a Checkpoint>) -> Self {
        Self { keys, checkpoint, line: 0, open: None, exports: Vec::new() }
    }

    /// The next line, with its line ending.
    pub fn add(&mut self, text: &[u8]) -> Result<(), Failure> {
        self.line += 1;
        let number = self.line;
        let changed = |cause: &str| Failure::Changed(format!("line {number} {cause}"));
        if let Some(cause) = resaved(text) {
            return Err(changed(cause));
        }
        let line = Line::parse(text).map_err(|error| changed(&format!("is damaged ({error})")))?;
        let line = line.ok_or_else(|| changed("is blank"))?;
        let mut open = match (self.open.take(), &line) {
            (None, Line::Start) if text != Writer::start().take() => {
                return Err(changed("was written again, and an export is signed byte for byte"));
            }
            (None, Line::Start) => Open::default(),
            (Some(_), Line::Start) => return Err(changed("starts an export within another")),
            (Some(open), _) => open,
            (None, _) if number > 1 => return Err(changed("follows the `end` line")),
            (None, _) => return Err(unsigned("it does not start as an export does")),
        };
        match line {
            Line::Document(document) => {
                open.close_document(self.checkpoint)?;
                open.documents += 1;
                open.opening = Some(document);
            }
            Line::Chain(chain) => {
                let opening = open.opening.take().ok_or_else(|| changed("is out of place"))?;
                let mark = self.checkpoint.map(|checkpoint| checkpoint.seq);
                open.document = Some(Document::new(number - 1, opening, chain, mark));
            }
            Line::Redaction(signed) => {
                let document = open.document.as_mut().ok_or_else(|| changed("is out of place"))?;
                document.add_redaction(signed.statement);
            }
            Line::Actor(proof) => {
                open.document.as_mut().ok_or_else(|| changed("is out of place"))?.actor =
                    Some(proof);
            }
            Line::Entry(entry) => {
                open.entries += 1;
                if let Some(document) = &mut open.document {
                    document.add(entry).map_err(|cause| changed(&cause))?;
                }
            }
            Line::End { .. } => return self.end(open, text),
            _ => {}
        }
        open.digest.update(text);
        self.open = Some(open);
        Ok(())
    }

    /// After the last line.
    pub fn finish(self) -> Result<Vec<Export>, Failure> {
        if self.open.is_some() {
            return Err(Failure::Changed("it is cut short, and has no `end` line".into()));
        }
        match self.checkpoint {
            Some(checkpoint) if self.exports.iter().all(|export| export.compared.is_none()) => {
                Err(Failure::Contradicted(format!(
                    "it does not hold the document `{}` with the uid {}",
                    checkpoint.doc_id, checkpoint.uid
                )))
            }
            _ => Ok(self.exports),
        }
    }

    fn end(&mut self, mut open: Open, text: &[u8]) -> Result<(), Failure> {
        open.close_document(self.checkpoint)?;
        let seal: Signed<Seal> = serde_json::from_slice(text)
            .map_err(|_| unsigned("its `end` line has no signature, or a damaged one"))?;
        if seal.to_line() != text || !seal.is_signed_by(key_named(self.keys, &seal.key_id)?) {
            return Err(Failure::Changed(format!("line {} is not as it was signed", self.line)));
        }
        if seal.statement.sha256 != Hash(open.digest.finalize().into()) {
            let cause = format!("the lines before line {} are not those it signs", self.line);
            return Err(Failure::Changed(cause));
        }
        let compared = open.compared.transpose();
        self.exports.push(Export {
            tenant_id: seal.statement.tenant_id,
            key_id: seal.key_id,
            documents: open.documents,
            entries: open.entries,
            compared: compared.map_err(|finding| Failure::Contradicted(finding.detail))?,
        });
        Ok(())
    }
}

impl Open {
    fn close_document(&mut self, checkpoint: Option<&Checkpoint>) -> Result<(), Failure> {
        let Some(document) = self.document.take() else { return Ok(()) };
        document.check_head()?;
        if let Some(compared) = checkpoint.and_then(|checkpoint| document.compare(checkpoint)) {
            self.compared = Some(compared);
        }
        Ok(())
    }
}

/// What an editor or a transfer in text mode does to a line. Import overlooks it; a digest cannot.
fn resaved(line: &[u8]) -> Option<&'static str> {
    match line {
        [0xef, 0xbb, 0xbf, ..] => Some("has gained a byte order mark"),
        [.., b'\r', b'\n'] => Some("ends in CRLF, and was signed with LF"),
        [.., b'\n'] => None,
        _ => Some("is cut short, or has lost its final newline"),
    }
}

fn unsigned(sign: &str) -> Failure {
    Failure::Unproven(format!(
        "{sign}; only a whole export from a server on PostgreSQL is signed, so export it again"
    ))
}
