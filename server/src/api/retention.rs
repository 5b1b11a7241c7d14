//! A tenant's settings, and applying its retention rules on request.

use annals_model::governance::{RetentionReport, RetentionRun, Settings, SettingsChange};
use annals_store::postgres::{access::settings, governance::retention};
use axum::Json;
use utoipa_axum::routes;

use super::{
    Routes,
    extract::{Access, Admin, Body},
    problem::ApiResult,
};

pub fn routes() -> Routes {
    Routes::default().routes(routes!(settings, change_settings)).routes(routes!(run))
}

/// Read the settings
#[utoipa::path(
    get, path = "/v1/settings", operation_id = "getSettings", tag = "retention",
    security(("key" = ["admin"])),
    responses((status = 200, description = "The settings in force.", body = Settings)),
)]
async fn settings(access: Access<Admin>) -> ApiResult<Json<Settings>> {
    Ok(Json(settings::get(access.db()?).await?))
}

/// Change the settings
#[utoipa::path(
    put, path = "/v1/settings", operation_id = "changeSettings", tag = "retention",
    security(("key" = ["admin"])), request_body = SettingsChange,
    responses((status = 200, description = "The settings now in force on every node.", body = Settings)),
)]
async fn change_settings(
    access: Access<Admin>,
    Body(change): Body<SettingsChange>,
) -> ApiResult<Json<Settings>> {
    Ok(Json(settings::change(access.db()?, change).await?))
}

/// Apply or preview retention
#[utoipa::path(
    post, path = "/v1/retention/run", operation_id = "runRetention", tag = "retention",
    security(("key" = ["admin"])), request_body = Option<RetentionRun>,
    responses((status = 200, description = "What went, or would go.", body = RetentionReport)),
)]
async fn run(
    access: Access<Admin>,
    body: Option<Body<RetentionRun>>,
) -> ApiResult<Json<RetentionReport>> {
    let run = body.map(|Body(run)| run).unwrap_or_default();
    Ok(Json(retention::run(access.db()?, run).await?))
}
