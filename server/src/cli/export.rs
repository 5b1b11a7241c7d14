//! `annals export`: streams an archive to standard output or a file.

use std::pin::pin;

use annals_model::{DocId, HoldId};
use futures_util::{StreamExt, TryStreamExt};

use super::{destination::Destination, failure, remote::Remote};

#[derive(clap::Args)]
pub struct Args {
    /// The document's id. Without it, every document
    doc: Option<DocId>,
    /// Only what this legal hold covers, with the comment threads that it has kept
    #[arg(long, value_name = "HOLD_ID", conflicts_with = "doc")]
    hold: Option<HoldId>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let client = self.remote.client()?;
        let archive = match self.hold {
            Some(hold) => client.export_hold(hold).await.map(StreamExt::left_stream),
            None => client.export(self.doc.as_ref()).await.map(StreamExt::right_stream),
        };
        let archive = archive.map_err(|error| match &self.doc {
            Some(doc) => failure::about(doc, error),
            None => error.into(),
        })?;
        self.destination.write(pin!(archive.err_into())).await
    }
}
