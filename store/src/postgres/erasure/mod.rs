//! Erasure, and the signed receipts that prove it.
//!
//! A document or a history goes in one transaction. A user goes one document at a time, with a job
//! that takes over if the request does not come to the end.

mod again;
mod document;
mod history;
pub(super) mod in_flight;
mod preview;
mod progress;
mod receipts;
pub(super) mod reindex;
mod remains;
mod replay;
pub(super) mod stale;
mod threads;
mod user;

use annals_model::{
    UserId,
    governance::{CommentFate, ErasureOutcome, ErasureRequest, ErasureTarget},
};

use self::remains::Remains;
pub(super) use self::{
    progress::Unfinished,
    receipts::{parse_receipt, receipts_since},
};
pub use self::{remains::name_remains, replay::Replayed};
use super::PostgresStorage;
use crate::{Error, Result};

/// The refusal for a user whom no entry and no stored thread names.
async fn unknown_user(storage: &PostgresStorage, user: &UserId) -> Error {
    Error::NotFound(
        match Remains::of(storage, user, CommentFate::Anonymize).await.map(|it| it.count()) {
            Err(error) => return error,
            Ok(0) => {
                "no entry or thread names that user; check the id, or look for an earlier receipt"
                    .into()
            }
            Ok(count) => format!(
                "nothing is left that Annals can erase, but that id is still in {count} of the comment \
             threads, in their text or inside a Yjs document; change those in the editor"
            ),
        },
    )
}

impl PostgresStorage {
    /// Returns once the erasure is done. One that has begun comes to its end whatever happens.
    pub async fn erase(&self, request: &ErasureRequest) -> Result<ErasureOutcome> {
        let (target, reason) = (request.target()?, request.lasting_reason()?);
        if request.dry_run {
            return preview::preview(self, request.kind, &target)
                .await
                .map(ErasureOutcome::Previewed);
        }
        if let ErasureTarget::User(..) = target {
            reindex::finish(self).await?;
        }
        let receipt = match &target {
            ErasureTarget::Document(id) => {
                self.erase_document(id, reason).await?.ok_or(Error::DocNotFound)?
            }
            ErasureTarget::History(id) => self.erase_history(id, reason).await?,
            ErasureTarget::User(user, fate) => self.erase_user(user, *fate, reason).await?,
        };
        Ok(ErasureOutcome::Erased(Box::new(receipt)))
    }
}
