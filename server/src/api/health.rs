//! Probes for load balancers and orchestrators. They need no key.

use std::{sync::Arc, time::Duration};

use annals_store::Error;
use axum::{Json, extract::State};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::{Routes, problem::ApiResult};
use crate::app::App;

/// How long the storage may take to answer and still count as ready.
const PATIENCE: Duration = Duration::from_secs(3);

pub fn routes() -> Routes {
    Routes::default().routes(routes!(live)).routes(routes!(ready))
}

#[derive(Serialize, ToSchema)]
struct Health {
    /// Always `ok`.
    status: &'static str,
}

const OK: Json<Health> = Json(Health { status: "ok" });

/// Whether the process answers
#[utoipa::path(
    get, path = "/healthz", operation_id = "health", tag = "operator",
    responses((status = 200, description = "It does.", body = Health)),
)]
async fn live() -> Json<Health> {
    OK
}

/// Whether the storage answers and takes writes
#[utoipa::path(
    get, path = "/readyz", operation_id = "readiness", tag = "operator",
    responses(
        (status = 200, description = "It does.", body = Health),
        (status = 503, description = "`unavailable`: send requests to another node."),
    ),
)]
async fn ready(State(app): State<Arc<App>>) -> ApiResult<Json<Health>> {
    let answer = tokio::time::timeout(PATIENCE, app.tenancy.ping()).await;
    answer.map_err(Error::unavailable)?.map_err(Error::unavailable)?;
    Ok(OK)
}
