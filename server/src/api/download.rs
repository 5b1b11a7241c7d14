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

/// `kind-subject.extension`, with only what is safe in a header and on any disk.
pub fn file_name(kind: &str, subject: &str, extension: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    format!("{kind}-{}.{extension}", String::from_iter(subject.chars().map(safe).take(100)))
}

/// A file that a browser saves as `name`, a constant or a [`file_name`], and never takes for another type.
pub fn attachment(
    name: &str,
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
