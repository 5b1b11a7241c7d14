//! Asking whether a server is up, which takes no key.

use std::time::Duration;

use serde::Deserialize;

use crate::{Result, client::base_url, reply, transport::Transport};

/// One of a server's two probes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Probe {
    /// `/healthz`: the process answers.
    Live,
    /// `/readyz`: so does its storage.
    Ready,
}

/// Insisted on, so that another program's 200 does not pass.
#[derive(Deserialize)]
#[serde(tag = "status", rename_all = "lowercase")]
enum Health {
    Ok,
}

impl Probe {
    /// Asks the server at `url` once, and lets it be silent for `timeout`.
    pub async fn check(self, url: &str, timeout: Duration) -> Result<()> {
        let url = base_url(url)?;
        let path = match self {
            Self::Live => "healthz",
            Self::Ready => "readyz",
        };
        let route = format!("{}/{path}", url.as_str().trim_end_matches('/'));
        let request = Transport::new(&url, None, timeout)?.calls.get(route);
        let Health::Ok = reply::json::<Health>(request).await?;
        Ok(())
    }
}
