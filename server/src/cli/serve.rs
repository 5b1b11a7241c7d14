//! `annals serve`: runs the server until a signal stops it.

use std::io::{IsTerminal, stderr};

use anyhow::{Context, bail};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use crate::{Config, config::Settings, start, welcome::say};

const DEFAULT_LOG: &str = "warn,annals=info";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
    /// What to log to stderr: a level, or a list such as warn,annals=debug [default: warn,annals=info]
    #[arg(long, env = "ANNALS_LOG", value_name = "FILTER")]
    log: Option<String>,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let config = self.settings.try_into()?;
        let filter = self.log.as_deref().filter(|log| !log.is_empty()).unwrap_or(DEFAULT_LOG);
        // A misspelt level parses as a target, which by itself would silence every error.
        let filter = EnvFilter::try_new(format!("warn,{filter}"))
            .ok()
            .context("ANNALS_LOG (--log) must be a level, or a list such as warn,annals=debug")?;
        tracing_subscriber::fmt()
            .with_env_filter(filter)
            .with_writer(stderr)
            .with_ansi(stderr().is_terminal())
            .init();
        serve(config).await
    }
}

/// Starts a server, prints its address, and stops it on SIGINT or SIGTERM.
///
/// A second signal returns at once, without waiting for requests in flight.
pub async fn serve(config: Config) -> anyhow::Result<()> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let stop = CancellationToken::new();
    let signalled_twice = async {
        for _ in 0..2 {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            stop.cancel();
        }
    };
    let life = async {
        let server = start(config).await?;
        say(&format!("Annals is listening on http://{}", server.address()));
        stop.cancelled().await;
        tracing::info!("stopping once the requests in flight have finished");
        server.stop().await.context("cannot close the storage")
    };
    tokio::select! {
        ended = life => ended,
        () = signalled_twice => bail!("stopped by a second signal, without waiting"),
    }
}
