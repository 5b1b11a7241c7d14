//! The calls that go by the chain's links.

use annals_model::{Budget, DocId, NamedVersion, Seq, Slice, Snapshot, Uid};
use async_trait::async_trait;

use super::{PostgresStorage, append, snapshot_writes, version_writes};
use crate::{
    Result,
    postgres::{
        db::Mode,
        log::{documents, links, slice},
    },
    storage::{
        Named, OnExisting, Origin, Range,
        linked::{Chain, Link, LinkedAppend, LinkedEntries, LinkedInfo, Position},
    },
};

#[async_trait]
impl Chain for PostgresStorage {
    async fn linked_info(&self, id: &DocId) -> Result<Option<LinkedInfo>> {
        Ok(slice::document_row(&self.db, id).await?.map(|row| row.linked()))
    }

    async fn linked_slice(
        &self,
        id: &DocId,
        range: Option<Range>,
        budget: Budget,
    ) -> Result<Option<(Slice, Option<Link>)>> {
        let slice =
            slice::read(&self.db, id, range.unwrap_or(Range::since(Seq::MAX)), budget).await?;
        Ok(slice.map(|(slice, link)| (slice, Some(link))))
    }

    async fn linked_entries(
        &self,
        id: &DocId,
        range: Range,
        link: Option<Link>,
        budget: Budget,
    ) -> Result<Option<LinkedEntries>> {
        let mut tx = self.db.begin(Mode::Read).await?;
        let Some(row) = documents::find(&mut tx, id).await? else { return Ok(None) };
        let entries = links::entries(&mut tx, &row, range, link, budget).await?;
        tx.commit().await.map(|()| Some(entries))
    }

    async fn linked_append(&self, id: &DocId, append: LinkedAppend<'_>) -> Result<Option<Link>> {
        append::append(&self.db, id, append).await.map(Some)
    }

    async fn save_linked_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        basis: Position,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        snapshot_writes::save(&self.db, id, uid, basis, snapshot, existing).await
    }

    async fn save_linked_version(
        &self,
        id: &DocId,
        uid: Uid,
        basis: Position,
        version: NamedVersion,
    ) -> Result<Named> {
        version_writes::save(&self.db, id, uid, basis, version, Origin::History).await
    }
}
