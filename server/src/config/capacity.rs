//! The settings that say how much a node takes on, and how long it waits for a client.

use std::time::Duration;

use annals_store::{Capacity, fair::memory::process_limit};

use super::{Config, ConfigError, settings::up_to};

#[derive(clap::Args)]
pub struct CapacityArgs {
    /// Requests and streams in flight, of which one tenant gets half [default: 10000]
    #[arg(long, env = "ANNALS_MAX_REQUESTS", value_name = "N", allow_negative_numbers = true)]
    max_requests: Option<String>,
    /// Memory for all work and cached documents [default: most of what the process may take]
    #[arg(long, env = "ANNALS_MEMORY_MIB", value_name = "MIB", allow_negative_numbers = true)]
    memory_mib: Option<String>,
    /// Memory for the bodies of requests and replies, of which one tenant gets half [default: up to 256]
    #[arg(long, env = "ANNALS_BODY_MIB", value_name = "MIB", allow_negative_numbers = true)]
    body_mib: Option<String>,
    /// How long a client may be idle or stall [default: 75]
    #[arg(
        long,
        env = "ANNALS_CLIENT_TIMEOUT",
        value_name = "SECONDS",
        allow_negative_numbers = true
    )]
    client_timeout: Option<String>,
}

impl CapacityArgs {
    /// [`Config::capacity`] and [`Config::client_timeout`].
    pub fn read(self) -> Result<(Capacity, Duration), ConfigError> {
        let Config { capacity, client_timeout, .. } = Config::default();
        let requests = up_to(1_000_000, "ANNALS_MAX_REQUESTS", self.max_requests)?;
        let memory = up_to(100_000_000, "ANNALS_MEMORY_MIB", self.memory_mib)?;
        let mib = up_to(1_000_000, "ANNALS_BODY_MIB", self.body_mib)?;
        let seconds = up_to(86_400, "ANNALS_CLIENT_TIMEOUT", self.client_timeout)?;
        let body_bytes = capacity.body_bytes.min(process_limit() / 8);
        let capacity = Capacity {
            requests: requests.unwrap_or(capacity.requests),
            memory_bytes: memory.map(|mib| mib.saturating_mul(1 << 20)),
            body_bytes: mib.map_or(body_bytes, |mib| mib.saturating_mul(1 << 20)),
        };
        Ok((capacity, seconds.map_or(client_timeout, |it| Duration::from_secs(it as u64))))
    }
}
