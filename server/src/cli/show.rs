//! `annals show`: one version's content, with nothing added.

use annals_client::At;
use annals_model::{DocId, Seq, Timestamp};

use super::{failure, output, remote::Remote};

#[derive(clap::Args)]
pub struct Args {
    /// The document's id
    doc: DocId,
    /// The version after this entry, instead of the latest
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seq: Option<Seq>,
    /// The version at this moment: RFC 3339, such as 2024-05-01T12:00:00Z, or epoch milliseconds
    #[arg(long, value_name = "T", conflicts_with = "seq")]
    time: Option<Timestamp>,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let client = self.remote.client()?;
        let missing = || failure::no_document(&self.doc);
        let at = self.seq.map(At::Seq).or(self.time.map(At::Time)).unwrap_or(At::Head);
        let version = client.state(&self.doc, at).await?.ok_or_else(missing)?;
        // A string is the content itself only on `text`, and a state does not name its format.
        if let Ok(text) = version.state.to::<String>() {
            let seq = Some(version.seq);
            let doc = client.history(&self.doc, seq, seq).await?.ok_or_else(missing)?;
            if doc.format.as_str() == "text" {
                return output::content(&text);
            }
        }
        output::content(version.state.as_str())
    }
}
