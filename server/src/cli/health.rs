//! `annals health`: a container's health check, for an image that has no other program.

use std::time::Duration;

use annals_client::Probe;
use anyhow::anyhow;

use crate::{config::ListenArgs, welcome::local_url};

/// Longer than `/readyz` waits for the storage, so that its answer is heard.
const PATIENCE: Duration = Duration::from_secs(4);

#[derive(clap::Args)]
pub struct Args {
    /// Ask only whether the process answers, and not whether its storage does
    #[arg(long)]
    live: bool,
    #[command(flatten)]
    listen: ListenArgs,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let url = local_url(self.listen.read()?);
        let (probe, state) =
            if self.live { (Probe::Live, "live") } else { (Probe::Ready, "ready") };
        probe.check(url.as_str(), PATIENCE).await.map_err(|error| {
            // As text: the usual advice on a client's error is about ANNALS_URL.
            let error = anyhow::Error::from(error);
            anyhow!("the server at {url} (ANNALS_LISTEN) is not {state}: {}", error.root_cause())
        })
    }
}
