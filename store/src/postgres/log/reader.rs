//! A read of many steps, all within one transaction and so at one moment.

use annals_model::{
    Budget, DocInfo, Entry, NamedVersion, Page, PageRequest, Seq, Snapshot, Thread, ThreadKey,
    Timestamp, VersionName, archive::ChainLine, chain::ActorProof, governance::KeptThread,
};
use async_trait::async_trait;

use super::{codec::Record, row::DocRow};
use crate::{Result, postgres::transaction::Tx, storage::DocReader};

pub(in crate::postgres) struct Reader {
    pub tx: Tx,
    pub row: DocRow,
}

#[async_trait]
impl DocReader for Reader {
    fn doc(&self) -> &DocInfo {
        &self.row.doc
    }

    fn floor_time(&self) -> Option<Timestamp> {
        self.row.floor_at
    }

    async fn snapshot_at(&mut self, seq: Seq) -> Result<Snapshot> {
        self.tx.snapshot_at(&self.row, seq).await
    }

    async fn snapshots_after(&mut self, after: Seq) -> Result<Vec<Snapshot>> {
        self.tx.snapshots_after(&self.row, after).await
    }

    async fn entries(&mut self, after: Seq, to: Seq, budget: Budget) -> Result<Vec<Entry>> {
        self.tx.entries(&self.row, after, to, budget).await
    }

    fn chain(&self) -> Result<Option<ChainLine>> {
        let row = self.row.clone().authentic(self.tx.tenant, &self.tx.keyring)?;
        Ok(Some(ChainLine {
            uid: row.doc.uid,
            start_hash: row.floor_link,
            head_seq: row.doc.head_seq,
            head_hash: row.head_link,
        }))
    }

    async fn chained_entries(
        &mut self,
        after: Seq,
        to: Seq,
        budget: Budget,
    ) -> Result<Vec<(Entry, Option<ActorProof>)>> {
        let records = self.tx.records(&self.row, (after, to), budget).await?;
        let actors = self.tx.actors_of(&self.row, &records).await?;
        let proofs = actors.proofs(&self.tx, &self.row);
        let chained = |record: Record| {
            let proof = proofs.get(&record.actor).copied();
            Ok((actors.entry(record)?.0, proof))
        };
        records.into_iter().map(chained).collect()
    }

    async fn comments(&mut self, page: PageRequest<ThreadKey>) -> Result<Page<Thread, ThreadKey>> {
        self.tx.comments(&self.row, page).await
    }

    async fn kept_threads(&mut self, after: Option<u64>) -> Result<Page<KeptThread, u64>> {
        self.tx.kept_threads(&self.row, after).await
    }

    async fn version_after(&mut self, after: Option<VersionName>) -> Result<Option<NamedVersion>> {
        let page = self.tx.versions(&self.row, PageRequest { after, limit: 1 }).await?;
        let Some(next) = page.items.first() else { return Ok(None) };
        self.tx.named_version(&self.row, &next.name).await
    }
}
