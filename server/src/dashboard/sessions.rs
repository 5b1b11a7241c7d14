//! Sessions: a cookie that names a row in PostgreSQL.

use std::fmt;

use annals_model::millis;
use annals_store::{
    postgres::{access::accounts, db::Database},
    world,
};
use async_trait::async_trait;
use tower_sessions::{
    SessionManagerLayer, SessionStore,
    cookie::{SameSite, time::OffsetDateTime},
    session::{Id, Record},
    session_store::{Error, Result},
};
use url::Url;

/// From signing in, however busy the session is.
const LIFETIME_HOURS: i64 = 12;

#[derive(Clone)]
pub struct Store(Database);

pub fn layer(database: Database, public_url: &Url) -> SessionManagerLayer<Store> {
    // A browser drops a `Secure` cookie that comes over plain http.
    let is_https = public_url.scheme() == "https";
    SessionManagerLayer::new(Store(database))
        .with_name(if is_https { "__Host-annals" } else { "annals" })
        .with_secure(is_https)
        // A shared link must open signed in. Forms are guarded by their origin.
        .with_same_site(SameSite::Lax)
}

fn failed(error: impl std::error::Error) -> Error {
    Error::Backend(error.to_string())
}

#[async_trait]
impl SessionStore for Store {
    async fn create(&self, record: &mut Record) -> Result<()> {
        let data = serde_json::to_vec(&record.data).map_err(failed)?;
        let expires_at = world::now().plus_millis(LIFETIME_HOURS * millis::HOUR);
        accounts::create_session(&self.0, record.id.0, &data, expires_at).await.map_err(failed)
    }

    async fn save(&self, record: &Record) -> Result<()> {
        let data = serde_json::to_vec(&record.data).map_err(failed)?;
        accounts::update_session(&self.0, record.id.0, &data).await.map_err(failed)
    }

    async fn load(&self, id: &Id) -> Result<Option<Record>> {
        let Some((data, expires_at)) = accounts::session(&self.0, id.0).await.map_err(failed)?
        else {
            return Ok(None);
        };
        Ok(Some(Record {
            id: *id,
            data: serde_json::from_slice(&data).map_err(failed)?,
            expiry_date: OffsetDateTime::from_unix_timestamp(expires_at.millis() / 1000)
                .map_err(failed)?,
        }))
    }

    async fn delete(&self, id: &Id) -> Result<()> {
        accounts::delete_session(&self.0, id.0).await.map_err(failed)
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Store")
    }
}
