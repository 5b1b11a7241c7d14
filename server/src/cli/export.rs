//! `annals export`: streams an archive to standard output or a file.

use std::pin::pin;

use annals_client::ExportOptions;
use annals_model::{DocId, HoldId};
use futures_util::TryStreamExt;

use super::{destination::Destination, failure, remote::Remote};

#[derive(clap::Args)]
pub struct Args {
    /// The document's id. Without it, every document
    doc: Option<DocId>,
    /// Only what this legal hold covers, with the comment threads that it has kept
    #[arg(long, value_name = "HOLD_ID", conflicts_with = "doc")]
    hold: Option<HoldId>,
    /// Also the snapshots that replaying the entries gives
    #[arg(long)]
    all_snapshots: bool,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let options = ExportOptions {
            doc: self.doc.clone(),
            hold: self.hold,
            all_snapshots: self.all_snapshots,
        };
        let archive = self.remote.client()?.export_with(options).await;
        let archive = archive.map_err(|error| match &self.doc {
            Some(doc) => failure::about(doc, error),
            None => error.into(),
        })?;
        self.destination.write(pin!(archive.err_into())).await
    }
}
