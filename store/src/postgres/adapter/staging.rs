//! An import of one document: a write of many steps in one transaction. It holds back the last
//! segment and the last pack until they are full, so what it writes needs no sealing.

use std::{collections::BTreeSet, mem};

use annals_model::{
    Budget, Entry, FormatName, NamedVersion, Seq, Snapshot, Thread, Timestamp,
    changes::EventType,
    governance::{Action, ErasureKind},
};
use async_trait::async_trait;

use crate::{
    Error, Result,
    postgres::{
        audit::{self, AuditEvent},
        db::{Tx, meters},
        governance::{
            erasure::{self, in_flight::Uncommitted, old_copies, receipts_since},
            holds,
        },
        log::{
            changes, comments,
            documents::{self, DocRow},
            packs::{self, OpenPack},
            pending::{self, PendingEntries},
            segments, snapshots, versions,
        },
    },
    storage::{
        Origin, Stage, Staging, check_append, check_named_version, check_snapshot, check_unmoved,
    },
};

pub(crate) struct StagedImport {
    tx: Tx,
    row: DocRow,
    pending: PendingEntries,
    pack: OpenPack,
    uncommitted: Uncommitted,
    /// The head that the document had, if it existed. Snapshots past it can only be staged ones.
    stored_head: Option<Seq>,
    /// The staged snapshots at or before `stored_head`.
    staged_early: BTreeSet<Seq>,
    latest_snapshot: Option<Seq>,
    origin: Origin,
    /// Whether rows were cut short, which sealing will merge.
    is_scattered: bool,
}

impl StagedImport {
    pub async fn begin(mut tx: Tx, stage: Stage) -> Result<Self> {
        let origin = stage.origin();
        let (mut row, stored_head) = match stage {
            Stage::New(new) => {
                (documents::insert(&mut tx, &new).await?.ok_or_else(Stage::id_taken)?, None)
            }
            Stage::Extend(doc) => {
                let row = documents::lock(&mut tx, &doc.id).await?.ok_or(Error::DocNotFound)?;
                check_unmoved(&row.doc, &doc)?;
                (row, Some(doc.head_seq))
            }
        };
        meters::check_admission(&mut tx, 0).await?;
        let pending = pending::begin(&mut tx, &mut row).await?;
        let latest_snapshot = snapshots::last_in_pack_at(&mut tx, &row, Seq::MAX).await?;
        let uncommitted = Uncommitted::begin(&mut tx, &row).await?;
        Ok(Self {
            uncommitted,
            tx,
            row,
            pending,
            pack: OpenPack::default(),
            stored_head,
            staged_early: BTreeSet::new(),
            latest_snapshot,
            origin,
            is_scattered: stored_head.is_some(),
        })
    }

    /// Stores what is held back. It comes before any read of the document.
    async fn flush(&mut self) -> Result<()> {
        self.pending.end_run(&self.row);
        pending::store(&mut self.tx, &mut self.row, &mut self.pending).await?;
        packs::insert(&mut self.tx, &mut self.row, vec![mem::take(&mut self.pack)]).await
    }

    /// Takes snapshots that are later than all others.
    async fn pack(&mut self, snapshots: Vec<Snapshot>) -> Result<()> {
        let full = self.pack.fill(snapshots).await?;
        packs::insert(&mut self.tx, &mut self.row, full).await
    }

    /// An erasure of the history also takes the versions at the seq that it keeps.
    async fn went_with_history(&mut self, version: &NamedVersion) -> Result<bool> {
        let doc = &self.row.doc;
        if self.stored_head.is_none() || version.seq != doc.earliest_seq {
            return Ok(false);
        }
        let later = receipts_since(&mut self.tx, ErasureKind::History, &doc.id, version.created_at);
        Ok(later.await?.iter().any(|receipt| receipt.uid == Some(doc.uid)))
    }

    async fn add_version_to_stored(&mut self, version: NamedVersion) -> Result<bool> {
        let (tx, row, seq) = (&mut self.tx, &mut self.row, version.seq);
        let version = erasure::version_without_passages(tx, &row.doc, version).await?;
        let is_added = versions::add(tx, row, version).await?;
        if is_added {
            changes::note(tx, row, EventType::VersionNamed, Some(seq), None).await?;
        }
        Ok(is_added)
    }

    /// Stores a snapshot among the others, where it may meet one.
    async fn put_snapshot(&mut self, snapshot: Snapshot) -> Result<()> {
        self.flush().await?;
        self.is_scattered = true;
        let seq = snapshot.seq;
        if Some(seq) <= self.stored_head && !self.staged_early.contains(&seq) {
            if snapshots::at(&mut self.tx, &self.row, seq).await?.seq == seq {
                return Ok(());
            }
            self.staged_early.insert(seq);
        }
        self.latest_snapshot = self.latest_snapshot.max(Some(seq));
        snapshots::put(&mut self.tx, &mut self.row, snapshot, Some(holds::allow_own_writes()))
            .await
            .map(drop)
    }
}

