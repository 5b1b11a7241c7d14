//! A read of many steps, all within one transaction and so at one moment.

use annals_model::{
    Budget, DocId, DocInfo, Entry, NamedVersion, Page, PageRequest, Seq, Snapshot, Thread,
    ThreadKey, Timestamp, VersionName,
    archive::ChainLine,
    chain::ActorProof,
    governance::{KeptThread, Receipt, Subject},
    signature::Signed,
    timeline::{Contributor, Stretch},
};
use async_trait::async_trait;

use super::timeline::{self, Summarized};
use super::{
    actors,
    codec::Record,
    comments,
    documents::{self, DocRow},
    replay_cache, segments, snapshot_seqs, snapshots, versions,
};
use crate::{
    Result,
    postgres::db::{Mode, TenantDb, Tx},
    storage::{DocReader, linked::LinkedInfo, replay_cache::CacheKind},
};

pub(crate) struct TxReader {
    pub tx: Tx,
    pub row: DocRow,
}

impl TxReader {
    /// `None` for an unknown document.
    pub async fn open(db: &TenantDb, id: &DocId) -> Result<Option<Self>> {
        let mut tx = db.begin_long(Mode::Read).await?;
        Ok(documents::find(&mut tx, id).await?.map(|row| Self { tx, row }))
    }
}

#[async_trait]
impl DocReader for TxReader {
    fn doc(&self) -> &DocInfo {
        &self.row.doc
    }

    fn floor_time(&self) -> Option<Timestamp> {
        self.row.floor_at
    }

    async fn snapshot_at(&mut self, seq: Seq) -> Result<Snapshot> {
        snapshots::at(&mut self.tx, &self.row, seq).await
    }

    async fn snapshots_after(&mut self, after: Seq) -> Result<Vec<Snapshot>> {
        snapshots::after(&mut self.tx, &self.row, after).await
    }

    async fn entries(&mut self, after: Seq, to: Seq, budget: Budget) -> Result<Vec<Entry>> {
        segments::entries(&mut self.tx, &self.row, after, to, budget).await
    }

    async fn stretches_before(&mut self, to: Seq) -> Result<Vec<Stretch<Contributor>>> {
        match timeline::before(&mut self.tx, &self.row, to).await? {
            Summarized::Stretches(stretches) => Ok(stretches),
            Summarized::UpTo(seq) => crate::storage::last_stretches(self, seq, to).await,
        }
    }

    async fn last_written_by(&mut self, time: Timestamp) -> Result<Seq> {
        segments::last_written_by(&mut self.tx, &self.row, time).await
    }

    fn basis(&self) -> Option<LinkedInfo> {
        Some(self.row.linked())
    }

    async fn count_snapshots(&mut self, seq: Seq) -> Result<Option<u64>> {
        snapshot_seqs::count_before(&mut self.tx, &self.row, seq).await.map(Some)
    }

    async fn cached(&mut self, kind: CacheKind, seq: Seq) -> Result<Option<Vec<u8>>> {
        replay_cache::get(&mut self.tx, &self.row, kind, seq).await
    }

    fn chain(&self) -> Result<Option<ChainLine>> {
        let row = &self.row;
        Ok(Some(ChainLine {
            uid: row.doc.uid,
            start_hash: row.floor_link,
            head_seq: row.doc.head_seq,
            head_hash: row.head_link,
        }))
    }

    async fn redactions(&mut self) -> Result<Vec<Signed<Receipt>>> {
        let Self { tx, row } = self;
        // A redaction raises it.
        if row.epoch == 0 {
            return Ok(Vec::new());
        }
        // One that a replay has stored is of a chain that went with the lost database.
        let stored: Vec<String> = sqlx::query_scalar(
            "SELECT receipt FROM annals.receipts
             WHERE tenant_id = $1 AND subject = $2 AND kind = 'passage' AND is_replayed IS NULL",
        )
        .bind(tx.tenant)
        .bind(tx.hash_of(Subject::Document(&row.doc.id)))
        .fetch_all(tx.sql())
        .await?;
        let counts = |it: &Signed<Receipt>| {
            let has_changed_it = it.statement.redaction.is_some_and(|it| it.first_seq.is_some());
            has_changed_it && it.statement.uid == Some(row.doc.uid) && tx.keyring.has_signed(it)
        };
        let signed = stored.iter().filter_map(|json| serde_json::from_str(json).ok());
        let mut receipts = Vec::from_iter(signed.filter(counts));
        receipts.sort_by_key(|it| it.statement.redaction.map(|it| it.epoch));
        Ok(receipts)
    }

    async fn chained_entries(
        &mut self,
        after: Seq,
        to: Seq,
        budget: Budget,
    ) -> Result<Vec<(Entry, Option<ActorProof>)>> {
        let records = segments::records(&mut self.tx, &self.row, (after, to), budget).await?;
        let actors = actors::of_records(&mut self.tx, &self.row, &records).await?;
        let proofs = actors.proofs(&self.tx, &self.row);
        let chained = |record: Record| {
            let proof = proofs.get(&record.actor).copied();
            Ok((actors.entry(record)?.0, proof))
        };
        records.into_iter().map(chained).collect()
    }

    async fn comments(&mut self, page: PageRequest<ThreadKey>) -> Result<Page<Thread, ThreadKey>> {
        comments::page(&mut self.tx, &self.row, page).await
    }

    async fn kept_threads(&mut self, after: Option<u64>) -> Result<Page<KeptThread, u64>> {
        comments::kept(&mut self.tx, &self.row, after).await
    }

    async fn version_after(&mut self, after: Option<VersionName>) -> Result<Option<NamedVersion>> {
        let page = versions::list(&mut self.tx, &self.row, PageRequest { after, limit: 1 }).await?;
        let Some(next) = page.items.first() else { return Ok(None) };
        versions::find(&mut self.tx, &self.row, &next.name).await
    }
}
