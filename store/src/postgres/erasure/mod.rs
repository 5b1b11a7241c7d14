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
mod replay;
pub(super) mod stale;
mod threads;
mod user;

use annals_model::governance::{ErasureOutcome, ErasureRequest, ErasureTarget};

pub use self::replay::Replayed;
pub(super) use self::{
    progress::Unfinished,
    receipts::{parse_receipt, receipts_since},
};
use super::PostgresStorage;
use crate::{Error, Result};

fn unknown_user() -> Error {
    Error::NotFound(
        "no entry or thread names that user; check the id, or look for an earlier receipt".into(),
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
