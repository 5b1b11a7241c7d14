//! Accepting connections, hanging up on clients that stall, and draining at a stop.

use std::{
    io::{self, IoSlice},
    pin::{Pin, pin},
    task::{Context, Poll, ready},
    time::Duration,
};

use axum::{Router, serve::Listener};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::{TcpListener, TcpStream},
    task::JoinSet,
    time::{Sleep, sleep, timeout},
};
use tokio_util::sync::CancellationToken;

/// How long requests in flight may take after a stop. Orchestrators commonly kill after 30 s.
const DRAIN: Duration = Duration::from_secs(20);
/// What a connection buffers in each direction, and so the most that a request's head can be.
const BUFFER_BYTES: usize = 256 << 10;
/// Connections beyond the requests in flight: idle ones, probes, and those that are being refused.
const SPARE_CONNECTIONS: usize = 10_000;

/// Serves until `stop`, and then for at most [`DRAIN`].
pub async fn serve(
    mut listener: TcpListener,
    router: Router,
    max_requests: usize,
    patience: Duration,
    stop: &CancellationToken,
) {
    let (mut open, most) = (JoinSet::new(), max_requests.saturating_add(SPARE_CONNECTIONS));
    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            Some(_) = open.join_next() => {}
            (stream, _) = Listener::accept(&mut listener), if open.len() < most => {
                open.spawn(converse(stream, router.clone(), patience, stop.child_token()));
            }
        }
    }
    drop(listener);
    if timeout(DRAIN, async { while open.join_next().await.is_some() {} }).await.is_err() {
        tracing::warn!("stopping with requests still in flight after {DRAIN:?}");
        open.shutdown().await;
    }
}

async fn converse(stream: TcpStream, router: Router, patience: Duration, stop: CancellationToken) {
    // This fails only on a connection that is already gone.
    _ = stream.set_nodelay(true);
    let socket = TokioIo::new(WriteTimeout { stream, patience, stalled: None });
    // The time for a head runs from the previous reply, so it also ends an idle connection.
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(BUFFER_BYTES);
    let mut connection = pin!(http.serve_connection(socket, TowerToHyperService::new(router)));
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}

/// A socket whose write fails once the client has taken nothing for `patience`.
struct WriteTimeout {
    stream: TcpStream,
    patience: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl AsyncRead for WriteTimeout {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl AsyncWrite for WriteTimeout {
    fn poll_write_vectored(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        pieces: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let Self { stream, patience, stalled } = self.get_mut();
        if let Poll::Ready(written) = Pin::new(stream).poll_write_vectored(cx, pieces) {
            *stalled = None;
            return Poll::Ready(written);
        }
        ready!(stalled.get_or_insert_with(|| Box::pin(sleep(*patience))).as_mut().poll(cx));
        Poll::Ready(Err(io::ErrorKind::TimedOut.into()))
    }

    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn is_write_vectored(&self) -> bool {
        true
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
