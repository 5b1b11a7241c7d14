//! Reading a request's body from a client that may be slow, into memory that is counted.

use std::{io, time::Duration};

use annals_model::Limit;
use axum::{
    body::{Body, BodyDataStream, HttpBody},
    http::{HeaderMap, header},
};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use tokio::time::{Instant, timeout};

use crate::{
    api::{
        admission::SMALL_BODY,
        problem::{ApiResult, Problem},
    },
    app::App,
};

/// Each byte earns an upload this much more time: 8 kB a second keeps it going.
const TIME_PER_BYTE: Duration = Duration::from_micros(125);

/// A body that is read no longer than its client keeps up.
struct Upload {
    rest: BodyDataStream,
    patience: Duration,
    /// How long the client may still keep the server waiting. The server's own pauses are free.
    credit: Duration,
}

impl Upload {
    fn new(body: Body, app: &App) -> Self {
        let patience = app.client_timeout;
        Self { rest: body.into_data_stream(), patience, credit: patience }
    }

    async fn next(&mut self) -> io::Result<Option<Bytes>> {
        let asked = Instant::now();
        let piece = timeout(self.credit, self.rest.next()).await?;
        let piece = piece.transpose().map_err(io::Error::other)?;
        let earned = TIME_PER_BYTE * piece.as_ref().map_or(0, Bytes::len) as u32;
        self.credit = (self.credit.saturating_sub(asked.elapsed()) + earned).min(self.patience);
        Ok(piece)
    }
}

/// For a body that is never held whole.
pub fn pieces(body: Body, app: &App) -> impl Stream<Item = io::Result<Bytes>> + Send + use<> {
    let next = |mut upload: Upload| async move {
        let piece = upload.next().await?;
        io::Result::Ok(piece.map(|piece| (piece, upload)))
    };
    stream::try_unfold(Upload::new(body, app), next)
}

/// A body that states its length is refused before any of it is read.
pub async fn whole(headers: &HeaderMap, body: Body, app: &App) -> ApiResult<Bytes> {
    let length = headers.get(header::CONTENT_LENGTH);
    let stated: usize = length.and_then(|length| length.to_str().ok()?.parse().ok()).unwrap_or(0);
    let exact = HttpBody::size_hint(&body).exact();
    let (mut upload, mut counted) = (Upload::new(body, app), 0);
    let (mut bytes, mut size) = (Vec::new(), stated);
    loop {
        Limit::RequestBytes.check(size)?;
        if size > counted.max(SMALL_BODY) {
            app.fairness.receive(size - counted)?;
            counted = size;
        }
        let piece = upload.next().await.map_err(|_| {
            Problem::invalid("the body stalled, came too slowly or was cut short; send it again")
        })?;
        match piece {
            None => return Ok(bytes.into()),
            Some(piece) if exact == Some(piece.len() as u64) => {
                return Ok(piece);
            }
            Some(piece) => {
                bytes.reserve(size - bytes.len());
                bytes.extend_from_slice(&piece);
                size = size.max(bytes.len());
            }
        }
    }
}
