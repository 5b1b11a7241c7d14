//! Bringing an earlier version back, as one new entry.

use annals_model::{Budget, DocId, Patches, Purpose, Seq, Submission, Uid, UserId};

use super::{Documents, trail::Trail};
use crate::{
    Error, Result,
    room::{Batch, check_version, work},
    storage::{Act, Range, check_uid},
    world,
};

/// The `clientId` of every restore's entry.
const CLIENT: &str = "annals-restore";
/// How often other nodes may append first before the caller is told to come back.
const MAX_RACES: usize = 50;

impl Documents {
    /// Appends one entry by `user_id`, after which the content is that of the version `seq`.
    ///
    /// It also undoes what others append while it is worked out. Returns the entry's seq.
    pub async fn restore(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        seq: Seq,
        user_id: Option<UserId>,
    ) -> Result<Seq> {
        let turn = self.sequencers.turns.take(self.tenant).await?;
        let reader = self.reader(id).await?;
        check_uid(reader.doc(), uid)?;
        check_version(reader.doc(), seq)?;
        let ends = (seq, reader.doc().head_seq);
        let mut trail = Trail::read(turn, reader, Purpose::Diff, ends).await?;

        for _ in 0..MAX_RACES {
            // From here this node's writers wait, or a busy document would always outrun a restore.
            let place = self.queue_for(id).await;
            let patches;
            (trail, patches) = undo(self.catch_up(id, trail).await?).await?;
            // Not the head that the append answers: another node may have stored the same restore
            // at this seq, which counts as a retry, and more after it.
            let head = trail.to.next()?;
            let entry = Submission {
                seq: Some(head),
                client_id: CLIENT.parse()?,
                user_id: user_id.clone(),
                patches,
            };
            let batch = Batch::new(Some(trail.uid), vec![entry])?;
            let (this, id) = (self.clone(), id.clone());
            let appended = work::finish(async move {
                this.append_from(place, batch).await?;
                this.storage.witness(Act::Restore { id: &id, seq, head }).await.map(|()| head)
            });
            match appended.await {
                Err(Error::SeqConflict { .. }) => {}
                appended => return appended,
            }
        }
        Err(Error::unavailable("other nodes kept appending to the document first"))
    }

    async fn catch_up(&self, id: &DocId, mut trail: Trail) -> Result<Trail> {
        loop {
            let news = self.storage.entries(id, Range::since(trail.to), Budget::REPLY).await?;
            let news = news.ok_or(Error::DocNotFound)?;
            check_uid(&news.doc, Some(trail.uid))?;
            trail = trail.advance(news.entries).await?;
            if !news.more {
                return Ok(trail);
            }
        }
    }
}

async fn undo(trail: Trail) -> Result<(Trail, Patches)> {
    let entropy = u64::from_le_bytes(world::random());
    work::blocking(move || {
        let patches = trail.tracker.undo(entropy)?;
        Ok((trail, patches))
    })
    .await?
}
