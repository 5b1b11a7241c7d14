//! Blocking threads: a few for each tenant, and only spare processor time for one that gives way.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

use tokio::{
    runtime::{Builder, Runtime},
    task::{JoinHandle, spawn_blocking},
};

use super::{RequestContext, memory::Claim};
use crate::{Error, Result};

/// A pool of its own, because a thread that has lowered its priority may not raise it again.
static SPARE: LazyLock<Option<Runtime>> = LazyLock::new(|| {
    let mut builder = Builder::new_current_thread();
    builder.thread_name("annals-spare").on_thread_start(lower_priority).build().ok()
});

/// Runs `work` on a blocking thread. Once begun, it runs to its end even if the caller stops waiting.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    start(work).await.await.map_err(Error::backend)
}

/// As [`blocking`], but returns as soon as `work` has its thread.
pub(crate) async fn start<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    // Work that is abandoned keeps its memory until it ends.
    let claim = Claim::current();
    let work = move || (work(), drop(claim)).0;
    let context = RequestContext::current();
    let seated = context.as_ref().and_then(|it| Some((it, it.admission()?.load.clone())));
    let Some((context, load)) = seated else { return spawn_blocking(work) };

    let mut wait = load.book_heavy(Duration::ZERO);
    let mut thread = None;
    // A long transaction does not queue behind threads that are held for work that waits.
    if wait.is_none() || !context.in_long_transaction() {
        // Otherwise a thousand requests would each take their first step, and hold what it made,
        // before any took its second.
        let entrance =
            if context.begins_computing() { load.entrance.acquire().await.ok() } else { None };
        thread = load.threads.clone().acquire_owned().await.ok();
        drop(entrance);
        wait = load.book_heavy(Duration::ZERO);
    }
    if let Some(wait) = wait.filter(|wait| !wait.is_zero() && !context.in_long_transaction()) {
        tokio::time::sleep(wait).await;
    }
    let counted = move || {
        let began = Instant::now();
        let outcome = work();
        load.book_heavy(began.elapsed());
        drop(thread);
        outcome
    };
    match wait.and_then(|_| SPARE.as_ref()) {
        Some(spare) => spare.spawn_blocking(counted),
        None => spawn_blocking(counted),
    }
}

/// Any other thread that wakes, PostgreSQL's too, then takes this one's processor at once.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn lower_priority() {
    // SAFETY: the parameters are plain integers, for which zero is valid, and outlive the call.
    // A refusal leaves the thread as it was.
    unsafe {
        let parameters: libc::sched_param = std::mem::zeroed();
        libc::pthread_setschedparam(libc::pthread_self(), libc::SCHED_IDLE, &parameters);
    }
}

#[cfg(not(target_os = "linux"))]
fn lower_priority() {}
