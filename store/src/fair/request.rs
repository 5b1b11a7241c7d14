//! One request's place on the node, which follows the request into the tasks that it starts.

use std::sync::{
    Arc, Mutex, OnceLock, PoisonError,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::{
    Overload, TenantSemaphore, memory,
    pauses::{Pauses, Waiting},
    tenant_load::{BUSY_FROM, Resource, TenantLoad},
};

tokio::task_local! {
    static CURRENT: Option<RequestContext>;
    /// In place of a context, for a job.
    pub(super) static BACKGROUND: Arc<Pauses>;
}

/// Its request counts as in flight until the last clone is dropped.
#[derive(Clone, Default)]
pub struct RequestContext(Arc<RequestState>);

#[derive(Default)]
struct RequestState {
    admission: OnceLock<Admission>,
    bytes: AtomicUsize,
    has_computed: AtomicBool,
    unanswered: Mutex<Option<Unanswered>>,
}

/// An admitted request whose reply has yet to begin.
struct Unanswered {
    load: Arc<TenantLoad>,
    _waiting: Option<Waiting>,
}

impl Unanswered {
    fn new(load: &Arc<TenantLoad>) -> Self {
        if load.unanswered.fetch_add(1, Relaxed) >= BUSY_FROM {
            load.note_busy();
        }
        let waiting = if load.is_busy() { None } else { load.pauses().for_request(load.tenant) };
        Self { load: load.clone(), _waiting: waiting }
    }
}

impl Drop for Unanswered {
    fn drop(&mut self) {
        self.load.unanswered.fetch_sub(1, Relaxed);
    }
}

pub(super) struct Admission {
    pub load: Arc<TenantLoad>,
    pub transfers: Arc<TenantSemaphore>,
}

impl Drop for RequestState {
    fn drop(&mut self) {
        if let Some(Admission { load, .. }) = self.admission.get() {
            load.release(Resource::Requests, 1);
            load.release(Resource::Bytes, *self.bytes.get_mut());
        }
    }
}

impl RequestContext {
    /// Runs `request` with this as its context.
    pub fn scope<F: Future>(&self, request: F) -> impl Future<Output = F::Output> + use<F> {
        CURRENT.scope(Some(self.clone()), request)
    }

    /// Counts `bytes` more of memory, if the request has been admitted.
    pub fn reserve(&self, bytes: usize) -> Result<(), Overload> {
        let Some(Admission { load, .. }) = self.admission() else { return Ok(()) };
        load.hold(Resource::Bytes, bytes, self.0.bytes.load(Relaxed))?;
        self.0.bytes.fetch_add(bytes, Relaxed);
        Ok(())
    }

    /// Call it when the reply begins. Nobody gives way for the rest of a stream.
    pub fn note_answered(&self) {
        self.set_unanswered(None);
    }

    fn set_unanswered(&self, unanswered: Option<Unanswered>) {
        *self.0.unanswered.lock().unwrap_or_else(PoisonError::into_inner) = unanswered;
    }

    pub(super) fn current() -> Option<Self> {
        CURRENT.try_with(Clone::clone).ok().flatten()
    }

    pub(super) fn admission(&self) -> Option<&Admission> {
        self.0.admission.get()
    }

    /// Only the first admission counts.
    pub(super) fn admit(&self, admission: Admission) -> Result<&TenantLoad, Overload> {
        if self.admission().is_none() {
            admission.load.hold(Resource::Requests, 1, 0)?;
            self.set_unanswered(Some(Unanswered::new(&admission.load)));
        }
        Ok(&self.0.admission.get_or_init(|| admission).load)
    }

    /// True once, when the request first needs a blocking thread.
    pub(super) fn begins_computing(&self) -> bool {
        !self.0.has_computed.swap(true, Relaxed)
    }
}

/// Has a task that a request starts count as that request.
pub(crate) fn carry<F: Future>(task: F) -> impl Future<Output = F::Output> {
    CURRENT.scope(RequestContext::current(), memory::Claim::current().scope(task))
}

fn with_load<T>(read: impl FnOnce(&TenantLoad) -> T) -> Option<T> {
    CURRENT.try_with(|context| Some(read(&context.as_ref()?.admission()?.load))).ok().flatten()
}

/// Says that the request has this many appends.
pub(crate) fn note_batch(appends: usize) {
    if appends >= BUSY_FROM {
        with_load(TenantLoad::note_busy);
    }
}

/// The pauses that the current work must keep to, if it is busy work and others are about.
pub(crate) fn pauses_to_keep() -> Option<Arc<Pauses>> {
    let expecting =
        |pauses: &Arc<Pauses>, but_of| pauses.expects_requests(but_of).then(|| pauses.clone());
    with_load(|load| load.is_busy().then(|| expecting(load.pauses(), Some(load.tenant)))?)
        .unwrap_or_else(|| BACKGROUND.try_with(|pauses| expecting(pauses, None)).ok()?)
}

/// Comes before a step of work. It returns at once, unless the work is a busy tenant's or a job's
/// and a quiet tenant is active.
pub(crate) async fn give_way() {
    if let Some(pauses) = pauses_to_keep() {
        Box::pin(pauses.give_way()).await;
    }
}
