//! Erasure, and the signed receipts that prove it.
//!
//! A document or a history goes in one transaction. A user goes one document at a time, with a job
//! that takes over if the request does not come to the end.

mod again;
mod document;
mod history;
mod progress;
mod receipts;
mod replay;
mod stale;
mod threads;
mod user;

use annals_model::governance::{
    ErasureOutcome, ErasurePreview, ErasureRequest, ErasureTarget, Subject,
};

pub use self::replay::Replayed;
pub(super) use self::{progress::Unfinished, receipts::parse_receipt};
use super::{PostgresStorage, transaction::Mode};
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
            return self.preview_erasure(request, &target).await.map(ErasureOutcome::Previewed);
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

    /// Fails as the erasure would.
    async fn preview_erasure(
        &self,
        request: &ErasureRequest,
        target: &ErasureTarget,
    ) -> Result<ErasurePreview> {
        let mut tx = self.begin(Mode::Read).await?;
        let (subject, counts) = match target {
            ErasureTarget::Document(id) | ErasureTarget::History(id) => {
                let mut counts = tx.count_doc(id).await?;
                if tx.is_held(id).await? {
                    return Err(Error::LegalHold);
                }
                if let ErasureTarget::History(_) = target {
                    counts = tx.count_history(id).await?;
                }
                (tx.hash_of(Subject::Document(id)), counts)
            }
            ErasureTarget::User(user, fate) => {
                tx.next_doc_of(user, None).await?.ok_or_else(unknown_user)?;
                if tx.is_user_held(user).await? {
                    return Err(Error::LegalHold);
                }
                let subject = tx.hash_of(Subject::User(user));
                tx.commit().await?;
                (subject, self.count_user(user, *fate).await?)
            }
        };
        Ok(ErasurePreview { dry_run: true, kind: request.kind, subject, counts })
    }
}
