//! Keeping an open room up with what others write, a restore for instance.

use std::{sync::Weak, time::Duration};

use tokio::{sync::Mutex, time::sleep};

use super::{Sequencer, Shared};
use crate::{
    Error, Result,
    storage::{Watch, linked},
};

/// A room that has appended within this time is left alone: its own compare-and-set finds rivals.
const QUIET: Duration = Duration::from_millis(50);

/// Runs until the room is dropped.
pub(super) async fn follow(
    mut watch: Watch,
    shared: Weak<Shared>,
    sequencer: Weak<Mutex<Sequencer>>,
) -> Option<()> {
    let head = || Some(shared.upgrade()?.feed.head());
    loop {
        watch.changed().await;
        let mut seen = None;
        while seen.replace(head()?) != seen {
            sleep(QUIET).await;
        }
        let (shared, sequencer) = (shared.upgrade()?, sequencer.upgrade()?);
        if let Err(error) = look(&watch, &shared, &sequencer).await {
            tracing::debug!(uid = %shared.uid, error = %error.for_log(), "a room did not catch up");
        }
    }
}

/// Submits wait only if there is something to catch up with.
async fn look(watch: &Watch, shared: &Shared, sequencer: &Mutex<Sequencer>) -> Result<()> {
    let turn = watch.turn().await;
    let seen = linked::info(&*shared.storage, &shared.id).await;
    drop(turn);
    match seen {
        Ok(seen) if (seen.doc.uid, seen.head()) == (shared.uid, shared.feed.head()) => Ok(()),
        Ok(_) | Err(Error::DocNotFound) => {
            shared.catch_up(&mut *sequencer.lock().await).await.map(drop)
        }
        Err(error) => Err(error),
    }
}
