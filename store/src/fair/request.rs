//! One request's place on the node, which follows the request into the tasks that it starts.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::{
    Cost, Overload, TenantSemaphore, memory,
    tenant_load::{Resource, TenantLoad},
};

tokio::task_local! {
    static CURRENT: Option<RequestContext>;
}

/// Its request counts as in flight until the last clone is dropped.
#[derive(Clone, Default)]
pub struct RequestContext(Arc<RequestState>);

#[derive(Default)]
struct RequestState {
    admission: OnceLock<Admission>,
    bytes: AtomicUsize,
    has_computed: AtomicBool,
    in_long_transaction: AtomicBool,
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
        }
        Ok(&self.0.admission.get_or_init(|| admission).load)
    }

    #[cfg(feature = "postgres")]
    pub(super) fn set_in_long_transaction(&self, in_long_transaction: bool) {
        self.0.in_long_transaction.store(in_long_transaction, Relaxed);
    }

    pub(super) fn in_long_transaction(&self) -> bool {
        self.0.in_long_transaction.load(Relaxed)
    }

    /// True once, when the request first needs a blocking thread.
    pub(super) fn begins_computing(&self) -> bool {
        !self.0.has_computed.swap(true, Relaxed)
    }
}

fn with_load<T>(read: impl FnOnce(&TenantLoad) -> T) -> Option<T> {
    CURRENT.try_with(|context| Some(read(&context.as_ref()?.admission()?.load))).ok().flatten()
}

/// Has a task that a request starts count as that request.
pub(crate) fn carry<F: Future>(task: F) -> impl Future<Output = F::Output> {
    CURRENT.scope(RequestContext::current(), memory::Claim::current().scope(task))
}

/// Waits until the request's tenant can afford `cost`. On a node to itself, it always can.
pub(crate) async fn spend(cost: Cost) {
    let wait = with_load(|load| load.book(cost)).unwrap_or_default();
    if !wait.is_zero()
        && !RequestContext::current().is_some_and(|context| context.in_long_transaction())
    {
        Box::pin(tokio::time::sleep(wait)).await;
    }
}

/// Whether the request's tenant is giving way to quieter ones.
pub fn is_restrained() -> bool {
    with_load(TenantLoad::is_restrained).unwrap_or_default()
}
