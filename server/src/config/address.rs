//! The settings that say where the server is, for it and for commands that print links to it.

use std::net::{SocketAddr, ToSocketAddrs};

use url::Url;

use super::{Config, ConfigError, settings::read};

pub const PUBLIC_URL_RULE: &str = "an http or https URL with no user, path or query, such as \
                                   https://annals.example.com; the dashboard needs a host of its own";

#[derive(clap::Args)]
pub struct ListenArgs {
    /// Where the server accepts connections [default: 127.0.0.1:7420]
    #[arg(long, env = "ANNALS_LISTEN", value_name = "HOST:PORT")]
    listen: Option<String>,
}

impl ListenArgs {
    /// [`Config::listen`].
    pub fn read(self) -> Result<SocketAddr, ConfigError> {
        let listen = read(
            "ANNALS_LISTEN",
            "a host and a port, such as 127.0.0.1:7420 or [::]:7420",
            self.listen,
            |address| address.to_socket_addrs().ok()?.next(),
        )?;
        Ok(listen.unwrap_or(Config::default().listen))
    }
}

#[derive(clap::Args)]
pub struct AddressArgs {
    #[command(flatten)]
    listen: ListenArgs,
    /// Where users reach the server [default: from --listen]
    #[arg(long, env = "ANNALS_PUBLIC_URL", value_name = "URL")]
    public_url: Option<String>,
}

impl AddressArgs {
    /// [`Config::listen`] and [`Config::public_url`].
    pub fn read(self) -> Result<(SocketAddr, Option<Url>), ConfigError> {
        let listen = self.listen.read()?;
        let public_url = read("ANNALS_PUBLIC_URL", PUBLIC_URL_RULE, self.public_url, |url| {
            Url::parse(url).ok().filter(is_origin)
        })?;
        Ok((listen, public_url))
    }
}

/// Pages link to each other by absolute paths, and the session's cookie is for the whole host.
pub fn is_origin(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
        && !url.authority().contains('@')
        && url.path() == "/"
        && url.query().or(url.fragment()).is_none()
}
