//! The contract suite: every rule of [`CollabStorage`] as a named case, races included.
//!
//! Await [`run`] in a `#[tokio::test(flavor = "multi_thread")]`, so that races use real threads.
//! Each case works on ids with a random prefix and erases them afterwards, so the storage need
//! not be empty. A case on an optional method passes if that answers
//! [`Unsupported`](crate::Error::Unsupported).

mod cases;
mod probe;
mod sample;
#[cfg(test)]
mod tests;
mod verdict;

use std::{sync::Arc, time::Duration};

use futures_util::future::BoxFuture;

use self::{probe::Probe, verdict::Verdict};
use crate::CollabStorage;

/// How long a case may take before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(120);

/// Calls `init`, checks every case, and calls `close`.
///
/// # Panics
///
/// If a rule is broken. The message names each one.
pub async fn run(storage: Arc<dyn CollabStorage>) {
    storage.init().await.expect("`init` failed");
    let failures = check(storage.clone(), cases()).await;
    let closed = storage.close().await;
    let report: String = failures.iter().map(|failure| format!("\n- {failure}")).collect();
    assert!(failures.is_empty(), "the storage breaks the CollabStorage contract:{report}");
    closed.expect("`close` failed");
}

/// Checks some of [`cases()`] on a storage that is already open, and returns those that fail.
pub async fn check(
    storage: Arc<dyn CollabStorage>,
    cases: impl IntoIterator<Item = &'static Case>,
) -> Vec<Failure> {
    let mut failures = Vec::new();
    for case in cases {
        let probe = Probe::new(storage.clone());
        let verdict = contained(PATIENCE, (case.body)(probe.clone())).await;
        let erased = contained(PATIENCE, async move { probe.erase_all().await }).await;
        if let Err(broken) = verdict.and(erased) {
            failures.push(Failure { case: case.name, detail: broken.0 });
        }
    }
    failures
}

/// Every case of the suite.
pub fn cases() -> impl Iterator<Item = &'static Case> + Send {
    cases::ALL.into_iter().flatten()
}

/// One rule of the contract.
#[derive(Debug)]
pub struct Case {
    /// States the rule, such as `append_refuses_a_gap`.
    pub name: &'static str,
    pub needs: Option<Need>,
    body: fn(Probe) -> BoxFuture<'static, Verdict>,
}

/// What every adapter must do, but a client of a remote service may be unable to ask for.
/// Cases with no need assume none of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Need {
    /// The caller's times are stored, not the storage's own.
    GivenTimes,
    /// A document can start at a seq above 0.
    LateStart,
    /// A format need not be a built-in one.
    CustomFormats,
    /// An entry can arrive with its author already erased.
    ErasedAuthors,
}

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{case}: {detail}")]
#[non_exhaustive]
pub struct Failure {
    /// The [`Case::name`].
    pub case: &'static str,
    /// What was expected, what happened, and the line of the suite that saw it.
    pub detail: String,
}

/// Makes a panic or a hang of the adapter the failure of one case.
async fn contained(
    patience: Duration,
    work: impl Future<Output = Verdict> + Send + 'static,
) -> Verdict {
    let hung = |_| Err(verdict::Broken(format!("no answer within {patience:?}")));
    probe::start(tokio::time::timeout(patience, work)).await?.unwrap_or_else(hung)
}
