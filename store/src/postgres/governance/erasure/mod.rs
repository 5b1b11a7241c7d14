//! Erasure, and the signed receipts that prove it.
//!
//! A document, a history or a passage goes in one transaction. A user goes one document at a time, with a job
//! that takes over if the request does not come to the end.

mod document;
mod history;
pub(crate) mod in_flight;
pub(crate) mod old_copies;
mod passage;
mod preview;
mod progress;
mod reapply;
mod receipts;
pub mod reindex;
mod remains;
mod threads;
mod user;
mod walk;

use annals_model::{
    UserId,
    governance::{CommentFate, ErasureOutcome, ErasureRequest, ErasureTarget},
};

use self::remains::Remains;
pub use self::{
    document::erase_document,
    progress::{ErasureJob, job_step},
    reapply::reapply,
    receipts::{receipt, receipts},
    remains::name_remains,
};
pub(crate) use self::{
    document::{count_document, count_documents, erase_locked_document},
    passage::{thread_without_passages, version_without_passages},
    reapply::{replay_of, unfinished_history},
    receipts::{
        erased_ids, new_receipt, parse_receipt, receipts_since, replay_again, set_replayed,
        store_receipt,
    },
};
use crate::{Error, Result, postgres::db::TenantDb};

/// The refusal for a user whom no entry and no stored thread names.
async fn unknown_user(db: &TenantDb, user: &UserId) -> Error {
    Error::NotFound(
        match Remains::of(db, user, CommentFate::Anonymize).await.map(|it| it.count()) {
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

/// Returns once the erasure is done. One that has begun comes to its end whatever happens.
pub async fn erase(db: &TenantDb, request: &ErasureRequest) -> Result<ErasureOutcome> {
    let (target, reason) = (request.target()?, request.lasting_reason()?);
    if request.dry_run {
        return preview::preview(db, request.kind, &target).await.map(ErasureOutcome::Previewed);
    }
    if let ErasureTarget::User(..) = target {
        reindex::finish(db).await?;
    }
    let receipt = match &target {
        ErasureTarget::Document(id) => {
            document::erase_document(db, id, reason).await?.ok_or(Error::DocNotFound)?
        }
        ErasureTarget::History(id) => history::erase_history(db, id, reason).await?,
        ErasureTarget::Passage(id, text) => passage::redact(db, id, text, reason).await?,
        ErasureTarget::User(user, fate) => progress::erase_user(db, user, *fate, reason).await?,
    };
    Ok(ErasureOutcome::Erased(Box::new(receipt)))
}
