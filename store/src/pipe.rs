//! A task that writes an export, no faster than its consumer reads.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, future, stream};
use tokio::sync::mpsc;
use tracing::Instrument;

use crate::{
    Error, Result,
    fair::{self, Overload, TenantPermit, memory},
};

/// The task may hold a database connection, which a stalled consumer must not keep.
const PATIENCE: Duration = Duration::from_secs(120);

/// A larger piece goes in copies of its parts, so that only its writer keeps it in memory.
const LARGEST_PIECE: usize = 1 << 20;

pub(crate) struct Pipe {
    sender: mpsc::Sender<Bytes>,
    _turn: Option<TenantPermit>,
}

impl Pipe {
    pub async fn send(&self, piece: impl Into<Bytes>) -> Result<()> {
        let piece = piece.into();
        if piece.len() <= LARGEST_PIECE {
            return self.pass_on(piece).await;
        }
        for part in piece.chunks(LARGEST_PIECE) {
            self.pass_on(Bytes::copy_from_slice(part)).await?;
        }
        Ok(())
    }

    async fn pass_on(&self, piece: Bytes) -> Result<()> {
        let sent = self.sender.send_timeout(piece, PATIENCE).await;
        sent.map_err(|_| Error::unavailable("the export's consumer stopped reading"))
    }
}

/// The pieces that `write` sends, and last its failure. Dropping the stream fails its next send.
///
/// It waits for the first piece, so that a lack of memory until then can still be told as such.
pub(crate) async fn spawn<F: Future<Output = Result<()>> + Send + 'static>(
    turn: Option<TenantPermit>,
    write: impl FnOnce(Pipe) -> F,
) -> Result<stream::BoxStream<'static, Result<Bytes>>> {
    let (sender, mut receiver) = mpsc::channel(2);
    let task = fair::carry(memory::scope(write(Pipe { sender, _turn: turn }))).in_current_span();
    let failure = stream::once(tokio::spawn(task)).filter_map(|outcome| {
        future::ready(outcome.map_err(Error::backend).flatten().err().map(Err))
    });
    let mut pieces = stream::poll_fn(move |context| receiver.poll_recv(context))
        .map(Ok)
        .chain(failure)
        .fuse()
        .boxed();
    match pieces.next().await {
        Some(Err(error)) if Overload::behind(&error).is_some() => Err(error),
        first => Ok(stream::iter(first).chain(pieces).boxed()),
    }
}
