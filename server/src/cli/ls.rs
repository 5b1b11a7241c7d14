//! `annals ls`: the tenant's documents, one a line, printed as each page arrives.

use std::{fmt::Write, pin::pin};

use annals_client::Listed;
use futures_util::TryStreamExt;

use super::remote::Remote;
use crate::terminal::output;

#[derive(clap::Args)]
pub struct Args {
    /// List only ids that start with this
    prefix: Option<String>,
    /// Print each document as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let client = self.remote.client()?;
        let mut pages = pin!(client.list_docs(self.prefix.as_deref().unwrap_or_default()));
        while let Some(page) = pages.try_next().await? {
            let mut lines = String::new();
            for doc in page {
                let line = if self.json { serde_json::to_string(&doc)? } else { row(&doc) };
                writeln!(lines, "{line}")?;
            }
            output::content(&lines)?;
        }
        Ok(())
    }
}

/// The id comes last, so that the other columns line up whatever its length.
fn row(doc: &Listed) -> String {
    let id = output::printable(doc.id.as_str());
    format!("{}\t{}\t{}\t{id}", doc.updated_at, doc.format, doc.head_seq)
}
