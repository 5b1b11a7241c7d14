//! The API and the dashboard as one service.

use std::sync::Arc;

use axum::{Router, middleware};
use tower_http::catch_panic::CatchPanicLayer;

use crate::{
    api::{self, linger, problem::Problem},
    app::App,
    dashboard, telemetry,
};

pub fn build(app: App) -> Router {
    let app = Arc::new(app);
    api::router(&app)
        .merge(dashboard::router(&app))
        .fallback(async || Problem::no_route())
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .layer(middleware::map_request(linger::wrap))
        .layer(CatchPanicLayer::custom(Problem::panicked))
        .layer(middleware::from_fn_with_state(app.metrics.clone(), telemetry::observe))
        .with_state(app)
}
