//! Work that starts over when it lacks memory, so that it waits with nothing in hand.

use tokio::time::Instant;

use super::{Claim, budget::PATIENCE, trim};
use crate::{Result, fair::Overload};

/// The runs of one piece of work, which must change nothing before it has all its memory.
pub struct Attempts {
    claim: Claim,
    /// For all the waits together.
    deadline: Option<Instant>,
}

impl Attempts {
    /// The caller's own claim is trimmed, or the work might wait for memory that its caller holds.
    pub fn start() -> Self {
        trim();
        Self { claim: Claim::restartable(), deadline: None }
    }

    pub fn run<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        self.claim.clone().scope(work)
    }

    /// Whether the last run asked for memory that was not free.
    pub fn lacked_memory(&self) -> bool {
        self.claim.shortfall() > 0
    }

    /// Gives up what the last run held, and waits until the next can have what that lacked.
    pub async fn wait(&mut self) -> Result<(), Overload> {
        let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + PATIENCE);
        let bytes = self.claim.shortfall();
        self.claim = Claim::restartable();
        Box::pin(self.claim.grow(bytes, Some(deadline))).await
    }
}

/// Runs `work` with a claim of its own, and again whenever it fails for lack of memory.
pub(crate) async fn patiently<T, F: Future<Output = Result<T>>>(
    mut work: impl FnMut() -> F,
) -> Result<T> {
    let mut attempts = Attempts::start();
    loop {
        match attempts.run(work()).await {
            Err(_) if attempts.lacked_memory() => {}
            outcome => return outcome,
        }
        attempts.wait().await?;
    }
}
