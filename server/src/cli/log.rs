//! `annals log`: a document's entries, one a line, printed as each page arrives.

use std::{fmt::Write, pin::pin};

use annals_model::{DocId, Entry, Seq};
use futures_util::StreamExt;

use super::{failure, remote::Remote};
use crate::terminal::output;

#[derive(clap::Args)]
pub struct Args {
    /// The document's id
    doc: DocId,
    /// Start after this entry
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    after: Option<Seq>,
    /// Stop with this entry
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    to: Option<Seq>,
    /// Print each entry as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let client = self.remote.client()?;
        let mut pages = pin!(client.entries(&self.doc, self.after, self.to));
        while let Some(page) = pages.next().await {
            let mut lines = String::new();
            for entry in page.map_err(|error| failure::about(&self.doc, error))? {
                let line = if self.json { serde_json::to_string(&entry)? } else { row(&entry) };
                writeln!(lines, "{line}")?;
            }
            output::content(&lines)?;
        }
        Ok(())
    }
}

fn row(entry: &Entry) -> String {
    let author = match &entry.user_id {
        Some(user) => output::printable(user.as_str()),
        None if entry.client_id.is_erased() => "(erased)".to_owned(),
        None => "(anonymous)".to_owned(),
    };
    let patches = output::printable(entry.patches.as_str());
    format!("{}\t{}\t{author}\t{patches}", entry.seq, entry.created_at)
}
