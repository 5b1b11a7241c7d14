//! The style sheet and the wasm. They need no session.

use std::sync::Arc;

use annals_web::assets;
use axum::{Router, extract::Path, http::header, response::IntoResponse, routing::get};

use super::reply::{Failure, PageResult};
use crate::app::App;

pub fn router() -> Router<Arc<App>> {
    Router::new().route("/assets/{version}/{name}", get(serve))
}

async fn serve(Path((version, name)): Path<(String, String)>) -> PageResult {
    let asset = assets::find(&version, &name).ok_or_else(Failure::no_page)?;
    let headers = [
        (header::CONTENT_TYPE, asset.media_type),
        (header::CACHE_CONTROL, "public, max-age=31536000, immutable"),
    ];
    Ok((headers, asset.bytes).into_response())
}
