//! Waiting: for a future, for a condition, for racing threads.

use std::{
    panic::resume_unwind,
    sync::{Barrier, LazyLock},
    thread,
    time::{Duration, Instant},
};

use tokio::runtime::Runtime;

use crate::setting;

/// Only a hang should reach this, even on a crowded machine.
pub(crate) static PATIENCE: LazyLock<Duration> =
    LazyLock::new(|| Duration::from_secs(setting("ANNALS_TEST_PATIENCE", 240)));

/// Runs `future` on the runtime that all tests share. Not for use inside another future.
pub fn block_on<F: Future>(future: F) -> F::Output {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
        #[allow(deprecated, reason = "reqwest needs a provider, even for plain HTTP")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        Runtime::new().expect("a runtime")
    });
    RUNTIME.block_on(future)
}

/// Polls until `probe` finds something. `what` completes "gave up waiting until".
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(start.elapsed() < *PATIENCE, "gave up waiting until {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

/// Runs `work(0)` to `work(count - 1)` on threads that start together.
pub fn race<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let start = Barrier::new(count);
    let run = |index| {
        start.wait();
        work(index)
    };
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count).map(|index| scope.spawn(move || run(index))).collect();
        threads.into_iter().map(|t| t.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
    })
}
