//! `annals export`: streams an archive to standard output or a file.

use std::pin::pin;

use annals_model::DocId;
use futures_util::TryStreamExt;

use super::{destination::Destination, failure, remote::Remote};

#[derive(clap::Args)]
pub struct Args {
    /// The document's id. Without it, every document
    doc: Option<DocId>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    remote: Remote,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let client = self.remote.client()?;
        let archive = client.export(self.doc.as_ref()).await.map_err(|error| match &self.doc {
            Some(doc) => failure::about(doc, error),
            None => error.into(),
        })?;
        self.destination.write(pin!(archive.err_into())).await
    }
}
