//! What an operator sees: the log, spans and metrics.
//!
//! None of them may hold a document's or a user's id, content or a secret. So a request is known by
//! its route's template, and an error by [`Error::for_log`](annals_store::Error::for_log).

mod log;
mod memory;
mod metrics;
mod otlp;
mod readings;
mod request;

pub use self::{
    log::Log,
    metrics::Metrics,
    otlp::metric_exporter,
    request::{carry, log_failure, note_tenant, observe},
};
