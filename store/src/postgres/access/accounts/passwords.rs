//! Hashing passwords with Argon2id.

use annals_model::governance::MIN_PASSWORD_CHARS;
use argon2::{Argon2, PasswordHasher, PasswordVerifier, password_hash::phc::PasswordHash};
use tokio::sync::Semaphore;

use crate::{Error, Result};

/// Each hash takes 19 MiB and a core, and strangers can ask for one.
static AT_ONCE: Semaphore = Semaphore::const_new(2);

pub(super) async fn hash(password: &str) -> Result<String> {
    if password.chars().count() < MIN_PASSWORD_CHARS {
        return Err(Error::Invalid(format!(
            "the password must be {MIN_PASSWORD_CHARS} characters or more"
        )));
    }
    let hashed = compute(password, |password| Argon2::default().hash_password(password)).await?;
    Ok(hashed.map_err(|error| Error::backend(error.to_string()))?.to_string())
}

/// Takes as long without a `hash`.
pub(super) async fn matches(password: &str, hash: Option<String>) -> Result<bool> {
    compute(password, move |password| match hash.and_then(|hash| PasswordHash::new(&hash).ok()) {
        Some(hash) => Argon2::default().verify_password(password, &hash).is_ok(),
        None => {
            _ = Argon2::default().hash_password(password);
            false
        }
    })
    .await
}

async fn compute<T: Send + 'static>(
    password: &str,
    work: impl FnOnce(&[u8]) -> T + Send + 'static,
) -> Result<T> {
    let (password, turn) = (password.to_owned(), AT_ONCE.acquire().await.map_err(Error::backend)?);
    let work = move || {
        let _turn = turn;
        work(password.as_bytes())
    };
    tokio::task::spawn_blocking(work).await.map_err(Error::backend)
}
