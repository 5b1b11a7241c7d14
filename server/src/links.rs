//! The addresses of one-time links, which the API, the dashboard and the commands all give out.

use annals_web::Href;
use url::Url;

pub fn invitation_url(public_url: &Url, token: &str) -> String {
    format!("{}{}", public_url.origin().ascii_serialization(), Href::to("invitations").join(token))
}

pub fn recovery_url(public_url: &Url, token: &str) -> String {
    format!("{}{}", public_url.origin().ascii_serialization(), Href::to("recovery").join(token))
}
