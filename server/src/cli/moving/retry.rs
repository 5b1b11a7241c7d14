//! Which refusals are waited out, and which concern one document and spare the others.

use std::time::Duration;

use annals_client::{Error, Problem, Result};

/// A call is given up after this many waits.
const WAITS: u32 = 60;

/// The waits of one call.
#[derive(Default)]
pub struct Patience(u32);

impl Patience {
    /// Waits as long as the server asks, or hands back an error that waiting does not cure.
    pub async fn endure(&mut self, error: Error) -> Result<()> {
        self.0 += 1;
        if self.0 > WAITS || !matches!(error.code(), Some("rate_limited" | "unavailable")) {
            return Err(error);
        }
        let wait = error.problem().and_then(|problem| problem.retry_after);
        tokio::time::sleep(wait.unwrap_or(Duration::from_secs(1))).await;
        Ok(())
    }
}

/// `call` must be safe to repeat.
pub async fn patiently<T, F: Future<Output = Result<T>>>(call: impl Fn() -> F) -> Result<T> {
    let mut patience = Patience::default();
    loop {
        match call().await {
            Ok(reply) => return Ok(reply),
            Err(error) => patience.endure(error).await?,
        }
    }
}

/// The refusal, if it is about the document at hand. Any other error ends the run.
pub fn of_document(error: Error) -> Result<Problem> {
    match error {
        Error::Refused(problem)
            if matches!(problem.status, 400 | 404 | 409 | 410 | 412 | 413 | 422) =>
        {
            Ok(*problem)
        }
        other => Err(other),
    }
}
