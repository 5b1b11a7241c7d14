//! Verifying what Annals signed, with nothing but its public keys.

mod archive;
mod document;
mod statements;
#[cfg(test)]
mod tests;

pub use self::{
    archive::{ArchiveCheck, Export, is_archive},
    document::Compared,
    statements::{Verified, check_start, statements},
};
use crate::{input::NotText, signature::PublicKey};

/// Why a file is not accepted. Its message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("no longer verifies: {0}; use the file as Annals wrote it")]
    Changed(String),
    #[error("no longer verifies: it is {0}")]
    NotText(#[from] NotText),
    /// Nothing shows that it was changed, or that it was not.
    #[error("cannot be verified: {0}")]
    Unproven(String),
    #[error("cannot be verified: it is empty; check the step that wrote it")]
    Empty,
    #[error(
        "cannot be verified: it names the signing key {id}, not {given}; give that key, which \
         /v1/signing-key lists under `retired` if the secret has been rotated"
    )]
    UnknownKey { id: String, given: String },
    #[error("is intact, but does not agree with the checkpoint: {0}")]
    Contradicted(String),
}

fn key_named<'a>(keys: &'a [PublicKey], id: &str) -> Result<&'a PublicKey, Failure> {
    keys.iter().find(|key| key.id() == id).ok_or_else(|| {
        let given: Vec<_> = keys.iter().map(PublicKey::id).collect();
        Failure::UnknownKey { id: format!("{id:.16}"), given: given.join(" or ") }
    })
}
