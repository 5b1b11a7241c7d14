//! Waiting for a slow upload before any of it is stored.
//!
//! A document is stored in one transaction. While that is open, PostgreSQL keeps every version of the
//! rows that appends change, for all tenants.

use std::{
    io,
    time::{Duration, Instant},
};

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};
use tokio_util::io::StreamReader;

use crate::{Result, fair::memory::Reservation};

/// An upload that brings this much within this time is stored as it comes.
const QUICK_BYTES: usize = 1 << 20;
const QUICK_TIME: Duration = Duration::from_secs(1);

/// Past this much, even a slow one is.
const MOST_BYTES: usize = 64 << 20;

/// The same bytes, and the same error where there is one, with the memory that holds the first.
pub(super) async fn read_ahead<R: AsyncBufRead + Send + Unpin>(
    mut upload: R,
) -> Result<(impl AsyncBufRead + Send + Unpin, Reservation)> {
    let (mut began, mut memory, mut pieces, mut bytes) =
        (None, Reservation::default(), Vec::new(), 0);
    let mut piece = Vec::new();
    let failure = loop {
        let read = match upload.fill_buf().await {
            Ok([]) => break None,
            Ok(read) => read,
            Err(error) => break Some(error),
        };
        piece.extend_from_slice(read);
        let count = read.len();
        upload.consume(count);
        bytes += count;
        let quick = began.get_or_insert_with(Instant::now).elapsed() < QUICK_TIME;
        if bytes >= if quick { QUICK_BYTES } else { MOST_BYTES } {
            break None;
        }
        if piece.len() >= QUICK_BYTES {
            memory.resize(bytes + 2 * QUICK_BYTES).await?;
            pieces.push(Bytes::copy_from_slice(&std::mem::take(&mut piece)));
        }
    };
    pieces.push(piece.into());
    let held = stream::iter(pieces).map(io::Result::Ok).chain(stream::iter(failure.map(Err)));
    Ok((StreamReader::new(held).chain(upload), memory))
}
