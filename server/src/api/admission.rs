//! Counts a request as in flight until its reply has left, and has it wait for the memory it needs.

use annals_store::{
    Error,
    fair::{
        RequestContext,
        memory::{self, Attempts},
    },
};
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

/// Gives the request its context, which the extractor that learns the tenant then binds.
///
/// It goes inside the compression, which hides a reply's size.
pub async fn count(request: Request, next: Next) -> ApiResult<Response> {
    let context = RequestContext::default();
    if request.method().is_safe() {
        return context.scope(read(request, next, &context)).await;
    }
    let write = async { count_reply(next.run(request).await, context.clone(), false).await };
    context.scope(memory::scope(write)).await
}

/// A read that lacks memory ends, waits for it and runs again, as its client would after a 429.
async fn read(request: Request, next: Next, context: &RequestContext) -> ApiResult<Response> {
    let ((parts, mut body), mut attempts) = (request.into_parts(), Attempts::start());
    loop {
        let request = Request::from_parts(parts.clone(), std::mem::take(&mut body));
        let response = attempts.run(next.clone().run(request)).await;
        if !attempts.lacked_memory() {
            return count_reply(response, context.clone(), true).await;
        }
        drop(response);
        attempts.wait().await?;
    }
}

/// It runs while the request still has the memory in which the reply was made.
async fn count_reply(
    response: Response,
    context: RequestContext,
    is_read: bool,
) -> ApiResult<Response> {
    context.note_answered();
    let Some(size) = response.body().size_hint().exact().map(|size| size as usize) else {
        let with_context = move |frame| {
            let _kept = &context;
            frame
        };
        return Ok(response.map(|stream| Body::new(stream.map_frame(with_context))));
    };
    if size <= SMALL_BODY {
        return Ok(response);
    }
    // The caller of a write must learn how it went.
    if let Err(overload) = context.reserve(size)
        && is_read
    {
        return Err(overload.into());
    }
    let (parts, body) = response.into_parts();
    // A buffer that has grown by doubling may have as much again to spare.
    let mut bytes = Vec::from(to_bytes(body, size).await.map_err(Error::backend)?);
    bytes.shrink_to_fit();
    Ok(Response::from_parts(parts, Bytes::from_owner(Counted { bytes, _context: context }).into()))
}

/// The connection drops a body as soon as it has the bytes, and the bytes once they are sent.
struct Counted {
    bytes: Vec<u8>,
    _context: RequestContext,
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