#[async_trait]
impl Staging for StagedImport {
    fn set_start_time(&mut self, time: Timestamp) {
        (self.row.floor_at, self.row.doc.updated_at) = (Some(time), time);
    }

    async fn append(&mut self, mut entries: Vec<Entry>) -> Result<()> {
        old_copies::blank_erased_authors(&mut self.tx, &mut entries).await?;
        check_append(&self.row.doc, None, &entries)?;
        self.pending.add(&mut self.row, entries);
        pending::store(&mut self.tx, &mut self.row, &mut self.pending).await?;
        // The commit decides. This spares the rest of an upload that cannot fit.
        meters::check_admission(&mut self.tx, self.row.unsaved_bytes()).await
    }

    async fn add_snapshots(&mut self, snapshots: Vec<Snapshot>) -> Result<()> {
        let mut trailing: Vec<Snapshot> = Vec::new();
        for snapshot in snapshots {
            check_snapshot(&self.row.doc, None, snapshot.seq)?;
            if Some(snapshot.seq) > self.latest_snapshot.max(self.stored_head) {
                self.latest_snapshot = Some(snapshot.seq);
                trailing.push(snapshot);
            } else {
                self.pack(mem::take(&mut trailing)).await?;
                self.put_snapshot(snapshot).await?;
            }
        }
        self.pack(trailing).await
    }

    async fn add_comment(&mut self, thread: Thread) -> Result<bool> {
        // The commit looks for the erasures that begin during the import.
        let thread =
            old_copies::without_erased_users(&mut self.tx, &self.row, &thread, Timestamp::MAX);
        let Some(mut thread) = thread.await? else {
            return Ok(true);
        };
        let (tx, row, existed) = (&mut self.tx, &mut self.row, self.stored_head.is_some());
        if existed {
            thread = erasure::thread_without_passages(tx, &row.doc, thread).await?;
        }
        let is_added = comments::add(tx, row, &thread).await?;
        if existed && is_added {
            changes::note(tx, row, EventType::CommentSaved, None, Some(thread.id())).await?;
        }
        self.uncommitted.threads.extend(is_added.then(|| thread.id().clone()));
        Ok(is_added)
    }

    async fn add_version(&mut self, mut version: NamedVersion) -> Result<bool> {
        old_copies::blank_erased_namer(&mut self.tx, &mut version).await?;
        match check_named_version(&self.row.doc, self.row.doc.uid, version.seq, self.origin) {
            Ok(()) if self.went_with_history(&version).await? => Ok(false),
            Ok(()) if self.stored_head.is_some() => self.add_version_to_stored(version).await,
            Ok(()) => versions::add(&mut self.tx, &mut self.row, version).await,
            Err(Error::HistoryPruned { .. }) => Ok(false),
            Err(error) => Err(error),
        }
    }

    async fn version(&mut self, seq: Seq) -> Result<(Snapshot, Vec<Entry>)> {
        self.flush().await?;
        self.is_scattered = true;
        let snapshot = snapshots::at(&mut self.tx, &self.row, seq).await?;
        let entries =
            segments::entries(&mut self.tx, &self.row, snapshot.seq, seq, Budget::UNLIMITED)
                .await?;
        Ok((snapshot, entries))
    }

    async fn commit(self: Box<Self>) -> Result<()> {
        self.commit_unless_erased(Timestamp::MAX).await.map(drop)
    }

    async fn commit_unless_erased(mut self: Box<Self>, began: Timestamp) -> Result<bool> {
        let id = &self.row.doc.id;
        if !receipts_since(&mut self.tx, ErasureKind::Document, id, began).await?.is_empty() {
            return Ok(false);
        }
        self.flush().await?;
        self.uncommitted.apply_erasures(&mut self.tx, &mut self.row, began).await?;
        if !self.is_scattered {
            self.row.sealed_seq = self.row.doc.head_seq;
        }
        documents::save(&mut self.tx, &mut self.row).await?;
        if self.row.doc.head_seq > self.stored_head.unwrap_or(self.row.doc.earliest_seq) {
            changes::note_update(&mut self.tx, &self.row, crate::world::now()).await?;
        }
        if self.stored_head.is_some() {
            erasure::replay_again(&mut self.tx, &self.row.doc.id).await?;
        }
        if self.row.doc.format == FormatName::OPAQUE && !self.staged_early.is_empty() {
            changes::note_rewrite(&mut self.tx, &self.row).await?;
        }
        let doc = &self.row.doc;
        let event = AuditEvent::new(Action::DocumentImport)
            .doc(&doc.id)
            .detail("created", self.stored_head.is_none())
            .detail("entries", doc.head_seq.since(self.stored_head.unwrap_or(doc.earliest_seq)))
            .detail("headSeq", doc.head_seq);
        audit::record(&mut self.tx, event).await?;
        meters::commit_if_admitted(self.tx).await.map(|()| true)
    }
}
