//! Blocking threads: a few for each tenant, with a low priority for work that gives way.

use std::sync::LazyLock;

use tokio::{
    runtime::{Builder, Runtime},
    task::{JoinHandle, spawn_blocking},
};

use super::{RequestContext, give_way, memory::Claim, request::pauses_to_keep};
use crate::{Error, Result};

/// A pool of its own, because a thread that has lowered its priority may not raise it again.
static LOW_PRIORITY: LazyLock<Option<Runtime>> = LazyLock::new(|| {
    let mut builder = Builder::new_current_thread();
    builder.thread_name("annals-low").on_thread_start(lower_priority).build().ok()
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
    let Some((context, load)) = seated else { return spawn(work).await };

    // Otherwise a thousand requests would each take their first step, and hold what it made,
    // before any took its second.
    let entrance =
        if context.begins_computing() { load.entrance.acquire().await.ok() } else { None };
    let thread = load.threads.clone().acquire_owned().await.ok();
    drop(entrance);
    if load.busy_threads() > 1 {
        load.note_busy();
    }
    spawn(move || (work(), drop(thread)).0).await
}

async fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    give_way().await;
    match pauses_to_keep().and_then(|_| LOW_PRIORITY.as_ref()) {
        Some(pool) => pool.spawn_blocking(work),
        None => spawn_blocking(work),
    }
}

/// On a busy core, the thread then gets a tenth as much time as each other one, PostgreSQL's too.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn lower_priority() {
    // SAFETY: it takes and returns plain integers. On Linux it applies to this thread alone, and a
    // refusal leaves that as it was.
    unsafe {
        libc::nice(10);
    }
}

#[cfg(not(target_os = "linux"))]
fn lower_priority() {}
