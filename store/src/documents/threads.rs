//! The comment threads that an editor keeps in the document itself, as BlockNote does.

use annals_model::{DocId, Thread};

use super::{Documents, tracked_replay::state_at};
use crate::{Result, fair::memory::cost, room::work, storage::DocReader};

impl Documents {
    /// As they are now, oldest first.
    #[doc(hidden)]
    pub async fn threads_in_document(&self, id: &DocId) -> Result<Vec<Thread>> {
        threads_in(&mut *self.reader(id).await?).await
    }
}

pub(crate) async fn threads_in(reader: &mut dyn DocReader) -> Result<Vec<Thread>> {
    let doc = reader.doc().clone();
    let replayer = doc.format.replayer()?;
    let Some((replayer, read)) = replayer.zip(replayer.and_then(|it| it.capabilities()?.threads))
    else {
        return Ok(Vec::new());
    };
    let state = state_at(reader, replayer, doc.head_seq).await?;
    cost::make_room_to_read(&doc.format, &state).await?;
    Ok(work::compute(state.size(), move || read(&state)).await??)
}
