//! One server's metrics, which Prometheus fetches and a collector is sent.

use std::{sync::Arc, time::Duration};

use annals_store::{Error, Result, Sequencers, fair::memory::Budget};
use opentelemetry::{
    KeyValue,
    metrics::{Counter, Histogram, MeterProvider},
};
use opentelemetry_otlp::MetricExporter;
use opentelemetry_sdk::metrics::{Instrument, SdkMeterProvider, Stream};
use prometheus::{Registry, TextEncoder};
use tokio::task::spawn_blocking;

use super::{memory, otlp, readings};
use crate::tenancy::Tenancy;

const SECONDS: [f64; 14] =
    [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0];
/// The label of the one series in which the SDK gathers all that are past the limit.
const OVERFLOW: &str = "otel_metric_overflow";

/// Clones share them.
#[derive(Clone)]
pub struct Metrics(Arc<Shared>);

struct Shared {
    provider: SdkMeterProvider,
    registry: Registry,
    requests: Counter<u64>,
    durations: Histogram<f64>,
}

impl Metrics {
    pub fn new(
        tenancy: &Tenancy,
        sequencers: &Sequencers,
        budget: Arc<Budget>,
        max_series: usize,
        exporter: Option<MetricExporter>,
    ) -> Result<Self> {
        let registry = Registry::new();
        // Names are spelt out, so that they are the same by both ways.
        let scraped = opentelemetry_prometheus::exporter()
            .with_registry(registry.clone())
            .without_units()
            .without_counter_suffixes()
            .without_target_info()
            .scope_info_enabled(false);
        let mut provider = SdkMeterProvider::builder()
            .with_resource(otlp::resource())
            .with_reader(scraped.build().map_err(Error::backend)?)
            .with_view(move |_: &Instrument| {
                Stream::builder().with_cardinality_limit(max_series).build().ok()
            });
        if let Some(exporter) = exporter {
            provider = provider.with_periodic_exporter(exporter);
        }
        let provider = provider.build();
        let meter = provider.meter("annals");
        readings::register(&meter, tenancy, sequencers);
        memory::register(&meter, budget);
        let requests = (meter.u64_counter("annals_http_requests_total"))
            .with_description("Requests that this node has answered.")
            .build();
        let durations = (meter.f64_histogram("annals_http_request_duration_seconds"))
            .with_description("The time until the reply's headers.")
            .with_unit("s")
            .with_boundaries(SECONDS.into())
            .build();
        Ok(Self(Arc::new(Shared { provider, registry, requests, durations })))
    }

    pub(super) fn count_request(
        &self,
        tenant: Arc<str>,
        route: Arc<str>,
        method: &'static str,
        status: u16,
        took: Duration,
    ) {
        // In the order of their keys, which is how the SDK keeps them.
        let labels = [
            KeyValue::new("method", method),
            KeyValue::new("route", route.clone()),
            KeyValue::new("status", i64::from(status)),
            KeyValue::new("tenant", tenant),
        ];
        self.0.requests.add(1, &labels);
        // A histogram for each tenant would be most of a scrape.
        self.0.durations.record(took.as_secs_f64(), &[KeyValue::new("route", route)]);
    }

    /// In Prometheus's text format.
    pub async fn text(&self) -> Result<String> {
        let registry = self.0.registry.clone();
        let text = spawn_blocking(move || TextEncoder::new().encode_to_string(&registry.gather()));
        let text = text.await.map_err(Error::backend)?.map_err(Error::backend)?;
        if text.contains(OVERFLOW) {
            tracing::warn!(
                "a metric has too many series, and the rest have only the label {OVERFLOW}; \
                 raise ANNALS_MAX_SERIES"
            );
        }
        Ok(text)
    }

    /// Sends the last figures to the collector, if there is one. The storage must still be open.
    pub async fn close(self) {
        if let Ok(Err(error)) = spawn_blocking(move || self.0.provider.shutdown()).await {
            tracing::warn!(%error, "the last metrics did not reach the collector");
        }
    }
}
