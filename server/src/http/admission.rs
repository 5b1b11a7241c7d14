//! Counts a request as in flight until its reply has left, and a large reply as memory.

use annals_store::{Error, fair::Ticket};
use axum::{
    body::{Body, HttpBody, to_bytes},
    extract::Request,
    middleware::Next,
    response::Response,
};
use bytes::Bytes;
use http_body_util::BodyExt;

use super::problem::ApiResult;

/// A body up to this size is not counted: the bound on requests covers it.
pub const SMALL_BODY: usize = 16 << 10;

/// Gives the request its ticket, which the extractor that learns the tenant then binds.
///
/// It goes inside the compression, which hides a reply's size.
pub async fn count(request: Request, next: Next) -> ApiResult<Response> {
    let (ticket, is_read) = (Ticket::default(), request.method().is_safe());
    let response = ticket.scope(next.run(request)).await;
    let Some(size) = response.body().size_hint().exact().map(|size| size as usize) else {
        let with_ticket = move |frame| {
            let _kept = &ticket;
            frame
        };
        return Ok(response.map(|stream| Body::new(stream.map_frame(with_ticket))));
    };
    if size <= SMALL_BODY {
        return Ok(response);
    }
    // The caller of a write must learn how it went.
    if let Err(overload) = ticket.reserve(size)
        && is_read
    {
        return Err(overload.into());
    }
    let (parts, body) = response.into_parts();
    let bytes = to_bytes(body, size).await.map_err(Error::backend)?;
    Ok(Response::from_parts(parts, Bytes::from_owner(Counted { bytes, _ticket: ticket }).into()))
}

/// The connection drops a body as soon as it has the bytes, and the bytes once they are sent.
struct Counted {
    bytes: Bytes,
    _ticket: Ticket,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
