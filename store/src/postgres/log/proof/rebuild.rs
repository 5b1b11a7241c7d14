//! Replacing the snapshots and named versions that differ from what an intact log gives.

use annals_model::{
    DocId, NamedVersion, PageRequest, Snapshot, Uid, VersionInfo,
    governance::{Action, Rebuilt},
};

use super::{Reader, Stop, states::matches};
use crate::{
    Error, Result,
    postgres::{
        Event, PostgresStorage,
        log::{DocRow, links},
        transaction::{Mode, Tx},
    },
    room::Version,
    storage::{DocReader, OnExisting, check_snapshot, linked::Position},
};

/// While one pass runs, a writer can take a new snapshot from a wrong one that it has yet to reach.
const PASSES: usize = 6;

/// Replays the log from its first snapshot. Each replacement is a short transaction with its own
/// audit row, so appends go on, and a call that was broken off can be repeated.
pub async fn rebuild(storage: &PostgresStorage, id: &DocId) -> Result<Rebuilt> {
    let mut rebuilt = Rebuilt::default();
    for _ in 0..PASSES {
        let before = rebuilt;
        match pass(storage, id, &mut rebuilt).await {
            Ok(()) if rebuilt == before => return Ok(rebuilt),
            Ok(()) => {}
            Err(Stop::Found(finding)) => return Err(damaged(&finding.detail)),
            Err(Stop::Failed(Error::Corrupt(cause))) => return Err(damaged(&cause)),
            Err(Stop::Failed(error)) => return Err(error),
        }
    }
    Err(Error::unavailable("wrong snapshots kept being stored during a rebuild"))
}

fn damaged(cause: &str) -> Error {
    Error::InvalidSnapshot(format!(
        "the log cannot give the snapshots, because {cause}; restore the document from a backup"
    ))
}

async fn pass(storage: &PostgresStorage, id: &DocId, rebuilt: &mut Rebuilt) -> Result<(), Stop> {
    let mut tx = storage.begin_long(Mode::Read).await?;
    let row = tx.find_doc(id).await?.ok_or(Error::DocNotFound)?;
    let row = row.authentic(tx.tenant, &tx.keyring)?;
    let (floor, head) = (row.doc.earliest_seq, row.doc.head_seq);
    let basis = Position { seq: head, link: Some(row.head_link) };
    let target = Target { storage, id, uid: row.doc.uid, basis };
    let mut reader = Reader { tx, row };
    let replayer =
        reader.replayer().ok_or_else(|| Error::NotReplayable(reader.row.doc.format.clone()))?;
    reader.check_entries(None).await?;

    let replaced_before = rebuilt.snapshots;
    let mut version = Version::read(&mut reader, replayer, floor).await?;
    loop {
        let stored = reader.snapshots_after(version.seq()).await?;
        if stored.is_empty() {
            break;
        }
        for snapshot in stored {
            let replayed = version.read_on(&mut reader, snapshot.seq).await?;
            let is_right;
            (version, is_right) = matches(replayed, snapshot.state).await?;
            if !is_right {
                let right = version.into_snapshot().await?;
                target.replace_snapshot(right.clone()).await?;
                rebuilt.snapshots += 1;
                version = Version::open(replayer, right).await?;
            }
        }
    }
    drop(version);
    // This reader still sees the wrong snapshots, so named versions wait for a pass that finds none.
    if rebuilt.snapshots > replaced_before {
        return Ok(());
    }

    let mut after = None;
    loop {
        let page = reader.tx.versions(&reader.row, PageRequest::after(after)).await?;
        for info in page.items.into_iter().filter(|it| (floor..=head).contains(&it.seq)) {
            let Some(stored) = reader.tx.named_version(&reader.row, &info.name).await? else {
                continue;
            };
            let replayed = Version::read(&mut reader, replayer, info.seq).await?;
            if let (version, false) = matches(replayed, stored.state).await? {
                target.replace_version(info, version.into_snapshot().await?).await?;
                rebuilt.versions += 1;
            }
        }
        after = page.next;
        if after.is_none() {
            return Ok(());
        }
    }
}

/// The document that a pass has read.
struct Target<'a> {
    storage: &'a PostgresStorage,
    id: &'a DocId,
    uid: Uid,
    basis: Position,
}

impl Target<'_> {
    async fn replace_snapshot(&self, right: Snapshot) -> Result<()> {
        let event = self.event(&right, "snapshot");
        let (mut tx, mut row) = self.lock(&right, &event).await?;
        tx.put_snapshot(&mut row, right, OnExisting::Replace).await?;
        finish(tx, row, event).await
    }

    async fn replace_version(&self, info: VersionInfo, right: Snapshot) -> Result<()> {
        let event = self.event(&right, "version");
        let (mut tx, mut row) = self.lock(&right, &event).await?;
        if tx.version_info(&row, &info.name).await?.as_ref() != Some(&info) {
            return Ok(());
        }
        let VersionInfo { name, seq, created_at } = info;
        tx.delete_version(&mut row, &name).await?;
        tx.add_version(&mut row, NamedVersion { name, seq, created_at, state: right.state })
            .await?;
        finish(tx, row, event).await
    }

    fn event(&self, right: &Snapshot, kind: &str) -> Event {
        Event::new(Action::SnapshotRebuild)
            .doc(self.id)
            .detail("seq", right.seq)
            .detail("kind", kind)
    }

    /// A wrong state may be what people were shown, so a hold keeps it too.
    async fn lock(&self, right: &Snapshot, event: &Event) -> Result<(Tx, DocRow)> {
        let mut tx = self.storage.begin(Mode::Write).await?;
        let row = tx.lock_doc_for_deletion(self.id).await?.ok_or(Error::DocNotFound)?;
        check_snapshot(&row.doc, Some(self.uid), right.seq)?;
        links::check(&mut tx, &row, self.basis).await?;
        if tx.is_held(self.id).await? {
            return tx.refuse_for_hold(event.clone()).await;
        }
        Ok((tx, row))
    }
}

/// The new epoch makes every node drop the state that it replayed from a wrong snapshot.
async fn finish(mut tx: Tx, mut row: DocRow, event: Event) -> Result<()> {
    row.epoch += 1;
    tx.save_doc(&mut row).await?;
    tx.audit(event).await?;
    tx.commit().await
}
