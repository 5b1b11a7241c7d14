//! How connections are made: TLS, proxies, redirects and timeouts.

use std::{sync::Arc, time::Duration};

use reqwest::{
    header::{AUTHORIZATION, HeaderMap, HeaderValue},
    redirect,
};
use rustls::{ClientConfig, RootCertStore, crypto::CryptoProvider};
use rustls_platform_verifier::BuilderVerifierExt;
use url::{Host, Url};

use crate::{Error, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Transport {
    /// Gives up on a silent server, however long the reply as a whole takes.
    pub calls: reqwest::Client,
    /// An upload is answered only at its end, so here TCP keepalive alone finds a dead server.
    pub uploads: reqwest::Client,
}

impl Transport {
    pub fn new(base: &Url, key: Option<&str>, patience: Duration) -> Result<Self> {
        let bearer = key.map(bearer).transpose()?;
        let headers = HeaderMap::from_iter(bearer.map(|bearer| (AUTHORIZATION, bearer)));
        let tls = tls(base).map_err(|error| Error::Setup(error.into()))?;
        let builder = || {
            let builder = reqwest::Client::builder()
                .user_agent(concat!("annals-client/", env!("CARGO_PKG_VERSION")))
                .default_headers(headers.clone())
                .tls_backend_preconfigured(tls.clone())
                .redirect(redirect::Policy::none())
                .connect_timeout(CONNECT_TIMEOUT);
            // The default would cut off an upload whenever a busy server stops reading for a while.
            #[cfg(target_os = "linux")]
            let builder = builder.tcp_user_timeout(None);
            // `HTTP_PROXY` names a machine that cannot reach ours, and would see the key.
            if is_loopback(base) { builder.no_proxy() } else { builder }
        };
        let setup = |error: reqwest::Error| Error::Setup(error.into());
        Ok(Self {
            calls: builder().read_timeout(patience).build().map_err(setup)?,
            uploads: builder().build().map_err(setup)?,
        })
    }
}

fn bearer(key: &str) -> Result<HeaderValue> {
    let key = key.trim();
    if key.is_empty() || !key.is_ascii() {
        return Err(Error::InvalidKey);
    }
    let mut value = HeaderValue::try_from(format!("Bearer {key}")).or(Err(Error::InvalidKey))?;
    value.set_sensitive(true);
    Ok(value)
}

/// Uses the program's crypto provider if it has one, else ring. It never installs one.
pub fn tls(base: &Url) -> Result<ClientConfig, rustls::Error> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds anywhere")]
    let provider = CryptoProvider::get_default()
        .cloned()
        .unwrap_or_else(|| Arc::new(rustls::crypto::ring::default_provider()));
    let config =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    // Plain HTTP must work on a machine that has no root certificates.
    let config = match base.scheme() {
        "https" => config.with_platform_verifier()?,
        _ => config.with_root_certificates(RootCertStore::empty()),
    };
    Ok(config.with_no_client_auth())
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
