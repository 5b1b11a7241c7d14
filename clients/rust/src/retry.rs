//! Sending a request again, where that cannot do harm.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use annals_model::Submission;
use annals_store::world;
use reqwest::RequestBuilder;
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep};

use crate::{Client, Error, Result, reply};

const FIRST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub(crate) struct Retries {
    period: Duration,
    /// Until then, a refused connection more likely means a wrong URL than a restart.
    has_connected: Arc<AtomicBool>,
}

impl Default for Retries {
    fn default() -> Self {
        Self { period: Client::DEFAULT_RETRY_PERIOD, has_connected: Arc::default() }
    }
}

/// What it would be for the server to carry out a request twice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeat {
    Harmless,
    Harmful,
}

impl Repeat {
    /// The server knows an entry again by its seq.
    pub fn of<'a>(entries: impl IntoIterator<Item = &'a Submission>) -> Self {
        let has_seqs = entries.into_iter().all(|entry| entry.seq.is_some());
        if has_seqs { Self::Harmless } else { Self::Harmful }
    }
}

impl Client {
    /// How long [`Client::new`] goes on retrying one request.
    pub const DEFAULT_RETRY_PERIOD: Duration = Duration::from_secs(10);

    /// Retries a request after a fault that [may pass](Error::may_pass), as long as the next
    /// attempt can start within `period` of the first. Zero turns retries off.
    ///
    /// Waits double from 100 ms to 3 s, less a random part, and are never shorter than
    /// `Retry-After`. Once the server may have carried a request out, these are not sent again:
    /// entries without seqs, a thread with an ETag, and erasing a document. An import
    /// never is. A client that has never had a connection reports a failure to connect at once.
    #[must_use]
    pub fn retrying_for(mut self, period: Duration) -> Self {
        self.retries.period = period;
        self
    }

    /// The JSON reply to a request that is harmless to repeat.
    pub(crate) async fn fetch<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        self.run(Repeat::Harmless, request, reply::json).await
    }

    /// Gives `request` to `attempt` until that succeeds, or fails for good.
    pub(crate) async fn run<T, F: Future<Output = Result<T>>>(
        &self,
        repeat: Repeat,
        request: RequestBuilder,
        attempt: impl Fn(RequestBuilder) -> F,
    ) -> Result<T> {
        let Retries { period, has_connected } = &self.retries;
        let (start, mut backoff, mut doubt) = (Instant::now(), FIRST_WAIT, None);
        loop {
            let Some(copy) = request.try_clone() else { return attempt(request).await };
            let error = {
                let outcome = attempt(copy).await;
                if !matches!(outcome, Err(Error::Connect { .. })) {
                    has_connected.store(true, Ordering::Relaxed);
                }
                let Err(error) = outcome else { return outcome };
                error
            };
            let wait = jittered(backoff).max(error.retry_after().unwrap_or_default());
            let goes_on = error.may_pass()
                && (repeat == Repeat::Harmless || was_turned_away(&error))
                && has_connected.load(Ordering::Relaxed)
                && start.elapsed().saturating_add(wait) < *period;
            if !goes_on {
                // These say that nothing was stored, which an earlier attempt may have made
                // untrue: entries that were stored and then pruned conflict with themselves.
                let misleads = was_turned_away(&error) || error.code() == Some("seq_conflict");
                return Err(doubt.filter(|_| misleads).unwrap_or(error));
            }
            if !was_turned_away(&error) {
                doubt = Some(error);
            }
            sleep(wait).await;
            backoff = (backoff * 2).min(LONGEST_WAIT);
        }
    }
}

/// Whether the request is known to have had no effect.
fn was_turned_away(error: &Error) -> bool {
    matches!(error, Error::Connect { .. } | Error::Unexpected { status: 429, .. })
        || error.code() == Some("rate_limited")
}

/// Between half of `wait` and all of it, so that the clients of one server fall out of step.
fn jittered(wait: Duration) -> Duration {
    wait.mul_f64(0.5 + f64::from(world::random::<1>()[0]) / 510.0)
}
