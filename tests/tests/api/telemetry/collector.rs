//! An OTLP collector on a loopback port, which keeps all that it is sent.

use std::sync::{Arc, Mutex};

use annals_tests::block_on;
use axum::{
    Router,
    body::Bytes,
    http::{HeaderMap, Uri},
};
use opentelemetry_proto::tonic::{
    collector::{metrics::v1::ExportMetricsServiceRequest, trace::v1::ExportTraceServiceRequest},
    common::v1::{KeyValue, any_value::Value},
    metrics::v1::{Metric, ResourceMetrics, metric::Data, number_data_point},
    trace::v1::{ResourceSpans, Span},
};
use prost::Message;
use tokio::{net::TcpListener, task::AbortHandle};

#[derive(Clone)]
pub struct Post {
    pub path: String,
    pub headers: HeaderMap,
    pub body: Bytes,
}

pub struct Collector {
    pub url: String,
    posts: Arc<Mutex<Vec<Post>>>,
    server: AbortHandle,
}

impl Drop for Collector {
    fn drop(&mut self) {
        self.server.abort();
    }
}

impl Collector {
    pub fn start() -> Self {
        Self::answering(200)
    }

    pub fn answering(status: u16) -> Self {
        let posts = Arc::new(Mutex::new(Vec::new()));
        let kept = posts.clone();
        let keep = move |uri: Uri, headers: HeaderMap, body: Bytes| {
            kept.lock().unwrap().push(Post { path: uri.path().to_owned(), headers, body });
            std::future::ready(axum::http::StatusCode::from_u16(status).unwrap())
        };
        block_on(async {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let url = format!("http://{}", listener.local_addr().unwrap());
            let serving = axum::serve(listener, Router::new().fallback(keep));
            Self { url, posts, server: tokio::spawn(serving.into_future()).abort_handle() }
        })
    }

    /// With these, only the flush at a node's stop sends anything.
    pub fn settings(&self) -> [(&str, &str); 3] {
        [
            ("OTEL_EXPORTER_OTLP_ENDPOINT", &self.url),
            ("OTEL_BSP_SCHEDULE_DELAY", "3600000"),
            ("OTEL_METRIC_EXPORT_INTERVAL", "3600000"),
        ]
    }

    pub fn posts(&self) -> Vec<Post> {
        self.posts.lock().unwrap().clone()
    }

    fn decoded<T: Message + Default>(&self, path: &str) -> Vec<T> {
        let posts = self.posts().into_iter().filter(|post| post.path == path);
        posts.map(|post| T::decode(post.body).unwrap()).collect()
    }

    pub fn resource_spans(&self) -> Vec<ResourceSpans> {
        let requests = self.decoded::<ExportTraceServiceRequest>("/v1/traces");
        requests.into_iter().flat_map(|request| request.resource_spans).collect()
    }

    pub fn resource_metrics(&self) -> Vec<ResourceMetrics> {
        let requests = self.decoded::<ExportMetricsServiceRequest>("/v1/metrics");
        requests.into_iter().flat_map(|request| request.resource_metrics).collect()
    }

    pub fn spans(&self) -> Vec<Span> {
        let scopes = self.resource_spans().into_iter().flat_map(|it| it.scope_spans);
        scopes.flat_map(|scope| scope.spans).collect()
    }

    /// Those of the latest export.
    pub fn metrics(&self) -> Vec<Metric> {
        let scopes = self.resource_metrics().pop().into_iter().flat_map(|it| it.scope_metrics);
        scopes.flat_map(|scope| scope.metrics).collect()
    }

    /// The latest sum of a metric's series with this `tenant`, or with none for `""`.
    pub fn sum(&self, name: &str, tenant: &str) -> Option<f64> {
        let points = match self.metrics().into_iter().find(|it| it.name == name)?.data? {
            Data::Sum(sum) => sum.data_points,
            Data::Gauge(gauge) => gauge.data_points,
            _ => return None,
        };
        let points = points.iter().filter(|it| attribute(&it.attributes, "tenant") == tenant);
        let values = points.map(|point| match point.value.unwrap() {
            number_data_point::Value::AsDouble(value) => value,
            number_data_point::Value::AsInt(value) => value as f64,
        });
        values.reduce(|sum, value| sum + value)
    }
}

/// As text, which is empty if there is no such attribute.
pub fn attribute(attributes: &[KeyValue], key: &str) -> String {
    let found = attributes.iter().find(|attribute| attribute.key == key);
    match found.and_then(|attribute| attribute.value.clone()?.value) {
        Some(Value::StringValue(text)) => text,
        Some(Value::IntValue(number)) => number.to_string(),
        Some(Value::BoolValue(truth)) => truth.to_string(),
        Some(other) => format!("{other:?}"),
        None => String::new(),
    }
}
