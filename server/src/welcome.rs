//! What a starting server tells the person at the terminal.

use std::{
    io::{Write, stdout},
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
};

use url::Url;

/// A key that was made at this start, and that nobody has yet.
pub enum FreshKey {
    /// The key of the embedded database's first tenant.
    Stored(String),
    /// The key of the one tenant on memory or an adapter.
    UntilStop(String),
}

impl FreshKey {
    pub fn into_key(self) -> String {
        let (Self::Stored(key) | Self::UntilStop(key)) = self;
        key
    }

    /// Prints the key, and the next commands to type.
    pub fn show(&self, url: &str) {
        let (key, advice) = match self {
            Self::Stored(key) => (key, "Created the first tenant. Keep its key: it is shown once."),
            Self::UntilStop(key) => {
                (key, "This key lasts until the server stops. Set ANNALS_API_KEY to choose one.")
            }
        };
        say(&format!(
            r#"{advice}
In another terminal:

  export ANNALS_URL={url}
  export ANNALS_API_KEY={key}
  curl -X PUT "$ANNALS_URL/v1/docs/hello" -H "Authorization: Bearer $ANNALS_API_KEY" \
    -d '{{"format": "text", "snapshot": "Hello"}}'

or bring in an editing history with `annals import FILE`.
"#
        ));
    }
}

/// Prints the link that makes its holder the first admin.
pub fn show_invitation(url: &str) {
    say(&format!("Open this link to become the first tenant's admin. It works once:\n\n  {url}\n"));
}

/// Prints a line. A closed stdout is no reason to stop serving.
pub fn say(line: &str) {
    _ = writeln!(stdout(), "{line}");
}

/// Where someone on this machine reaches a server that listens on `address`.
pub fn local_url(mut address: SocketAddr) -> Url {
    if address.ip().is_unspecified() {
        address.set_ip(match address {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    let address = SocketAddr::new(address.ip(), address.port());
    format!("http://{address}").parse().expect("an address with no scope makes a URL")
}
