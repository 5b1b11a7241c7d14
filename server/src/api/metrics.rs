//! The metrics, for Prometheus.

use std::sync::Arc;

use axum::{extract::State, http::header, response::IntoResponse};
use utoipa_axum::routes;

use super::{Routes, extract::Operator, problem::ApiResult};
use crate::app::App;

pub fn routes() -> Routes {
    Routes::default().routes(routes!(scrape))
}

/// Read this node's metrics
#[utoipa::path(
    get, path = "/metrics", operation_id = "metrics", tag = "operator",
    security(("operator" = [])),
    responses((
        status = 200, description = "In Prometheus's text format, also while the database is down.",
        body = String, content_type = "text/plain",
    )),
)]
async fn scrape(_: Operator, State(app): State<Arc<App>>) -> ApiResult<impl IntoResponse> {
    let format = [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")];
    Ok((format, app.metrics.text().await?))
}
