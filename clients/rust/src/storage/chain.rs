//! The calls that go by the chain's links. A server with no chain gives none, and so is sent none.

use annals_model::{Budget, DocId, Seq, Snapshot, Submission, Uid};
use annals_store::{
    Error, Result, async_trait,
    storage::{
        OnExisting, Range,
        linked::{Chain, Link, LinkedAppend, LinkedEntries, LinkedInfo, Position},
    },
};

use super::HttpStorage;
use crate::Problem;

#[async_trait]
impl Chain for HttpStorage {
    async fn linked_info(&self, id: &DocId) -> Result<Option<LinkedInfo>> {
        let end = self.linked_entries(id, Range::since(Seq::MAX), None, Budget::NONE).await?;
        Ok(end.map(|end| LinkedInfo { doc: end.page.doc, link: end.link, epoch: None }))
    }

    async fn linked_entries(
        &self,
        id: &DocId,
        range: Range,
        link: Option<Link>,
        budget: Budget,
    ) -> Result<Option<LinkedEntries>> {
        self.read(id, budget).entries(range, link).await
    }

    async fn linked_append(&self, id: &DocId, append: LinkedAppend<'_>) -> Result<Option<Link>> {
        let entries = Vec::from_iter(append.entries.iter().cloned().map(Submission::from));
        Ok(self.client.append_after_link(id, append.uid, append.link, &entries).await?.link)
    }

    async fn save_linked_snapshot(
        &self,
        id: &DocId,
        uid: Option<Uid>,
        Position { seq, mut link }: Position,
        snapshot: &Snapshot,
        existing: OnExisting,
    ) -> Result<()> {
        // The API takes the link at the snapshot itself. It is read before the later one is checked.
        if link.is_some() && seq > snapshot.seq {
            let at = |seq, link| self.linked_entries(id, Range::new(seq, seq), link, Budget::NONE);
            let own = at(snapshot.seq, None).await?.ok_or(Error::DocNotFound)?.link;
            at(seq, link).await?;
            link = own;
        }
        let stays = |problem: &Problem| {
            problem.code == "already_exists" || problem.scope().as_deref() == Some("prune")
        };
        match self.client.put_snapshot(id, uid, link, snapshot, existing).await {
            Err(error) if error.problem().is_some_and(stays) => Err(Error::SnapshotExists),
            saved => Ok(saved?),
        }
    }
}
