//! Replies that are sent while they are made.

use annals_store::Result;
use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};

/// The status has gone out before a later failure, which therefore breaks off the body.
pub fn body(pieces: impl Stream<Item = Result<Bytes>> + Send + 'static) -> Body {
    Body::from_stream(pieces.inspect_err(|error| {
        tracing::error!(error = %error.for_log(), "an export broke off");
    }))
}

/// A file that a browser saves as `name`, and never takes for another type.
pub fn attachment(
    name: &'static str,
    media_type: &'static str,
    pieces: impl Stream<Item = Result<Bytes>> + Send + 'static,
) -> Response {
    let disposition = format!("attachment; filename=\"{name}\"");
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_DISPOSITION, &disposition),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, body(pieces)).into_response()
}
