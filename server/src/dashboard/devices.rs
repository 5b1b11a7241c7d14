//! The cookie by which a browser shows that it has signed in to an account before.
//!
//! Wrong passwords are counted for each such browser, and for all others together. So a stranger's
//! guesses never keep the owner out of a browser that they have used.

use std::sync::{Arc, OnceLock};

use annals_model::chain::{Hash, Hasher};
use annals_store::{
    Result,
    postgres::db::{Database, keyring},
    world,
};
use axum::{
    extract::{Request, State},
    http::{HeaderValue, header},
    middleware::Next,
    response::Response,
};
use subtle::ConstantTimeEq;
use tower_sessions::cookie::{Cookie, SameSite, time::Duration};

use crate::app::App;

/// A browser remembers so many accounts.
const MOST: usize = 5;

/// Each of its tokens is a random id, and a keyed hash of that and the name that signed in.
#[derive(Clone, Default)]
pub struct Device {
    tokens: Vec<String>,
    renewed: Arc<OnceLock<String>>,
}

fn token(database: &Database, name: &str, id: &str) -> Result<String> {
    let proof: Hash =
        keyring::keyed_hash(database, Hasher::new("annals.device.1").text(name).text(id).finish())?;
    Ok(format!("{id}-{proof}"))
}

impl Device {
    /// This browser's id, if it has signed in as `name`.
    pub fn known_as(&self, database: &Database, name: &str) -> Option<&str> {
        self.tokens.iter().find_map(|own| {
            let (id, _) = own.split_once('-')?;
            bool::from(token(database, name, id).ok()?.as_bytes().ct_eq(own.as_bytes()))
                .then_some(id)
        })
    }

    /// Has the reply tell the browser that it has signed in as `name`.
    pub fn remember(&self, database: &Database, name: &str) -> Result<()> {
        let fresh = world::random_uuid().simple().to_string();
        let own = token(database, name, self.known_as(database, name).unwrap_or(&fresh))?;
        let others = self.tokens.iter().filter(|other| **other != own).map(String::as_str);
        _ = self
            .renewed
            .set(Vec::from_iter([&*own].into_iter().chain(others).take(MOST)).join("."));
        Ok(())
    }
}

pub async fn carry(State(app): State<Arc<App>>, mut request: Request, next: Next) -> Response {
    let is_https = app.public_url.scheme() == "https";
    let name = if is_https { "__Host-annals-device" } else { "annals-device" };
    let headers =
        request.headers().get_all(header::COOKIE).iter().filter_map(|value| value.to_str().ok());
    let cookie =
        headers.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name);
    let tokens = cookie
        .iter()
        .flat_map(|cookie| cookie.value().split('.'))
        .filter(|token| token.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-'))
        .take(MOST)
        .map(str::to_owned);
    let device = Device { tokens: tokens.collect(), ..Device::default() };
    request.extensions_mut().insert(device.clone());

    let mut response = next.run(request).await;
    if let Some(tokens) = device.renewed.get() {
        let cookie = Cookie::build((name, tokens)).path("/").http_only(true).secure(is_https);
        let cookie = cookie.same_site(SameSite::Lax).max_age(Duration::days(400)).to_string();
        response
            .headers_mut()
            .append(header::SET_COOKIE, HeaderValue::try_from(cookie).expect("a cookie is ASCII"));
    }
    response
}
