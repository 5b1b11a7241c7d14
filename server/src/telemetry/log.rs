//! The process's log, and the export of its spans.

use std::{
    io::{IsTerminal, stderr},
    panic,
    time::Duration,
};

use anyhow::{Context, bail};
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{Level, Metadata};
use tracing_subscriber::{
    EnvFilter, Layer, Registry,
    filter::{FilterExt, filter_fn},
    fmt,
    layer::SubscriberExt,
    util::SubscriberInitExt,
};

use super::otlp;

const DEFAULT_FILTER: &str = "warn,annals=info";
/// How long a collector may hold up the exit.
const FLUSH: Duration = Duration::from_secs(3);

pub struct Log {
    spans: Option<SdkTracerProvider>,
}

impl Log {
    /// Takes over `tracing` and panics for the whole process. Without a collector, no span is made.
    pub async fn install(filter: Option<&str>, format: Option<&str>) -> anyhow::Result<Self> {
        let subscriber = Registry::default().with(lines(filter, format)?);
        let spans = otlp::span_exporter().await?.map(|exporter| {
            let provider = SdkTracerProvider::builder().with_resource(otlp::resource());
            provider.with_batch_exporter(exporter).build()
        });
        match &spans {
            None => subscriber.init(),
            Some(provider) => {
                let exported = tracing_opentelemetry::layer()
                    .with_tracer(provider.tracer("annals"))
                    .with_location(false)
                    .with_target(false)
                    .with_threads(false)
                    .with_tracked_inactivity(false)
                    .with_filter(filter_fn(is_exported).with_max_level_hint(Level::INFO));
                subscriber.with(exported).init();
            }
        }
        panic::set_hook(Box::new(log_panic));
        Ok(Self { spans })
    }

    /// Sends the spans that are still waiting.
    pub async fn close(self) {
        let Some(spans) = self.spans else { return };
        let flushed = tokio::task::spawn_blocking(move || spans.shutdown_with_timeout(FLUSH));
        if let Ok(Err(error)) = flushed.await {
            tracing::warn!(%error, "the last spans did not reach the collector");
        }
    }
}

fn lines(
    filter: Option<&str>,
    format: Option<&str>,
) -> anyhow::Result<impl Layer<Registry> + Send + Sync + use<>> {
    let filter = filter.filter(|filter| !filter.is_empty()).unwrap_or(DEFAULT_FILTER);
    // A misspelt level parses as a target, which by itself would silence every error.
    let filter = EnvFilter::try_new(format!("warn,{filter}"))
        .ok()
        .context("ANNALS_LOG (--log) must be a level, or a list such as warn,annals=debug")?;
    let layer = fmt::layer::<Registry>().with_writer(stderr);
    let layer = match format.unwrap_or_default().trim() {
        "" | "text" => layer.with_ansi(stderr().is_terminal()).boxed(),
        "json" => {
            layer.json().flatten_event(true).with_current_span(false).with_span_list(false).boxed()
        }
        _ => bail!("ANNALS_LOG_FORMAT (--log-format) must be text or json"),
    };
    let loggable = filter_fn(is_loggable).with_max_level_hint(Level::TRACE);
    Ok(layer.with_filter(FilterExt::<Registry>::and(loggable, filter)))
}

fn is_ours(about: &Metadata<'_>) -> bool {
    about.target().starts_with("annals")
}

/// Below warnings, libraries quote URLs, bodies and sessions.
fn is_loggable(about: &Metadata<'_>) -> bool {
    // It warns of a parameter that it does not know with its value, which may be a password.
    let quotes_url = about.target().starts_with("sqlx_postgres::options::parse");
    !about.is_span() && !quotes_url && (is_ours(about) || *about.level() <= Level::WARN)
}

fn is_exported(about: &Metadata<'_>) -> bool {
    is_ours(about) && (about.is_span() || *about.level() <= Level::WARN)
}

/// A message that was put together at run time can quote the text that was being worked on.
fn log_panic(panic: &panic::PanicHookInfo<'_>) {
    let reason = panic.payload().downcast_ref::<&'static str>().copied();
    let at = panic.location().map(tracing::field::display);
    tracing::error!(at, reason, "a thread panicked");
}
