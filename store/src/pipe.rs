//! A task that writes an export, no faster than its consumer reads.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{StreamExt, future, stream};
use tokio::sync::mpsc;
use tracing::Instrument;

use crate::{
    Error, Result,
    fair::{self, Share},
};

/// The task may hold a database connection, which a stalled consumer must not keep.
const PATIENCE: Duration = Duration::from_secs(120);

pub(crate) struct Pipe {
    sender: mpsc::Sender<Bytes>,
    _turn: Option<Share>,
}

impl Pipe {
    pub async fn send(&self, piece: impl Into<Bytes>) -> Result<()> {
        let sent = self.sender.send_timeout(piece.into(), PATIENCE).await;
        sent.map_err(|_| Error::unavailable("the export's consumer stopped reading"))
    }
}

/// The pieces that `write` sends, and last its failure. Dropping the stream fails its next send.
pub(crate) fn spawn<F: Future<Output = Result<()>> + Send + 'static>(
    turn: Option<Share>,
    write: impl FnOnce(Pipe) -> F,
) -> stream::BoxStream<'static, Result<Bytes>> {
    let (sender, mut receiver) = mpsc::channel(2);
    let task = fair::carry(write(Pipe { sender, _turn: turn })).in_current_span();
    let failure = stream::once(tokio::spawn(task)).filter_map(|outcome| {
        future::ready(outcome.map_err(Error::backend).flatten().err().map(Err))
    });
    stream::poll_fn(move |context| receiver.poll_recv(context)).map(Ok).chain(failure).boxed()
}
