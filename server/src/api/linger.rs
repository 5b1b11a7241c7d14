//! Lets a client that is still uploading see the reply that refused it.
//!
//! Closing a socket with unread data resets the connection, and many clients then report a broken
//! pipe in place of the 401, the 413 or the archive's bad line.

use std::{
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use axum::{
    body::{Body, BodyDataStream, HttpBody},
    extract::Request,
    http::header,
};
use bytes::Bytes;
use futures_util::{Stream, StreamExt};
use tokio::{runtime::Handle, time::timeout};

/// How long the rest of a refused body is read and thrown away.
const LINGER: Duration = Duration::from_secs(5);
/// A body this small has left the client by the time it is refused.
const SMALL: u64 = 16 << 10;

pub async fn wrap(request: Request) -> Request {
    if request.body().size_hint().upper().is_some_and(|size| size <= SMALL) {
        return request;
    }
    let is_arriving = !request.headers().contains_key(header::EXPECT);
    request.map(|body| Body::from_stream(Lingering { rest: body.into_data_stream(), is_arriving }))
}

struct Lingering {
    rest: BodyDataStream,
    /// False after the end, and while the client waits for a `100 Continue`.
    is_arriving: bool,
}

impl Stream for Lingering {
    type Item = Result<Bytes, axum::Error>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let next = self.rest.poll_next_unpin(cx);
        self.is_arriving = matches!(next, Poll::Pending | Poll::Ready(Some(Ok(_))));
        next
    }
}

impl Drop for Lingering {
    fn drop(&mut self) {
        if self.is_arriving
            && let Ok(runtime) = Handle::try_current()
        {
            let mut rest = std::mem::replace(&mut self.rest, Body::empty().into_data_stream());
            let discard = async move { while let Some(Ok(_)) = rest.next().await {} };
            runtime.spawn(async { timeout(LINGER, discard).await });
        }
    }
}
