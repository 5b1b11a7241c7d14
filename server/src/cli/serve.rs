//! `annals serve`: runs the server until a signal stops it.

use anyhow::{Context, bail};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::{Config, config::Settings, start, telemetry::Log, welcome::say};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
    /// What to log to stderr: a level, or a list such as warn,annals=debug [default: warn,annals=info]
    #[arg(long, env = "ANNALS_LOG", value_name = "FILTER")]
    log: Option<String>,
    /// How to write the log: text, or json for one object a line [default: text]
    #[arg(long, env = "ANNALS_LOG_FORMAT", value_name = "FORMAT")]
    log_format: Option<String>,
}

impl Args {
    pub async fn run(self) -> anyhow::Result<()> {
        let config = self.settings.try_into()?;
        let log = Log::install(self.log.as_deref(), self.log_format.as_deref()).await?;
        serve(config).await?;
        log.close().await;
        Ok(())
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
