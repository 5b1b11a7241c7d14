//! Bringing an earlier version back, as one new entry.

use annals_model::{
    Budget, DocId, DocInfo, Seq, Snapshot, Submission, Uid, UserId,
    format::{
        Restoring,
        restore::{CLIENT, Restore, VersionRef},
    },
};

use super::Documents;
use crate::{
    Error, Result,
    fair::memory::{self, cost},
    room::{Batch, Binding, Version, check_version, work},
    storage::{
        Range, check_uid,
        linked::{self, Link},
    },
    world,
};

/// How often other nodes may append first before the caller is told to come back.
pub(super) const MAX_RACES: usize = 50;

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
        let mut request = Restore::of(seq);
        (request.uid, request.user_id) = (uid, user_id);
        self.restore_with(id, &request).await
    }

    /// As [`Documents::restore`], with all that a request can ask for.
    pub async fn restore_with(&self, id: &DocId, request: &Restore) -> Result<Seq> {
        memory::patiently(|| self.restore_in_turn(id, request)).await
    }

    async fn restore_in_turn(&self, id: &DocId, request: &Restore) -> Result<Seq> {
        let _turn = self.sequencers.turns.take(self.tenant).await?;
        for _ in 0..MAX_RACES {
            if let Some(head) = self.try_restore(id, request).await? {
                return Ok(head);
            }
        }
        Err(Error::unavailable("other nodes kept appending to the document first"))
    }

    /// `None` if the log moved on first, or its past was changed.
    async fn try_restore(&self, id: &DocId, request: &Restore) -> Result<Option<Seq>> {
        // This node's writers wait, or a busy document would always outrun a restore. Without
        // `ifHead` their entries can be undone too, so they need not wait until the end.
        let front = match request.if_head {
            Some(_) => Some(self.queue_for(id).await),
            None => None,
        };
        // The link is read before any content, so the append notices a failover in between.
        let linked::LinkedInfo { doc, mut link, epoch } = linked::info(&*self.storage, id).await?;
        check_uid(&doc, request.uid)?;
        let (seq, named) = match &request.version {
            VersionRef::Seq(seq) => (*seq, None),
            VersionRef::Named(name) => {
                let version = self.stored_version(id, name).await?;
                (version.seq, Some(Snapshot { seq: version.seq, state: version.state }))
            }
        };
        let restoring = restoring(&doc, seq, request)?;
        if let Some(if_head) = request.if_head.filter(|if_head| *if_head != doc.head_seq) {
            drop(front);
            return self.first_answer(&doc, if_head, &restoring, request).await.map(Some);
        }
        if named.is_none() {
            check_version(&doc, seq)?;
        }
        let capable =
            Binding::Service.replayer(&doc)?.and_then(|it| Some((it, it.capabilities()?)));
        let (replayer, capabilities) =
            capable.ok_or_else(|| Error::NotReplayable(doc.format.clone()))?;

        let mut reader = self.reader(id).await?;
        check_uid(reader.doc(), Some(doc.uid))?;
        let wanted = match named {
            Some(snapshot) => Version::open(replayer, snapshot).await?,
            None => Version::read(&mut *reader, replayer, seq).await?,
        };
        let wanted = wanted.into_snapshot().await?.state;
        let mut present = Version::read(&mut *reader, replayer, doc.head_seq).await?;
        drop(reader);
        let front = match front {
            Some(front) => front,
            None => {
                let front = self.queue_for(id).await;
                (present, link) = self.catch_up(&doc, present, link).await?;
                front
            }
        };

        let present = present.into_snapshot().await?;
        // Not the head that the append answers: another node may have stored the same restore at
        // this seq, which counts as a retry, and more after it.
        let head = present.seq.next()?;
        cost::make_room_to_restore(&doc.format, [&present.state, &wanted]).await?;
        let patches =
            work::blocking(move || (capabilities.restore)(&present.state, &wanted, &restoring));
        let entry = Submission {
            seq: Some(head),
            client_id: CLIENT.parse()?,
            user_id: request.user_id.clone(),
            patches: patches.await??,
        };
        let batch = Batch::new(Some(doc.uid), vec![entry])?.after_link(link)?;
        match self.append_from(front, batch.restoring(seq, epoch)).await {
            Err(Error::SeqConflict { .. }) => Ok(None),
            appended => appended.map(|_| Some(head)),
        }
    }

    /// The log is past `if_head`. If the entry after it is this very restore, that is the answer.
    async fn first_answer(
        &self,
        doc: &DocInfo,
        if_head: Seq,
        restoring: &Restoring,
        request: &Restore,
    ) -> Result<Seq> {
        let conflict = Error::SeqConflict { head: doc.head_seq };
        if !(doc.earliest_seq..doc.head_seq).contains(&if_head) {
            return Err(conflict);
        }
        let next = Range::new(if_head, if_head.plus(1));
        let read = match self.storage.entries(&doc.id, next, Budget::entries(1)).await {
            Err(Error::HistoryPruned { .. }) => return Err(conflict),
            read => read?.ok_or(Error::DocNotFound)?,
        };
        check_uid(&read.doc, Some(doc.uid))?;
        let first = read.entries.first().filter(|entry| {
            let is_same_author = entry.user_id == request.user_id || entry.client_id.is_erased();
            is_same_author && restoring.is_recorded_in(entry)
        });
        first.map(|entry| entry.seq).ok_or(conflict)
    }

    /// Takes `version`, which ends at `link`, to the head. Returns it with the link there.
    async fn catch_up(
        &self,
        doc: &DocInfo,
        mut version: Version,
        mut link: Option<Link>,
    ) -> Result<(Version, Option<Link>)> {
        loop {
            let rest = Range::since(version.seq());
            let news = linked::entries(&*self.storage, &doc.id, rest, link, Budget::REPLY).await?;
            check_uid(&news.page.doc, Some(doc.uid))?;
            (version, link) = (version.advance(news.page.entries).await?, news.link);
            if !news.page.more {
                return Ok((version, link));
            }
        }
    }
}

fn restoring(doc: &DocInfo, seq: Seq, request: &Restore) -> Result<Restoring> {
    match &request.roots {
        Some(_) if doc.format.capabilities().is_none_or(|it| !it.has_roots) => Err(Error::invalid(
            format!("roots: a `{}` document has none; leave it out", doc.format),
        )),
        Some(roots) if roots.is_empty() => {
            Err(Error::invalid("roots: name at least one, or leave it out to restore them all"))
        }
        roots => Ok(Restoring {
            seq,
            is_pruned: seq < doc.earliest_seq,
            roots: roots.clone(),
            entropy: u64::from_le_bytes(world::random()),
            is_revert: false,
        }),
    }
}
