//! The message that ends an action. It is shown once, and only on the page that the action led to.

use annals_model::chain::{Hash, Hasher};
use annals_store::postgres::db::{Database, keyring};
use annals_web::Flash;
use serde::{Deserialize, Serialize};
use tower_sessions::Session;

use super::reply::PageResult;

const FLASH: &str = "message";

#[derive(Serialize, Deserialize)]
struct Addressed {
    flash: Flash,
    /// A keyed hash, because a path can name someone who is erased later.
    page: Hash,
}

fn page(database: &Database, address: &str) -> PageResult<Hash> {
    let path = address.split(['?', '#']).next().unwrap_or_default();
    Ok(keyring::keyed_hash(database, Hasher::new("annals.page.1").text(path).finish())?)
}

pub async fn leave(
    session: &Session,
    database: &Database,
    address: &str,
    flash: Flash,
) -> PageResult<()> {
    Ok(session.insert(FLASH, Addressed { flash, page: page(database, address)? }).await?)
}

pub async fn take(
    session: &Session,
    database: &Database,
    address: &str,
) -> PageResult<Option<Flash>> {
    match session.get::<Addressed>(FLASH).await? {
        Some(waiting) if waiting.page == page(database, address)? => {
            session.remove_value(FLASH).await?;
            Ok(Some(waiting.flash))
        }
        _ => Ok(None),
    }
}
