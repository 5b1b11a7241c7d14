//! The public keys that check receipts, checkpoints and exports. They need no API key.

use std::sync::Arc;

use annals_model::governance::SigningKeys;
use annals_store::{Error, postgres::db::keyring};
use axum::{Json, extract::State};
use utoipa_axum::routes;

use super::{Routes, problem::ApiResult};
use crate::app::App;

pub fn routes() -> Routes {
    Routes::default().routes(routes!(signing_key))
}

/// The public keys that check signatures
#[utoipa::path(
    get, path = "/v1/signing-key", operation_id = "getSigningKey", tag = "governance",
    responses((status = 200, description = "The current key and the retired ones.", body = SigningKeys)),
)]
async fn signing_key(State(app): State<Arc<App>>) -> ApiResult<Json<SigningKeys>> {
    let database = app.tenancy.database().map_err(|_| Error::Unsupported("signatures"))?;
    Ok(Json(keyring::signing_keys(database).await?))
}
