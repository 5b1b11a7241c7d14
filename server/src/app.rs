//! What all requests share.

use std::time::Duration;

use annals_store::{Sequencers, fair::Fairness};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::{
    demo::DemoLink,
    telemetry::Metrics,
    tenancy::{StaticKey, Tenancy},
    webhooks::Destinations,
};

/// Handlers reach storage through the extractors, never from here.
pub struct App {
    pub tenancy: Tenancy,
    pub operator_key: Option<StaticKey>,
    /// Where users reach the server.
    pub public_url: Url,
    pub sequencers: Sequencers,
    pub demo: Option<DemoLink>,
    pub metrics: Metrics,
    pub fairness: Fairness,
    /// Where webhooks may go.
    pub destinations: Destinations,
    /// How long a client may stall.
    pub client_timeout: Duration,
    /// Cancelled when the server is told to stop.
    pub stopping: CancellationToken,
}
