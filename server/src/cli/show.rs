//! `annals show`: one version's content, with nothing added.

use annals_model::DocId;

use super::{failure, moment::Moment, remote::Remote};
use crate::terminal::output;

#[derive(clap::Args)]
pub struct Args {
    /// The document's id
    doc: DocId,
    #[command(flatten)]
    moment: Moment,
    /// Print the state as JSON in the shape of a snapshot, whatever the format
    #[arg(long)]
    snapshot: bool,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let client = self.remote.client()?;
        let missing = || failure::no_document(&self.doc);
        let version = client.state(&self.doc, self.moment.at()).await?.ok_or_else(missing)?;
        if self.snapshot {
            return output::content(version.state.as_str());
        }
        if let Some(readable) = version.json {
            return output::content(readable.as_str());
        }
        // A string is the content itself only on `text`, and a state does not name its format.
        if let Ok(text) = version.state.to::<String>() {
            let seq = Some(version.seq);
            let doc = client.history(&self.doc, seq, seq).await?.ok_or_else(missing)?;
            if doc.format.capabilities().is_some_and(|it| it.is_plain_text) {
                return output::content(&text);
            }
        }
        output::content(version.state.as_str())
    }
}
