//! One attempt at a delivery, over HTTP.

use std::{error::Error, sync::OnceLock, time::Duration};

use annals_store::postgres::feed::deliveries::{Attempt, CLAIM};
use reqwest::{Client, header::CONTENT_TYPE, redirect};
use url::Url;

use super::destinations::{Destinations, Unreachable};

const TIMEOUT: Duration = Duration::from_secs(CLAIM.as_secs() / 2);

pub struct Sender {
    destinations: Destinations,
    /// For `http` and for `https`. Each is made at its first use, since a machine may have no root
    /// certificates.
    clients: [OnceLock<Client>; 2],
}

impl Sender {
    pub fn new(destinations: Destinations) -> Self {
        Self { destinations, clients: Default::default() }
    }

    /// What it met with, in a few words. The receiver's reply is never read.
    pub async fn send(&self, attempt: &Attempt) -> Result<String, String> {
        let url = Url::parse(&attempt.url).map_err(|error| error.to_string())?;
        self.destinations.check_literal(&url).map_err(|why| format!("not sent: {why}"))?;
        let client = self.client(&url).map_err(|error| format!("not sent: {error}"))?;
        let request = client.post(url).header(CONTENT_TYPE, "application/json");
        let request =
            attempt.headers.iter().fold(request, |it, (name, value)| it.header(*name, value));
        let status = request.body(attempt.body.clone()).send().await.map_err(describe)?.status();
        match format!("HTTP {}", status.as_u16()) {
            outcome if status.is_success() => Ok(outcome),
            outcome if status.is_redirection() => Err(outcome + ": redirects are not followed"),
            outcome => Err(outcome),
        }
    }

    fn client(&self, url: &Url) -> anyhow::Result<&Client> {
        let made = &self.clients[usize::from(url.scheme() == "https")];
        if let Some(client) = made.get() {
            return Ok(client);
        }
        let client = Client::builder()
            .user_agent(concat!("annals/", env!("CARGO_PKG_VERSION")))
            .tls_backend_preconfigured(annals_client::tls(url)?)
            .dns_resolver(self.destinations.clone())
            // Either would choose an address that nobody has checked.
            .no_proxy()
            .redirect(redirect::Policy::none())
            .timeout(TIMEOUT)
            .build()?;
        Ok(made.get_or_init(|| client))
    }
}

fn describe(error: reqwest::Error) -> String {
    if error.is_timeout() {
        return format!("no answer in {} seconds", TIMEOUT.as_secs());
    }
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    match causes.last() {
        Some(cause) if cause.is::<Unreachable>() => format!("not sent: {cause}"),
        Some(cause) => format!("no answer: {cause}"),
        None => "no answer".to_owned(),
    }
}
