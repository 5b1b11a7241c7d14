//! The calls that go by the chain's links.

use annals_model::{Budget, DocId, NamedVersion, Seq, Slice, Snapshot, Uid};
use async_trait::async_trait;

use crate::{
    Result,
    postgres::{PostgresStorage, log::links, transaction::Mode},
    storage::{
        Named, OnExisting, Origin, Range,
        linked::{Chain, Link, LinkedAppend, LinkedEntries, LinkedInfo, Position},
    },
};

#[async_trait]
impl Chain for PostgresStorage {
    async fn linked_info(&self, id: &DocId) -> Result<Option<LinkedInfo>> {
        Ok(self.doc_row(id).await?.map(|row| LinkedInfo {
            doc: row.doc,
            link: Some(row.head_link),
            epoch: Some(row.epoch as u64),
        }))
    }

    async fn linked_slice(
        &self,
        id: &DocId,
        range: Option<Range>,
        budget: Budget,
    ) -> Result<Option<(Slice, Option<Link>)>> {
        let slice = self.slice(id, range.unwrap_or(Range::since(Seq::MAX)), budget).await?;
        Ok(slice.map(|(slice, link)| (slice, Some(link))))
    }

    async fn linked_entries(
        &self,
        id: &DocId,
        range: Range,
        link: Option<Link>,
        budget: Budget,
    ) -> Result<Option<LinkedEntries>> {
        let mut tx = self.begin(Mode::Read).await?;
        let Some(row) = tx.find_doc(id).await? else { return Ok(None) };
        let entries = links::entries(&mut tx, &row, range, link, budget).await?;
        tx.commit().await.map(|()| Some(entries))
    }

    async fn linked_append(&self, id: &DocId, append: LinkedAppend<'_>) -> Result<Option<Link>> {
        self.append_entries(id, append).await.map(Some)
    }

    async fn save_linked_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        basis: Position,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        self.write_snapshot(id, uid, basis, snapshot, existing).await
    }

    async fn save_linked_version(
        &self,
        id: &DocId,
        uid: Uid,
        basis: Position,
        version: NamedVersion,
    ) -> Result<Named> {
        self.write_version(id, uid, basis, version, Origin::History).await
    }
}
