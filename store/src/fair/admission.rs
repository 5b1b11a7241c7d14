//! Letting a request in, or saying why not.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use annals_model::TenantId;
use uuid::Uuid;

use super::{
    RequestContext, TenantPermit, TenantSemaphore,
    memory::{self, Budget, Payer},
    request::{Admission, BACKGROUND},
    tenant_load::{NodeLoad, TenantLoad},
};
use crate::{Error, Result, Sequencers};

/// Each import or export keeps a connection.
const TRANSFERS_PER_NODE: usize = 9;
const TRANSFERS_PER_TENANT: usize = 3;
const WAIT_FOR_TRANSFER: Duration = Duration::from_secs(5);
/// Everyone who has shown no tenant's key counts as this one tenant, and so do background jobs.
const STRANGERS: TenantId = TenantId(Uuid::nil());

/// What a node takes on at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capacity {
    /// Requests in flight, streams included.
    pub requests: usize,
    /// The memory for all work on documents, and for their cached states. By default, a server takes
    /// most of the least of its cgroup's limit, `RLIMIT_DATA` and the machine's memory.
    pub memory_bytes: Option<usize>,
    /// The bodies of requests and replies that are held in memory.
    pub body_bytes: usize,
}

impl Default for Capacity {
    fn default() -> Self {
        Self { requests: 10_000, memory_bytes: None, body_bytes: 256 << 20 }
    }
}

/// Why a request was turned away. It has changed nothing, and can be sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Overload {
    #[error(
        "the tenant is past its `requestsPerSecond` quota of {0}; wait, send appends in batches, or ask the operator for more"
    )]
    Rate(u64),
    #[error("the tenant has too many requests and streams open; try again when some have ended")]
    TenantRequests,
    #[error(
        "the tenant has too many large requests or replies under way; try again when some have ended"
    )]
    TenantBytes,
    #[error("the server has too many requests and streams open; try again shortly")]
    NodeRequests,
    #[error("the server has too many large requests or replies under way; try again shortly")]
    NodeBytes,
    #[error(
        "the tenant's work on large documents takes its share of the server's memory; try again when some has ended"
    )]
    TenantMemory,
    #[error("the server's memory is taken by work on large documents; try again shortly")]
    NodeMemory,
    #[error(
        "this needs at least {needed} MiB of memory, and the server has {most} MiB for one request; ask the operator for more"
    )]
    BeyondMemory { needed: usize, most: usize },
}

impl Overload {
    /// The overload that caused `error`, if one did.
    pub fn behind(error: &Error) -> Option<Self> {
        match error {
            Error::Unavailable(cause) => cause.downcast_ref().copied(),
            Error::AtLine { source, .. } => Self::behind(source),
            _ => None,
        }
    }
}

impl From<Overload> for Error {
    fn from(overload: Overload) -> Self {
        Self::unavailable(overload)
    }
}

/// What each tenant uses of one node.
pub struct Fairness {
    node: Arc<NodeLoad>,
    transfers: Arc<TenantSemaphore>,
    loads: Mutex<HashMap<TenantId, Arc<TenantLoad>>>,
}

impl Fairness {
    pub fn new(capacity: Capacity) -> Self {
        let what = "imports or exports";
        let transfers =
            TenantSemaphore::new(what, TRANSFERS_PER_NODE, TRANSFERS_PER_TENANT, WAIT_FOR_TRANSFER);
        Self {
            node: Arc::new(NodeLoad::new(capacity)),
            transfers: Arc::new(transfers),
            loads: Mutex::default(),
        }
    }

    /// Has cached states count against the budget, and make way for work.
    pub fn with_cache(self, sequencers: &Sequencers) -> Self {
        self.node.memory.share_with(Arc::new(sequencers.clone()));
        self
    }

    pub fn memory(&self) -> Arc<Budget> {
        self.node.memory.clone()
    }

    /// Has `work`, which no request waits for, draw on the budget and give way to requests.
    pub fn background<F: Future>(&self, work: F) -> impl Future<Output = F::Output> + use<F> {
        let work = BACKGROUND.scope(self.node.pauses.clone(), work);
        memory::scope_for(Payer { budget: self.memory(), tenant: STRANGERS }, work)
    }

    /// Binds the current [`RequestContext`] to `tenant`.
    pub fn admit(&self, tenant: TenantId, per_second: Option<u64>) -> Result<(), Overload> {
        // A request that starts over for lack of memory has been counted.
        let is_new = |context: &RequestContext| {
            context.admission().is_none_or(|it| it.load.tenant != tenant)
        };
        let Some(context) = RequestContext::current().filter(is_new) else { return Ok(()) };
        context.admit(self.admission(tenant))?.arrive(per_second)
    }

    /// Counts `bytes` of a body that the current request is about to read.
    pub fn receive(&self, bytes: usize) -> Result<(), Overload> {
        let Some(context) = RequestContext::current() else { return Ok(()) };
        if context.admission().is_none() {
            context.admit(self.admission(STRANGERS))?;
        }
        context.reserve(bytes)
    }

    fn admission(&self, tenant: TenantId) -> Admission {
        let mut loads = self.loads.lock().unwrap_or_else(PoisonError::into_inner);
        let load = loads.get(&tenant).cloned().unwrap_or_else(|| {
            if loads.len() == loads.capacity() {
                let now = Instant::now();
                loads.retain(|_, it| Arc::strong_count(it) > 1 || it.is_active(now));
            }
            let load = Arc::new(TenantLoad::new(tenant, self.node.clone()));
            loads.insert(tenant, load.clone());
            load
        });
        Admission { load, transfers: self.transfers.clone() }
    }
}

/// The right to run an import or an export. Take it before the reply begins, which can then refuse.
pub(crate) async fn transfer() -> Result<Option<TenantPermit>> {
    let context = RequestContext::current();
    let Some(admission) = context.as_ref().and_then(RequestContext::admission) else {
        return Ok(None);
    };
    admission.transfers.take(admission.load.tenant).await.map(Some)
}
