//! `annals blame`: a version's content, one line for each run by one author.

use std::fmt::Write;

use annals_model::{DocId, Span};

use super::{failure, moment::Moment, remote::Remote};
use crate::terminal::output;

#[derive(clap::Args)]
pub struct Args {
    /// The document's id
    doc: DocId,
    #[command(flatten)]
    moment: Moment,
    /// Print each run as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let blame = self.remote.client()?.blame(&self.doc, self.moment.at()).await?;
        let mut lines = String::new();
        for span in blame.ok_or_else(|| failure::no_document(&self.doc))?.spans {
            let line = if self.json { serde_json::to_string(&span)? } else { row(&span)? };
            writeln!(lines, "{line}")?;
        }
        output::content(&lines)
    }
}

/// The content is quoted, so that its line feeds and the spaces at its ends show.
fn row(span: &Span) -> serde_json::Result<String> {
    let author = output::printable(span.user_id.as_ref().map_or("(unknown)", |user| user.as_str()));
    let content = serde_json::to_string(&span.text.as_ref().or(span.path.as_ref()))?;
    Ok(format!("{}-{}\t{author}\t{}", span.first_seq, span.last_seq, output::printable(&content)))
}
