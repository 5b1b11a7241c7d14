//! Which failures are waited out, and which concern one document and spare the others.

use std::time::{Duration, Instant};

use annals_client::{Error, Problem, Result};

/// How long one call is tried again, through a rate limit or a restart of the server.
pub const PATIENCE: Duration = Duration::from_secs(60);
const WAIT: Duration = Duration::from_secs(1);

/// For imports, which the client cannot repeat by itself, since it reads their bodies only once.
pub async fn patiently<T, F: Future<Output = Result<T>>>(call: impl Fn() -> F) -> Result<T> {
    let mut first_failure = None;
    loop {
        match call().await {
            Err(error)
                if error.may_pass()
                    && first_failure.get_or_insert_with(Instant::now).elapsed() < PATIENCE =>
            {
                tokio::time::sleep(error.retry_after().unwrap_or(WAIT).min(PATIENCE)).await;
            }
            outcome => return outcome,
        }
    }
}

/// The refusal, if it is about the document at hand. Any other error ends the run.
pub fn of_document(error: Error) -> Result<Problem> {
    const CODES: [&str; 10] = [
        "already_exists",
        "doc_not_found",
        "history_pruned",
        "invalid_patch",
        "invalid_request",
        "invalid_snapshot",
        "legal_hold",
        "seq_conflict",
        "too_large",
        "version_mismatch",
    ];
    match error {
        Error::Refused(problem) if CODES.contains(&problem.code.as_str()) => Ok(*problem),
        other => Err(other),
    }
}
