//! `annals verify`: checks an export, receipts or a checkpoint with nothing but a public key.

use std::path::{Path, PathBuf};

use annals_model::{
    InputError, Limit,
    governance::{Checkpoint, Comparison, Erased, ErasureCounts, Receipt, SigningKeys},
    signature::{PublicKey, Signed},
    verify::{self, ArchiveCheck, Compared, Export, Failure, Verified},
};
use anyhow::{bail, ensure};

use super::input::Input;
use crate::terminal::output::{self, count};

#[derive(clap::Args)]
pub struct Args {
    /// An export, receipts or a checkpoint, gzipped if the name ends in .gz; `-` reads standard input
    file: PathBuf,
    /// The `publicKey` of /v1/signing-key, or that whole reply. Repeat it to add retired keys
    #[arg(long, value_name = "KEY", required = true, value_parser = pasted)]
    public_key: Vec<Pasted>,
    /// Also check that the export continues the history that this checkpoint saw
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

/// The keys in one `--public-key`.
#[derive(Clone)]
struct Pasted(Vec<PublicKey>);

/// A key may come with the quotes and the comma that JSON puts around it.
fn pasted(text: &str) -> Result<Pasted, InputError> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || "\"',\u{feff}".contains(c));
    Ok(Pasted(match serde_json::from_str(text) {
        Ok(SigningKeys { public_key, retired, .. }) => {
            retired.iter().map(|old| old.public_key).chain([public_key]).collect()
        }
        Err(_) => vec![text.parse()?],
    }))
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let keys: Vec<_> = self.public_key.into_iter().flat_map(|Pasted(keys)| keys).collect();
        let checkpoint = self.checkpoint.as_deref().map(|path| read_checkpoint(path, &keys));
        let checkpoint = checkpoint.transpose()?;
        let mut input = Input::open(&self.file)?;
        let report: Vec<_> = if input.next_line()? && verify::is_archive(&input.line) {
            let exports = input.exports(ArchiveCheck::new(&keys, checkpoint.as_ref()))?;
            exports.iter().flat_map(describe_export).collect()
        } else {
            let statements = input.statements(&keys)?;
            ensure!(checkpoint.is_none(), "only an export can be compared; leave out --checkpoint");
            statements.iter().flat_map(describe_statement).collect()
        };
        report
            .iter()
            .try_for_each(|line| output::bytes((output::printable(line) + "\n").as_bytes()))
    }
}

fn read_checkpoint(path: &Path, keys: &[PublicKey]) -> anyhow::Result<Checkpoint> {
    match &Input::open(path)?.statements(keys)?[..] {
        [Verified::Checkpoint(signed)] => Ok(signed.statement.clone()),
        _ => bail!("{} is not one checkpoint; correct --checkpoint", path.display()),
    }
}

impl Input {
    fn exports(mut self, mut check: ArchiveCheck) -> anyhow::Result<Vec<Export>> {
        loop {
            check.add(&self.line).map_err(|failure| self.failed(failure))?;
            if !self.next_line()? {
                return check.finish().map_err(|failure| self.failed(failure));
            }
        }
    }

    fn statements(mut self, keys: &[PublicKey]) -> anyhow::Result<Vec<Verified>> {
        let limit = Limit::RequestBytes;
        let file = self.rest(limit.max() + 1)?;
        if limit.check(file.len()).is_err() {
            verify::check_start(&file).map_err(|failure| self.failed(failure))?;
            let cause = "it does not start as an export does, and is over 64 MiB; if it holds \
                         receipts, split it between two lines";
            return Err(self.failed(Failure::Unproven(cause.into())));
        }
        verify::statements(&file, keys).map_err(|failure| self.failed(failure))
    }
}

fn describe_export(export: &Export) -> Vec<String> {
    let Export { tenant_id, key_id, documents, entries, compared } = export;
    let (documents, entries) =
        (count(*documents, "document", "documents"), count(*entries, "entry", "entries"));
    let intact = format!(
        "Intact: an export of {documents} and {entries}, for tenant {tenant_id}, by key {key_id}."
    );
    let compared = compared.map(|Compared { comparison, start, is_start_chained, receipt_id }| {
        match (comparison, is_start_chained) {
            (Comparison::Matches, true) => "It matches the checkpoint.".to_owned(),
            (Comparison::Matches, false) => format!(
                "It matches the checkpoint after seq {start}. Only the export's signature covers \
                 the content at that seq."
            ),
            (Comparison::Redacted, _) => format!(
                "The checkpoint could not be compared: the receipt {} has since redacted the history.",
                receipt_id.map(|id| id.to_string()).unwrap_or_default()
            ),
            (Comparison::Pruned, _) => format!(
                "The checkpoint could not be compared: the export starts later, at seq {start}."
            ),
        }
    });
    [intact].into_iter().chain(compared).collect()
}

fn describe_statement(verified: &Verified) -> Vec<String> {
    let (what, tenant, key, left) = match verified {
        Verified::Receipt(Signed { statement, key_id, .. }) => {
            let Receipt { receipt_id, kind, erased_at, tenant_id, counts, .. } = statement;
            let kind = kind.as_str();
            let act = match counts.erased() {
                Erased::All => format!("a {kind} erasure"),
                Erased::Part => format!("an incomplete {kind} erasure"),
                Erased::Nothing => format!("an attempt to erase a {kind}"),
            };
            let what = format!("receipt {receipt_id} of {act} at {erased_at}");
            (what, tenant_id, key_id, describe_remainder(counts))
        }
        Verified::Checkpoint(Signed { statement, key_id, .. }) => {
            let Checkpoint { doc_id, seq, issued_at, tenant_id, .. } = statement;
            let what = format!("a checkpoint of `{doc_id}` at seq {seq} from {issued_at}");
            (what, tenant_id, key_id, None)
        }
    };
    let intact = format!("Intact: {what}, for tenant {tenant}, by key {key}.");
    [intact].into_iter().chain(left).collect()
}

fn describe_remainder(counts: &ErasureCounts) -> Option<String> {
    let extent = match counts.erased() {
        Erased::All => return None,
        Erased::Part => "Not everything",
        Erased::Nothing => "Nothing",
    };
    let left = [
        (
            counts.kept,
            format!("{} after the latest snapshot", count(counts.kept, "entry", "entries")),
        ),
        (
            counts.held,
            format!(
                "the user's name in {} under a hold",
                count(counts.held, "document", "documents")
            ),
        ),
        (
            counts.remaining,
            format!(
                "the user's id in {}",
                count(counts.remaining, "comment thread", "comment threads")
            ),
        ),
    ];
    let left =
        Vec::from_iter(left.into_iter().filter(|(count, _)| *count > 0).map(|(_, what)| what))
            .join(", and ");
    Some(format!("{extent} was erased. It left {left}."))
}
