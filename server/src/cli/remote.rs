//! The settings of every command that calls a server.

use annals_client::Client;
use anyhow::Context;

#[derive(clap::Args)]
#[command(next_help_heading = "Server")]
pub struct Remote {
    /// Where the server is
    #[arg(long, env = "ANNALS_URL", default_value = "http://127.0.0.1:7420")]
    url: String,
    /// The key to call it with. Prefer the variable: other users of a machine can see flags
    #[arg(long, env = "ANNALS_API_KEY", value_name = "KEY", hide_env_values = true)]
    api_key: Option<String>,
}

impl Remote {
    pub fn client(&self) -> anyhow::Result<Client> {
        let key = self.api_key.as_deref().filter(|key| !key.is_empty()).context(
            "no API key is set; set ANNALS_API_KEY (or --api-key) to the key that `annals serve` \
             printed on its first start",
        )?;
        Ok(Client::new(&self.url, key)?)
    }
}
