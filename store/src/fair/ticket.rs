//! One request's place on the node, which follows the request into the tasks that it starts.

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::{
    Cost, Overload, Shares,
    account::{Account, Held},
    memory,
};

tokio::task_local! {
    static CURRENT: Option<Ticket>;
}

/// Its request counts as in flight until the last clone is dropped.
#[derive(Clone, Default)]
pub struct Ticket(Arc<Request>);

#[derive(Default)]
struct Request {
    seat: OnceLock<Seat>,
    bytes: AtomicUsize,
    has_computed: AtomicBool,
    is_sprinting: AtomicBool,
}

pub(super) struct Seat {
    pub account: Arc<Account>,
    pub transfers: Arc<Shares>,
}

impl Drop for Request {
    fn drop(&mut self) {
        if let Some(Seat { account, .. }) = self.seat.get() {
            account.release(Held::Requests, 1);
            account.release(Held::Bytes, *self.bytes.get_mut());
        }
    }
}

impl Ticket {
    /// Runs `request` with this as its ticket.
    pub fn scope<F: Future>(&self, request: F) -> impl Future<Output = F::Output> + use<F> {
        CURRENT.scope(Some(self.clone()), request)
    }

    /// Counts `bytes` more of memory, if the request has been admitted.
    pub fn reserve(&self, bytes: usize) -> Result<(), Overload> {
        let Some(Seat { account, .. }) = self.seat() else { return Ok(()) };
        account.hold(Held::Bytes, bytes, self.0.bytes.load(Relaxed))?;
        self.0.bytes.fetch_add(bytes, Relaxed);
        Ok(())
    }

    pub(super) fn current() -> Option<Self> {
        CURRENT.try_with(Clone::clone).ok().flatten()
    }

    pub(super) fn seat(&self) -> Option<&Seat> {
        self.0.seat.get()
    }

    /// Only the first seat counts.
    pub(super) fn take_seat(&self, seat: Seat) -> Result<&Account, Overload> {
        if self.seat().is_none() {
            seat.account.hold(Held::Requests, 1, 0)?;
        }
        Ok(&self.0.seat.get_or_init(|| seat).account)
    }

    #[cfg(feature = "postgres")]
    pub(super) fn set_sprinting(&self, is_sprinting: bool) {
        self.0.is_sprinting.store(is_sprinting, Relaxed);
    }

    pub(super) fn is_sprinting(&self) -> bool {
        self.0.is_sprinting.load(Relaxed)
    }

    /// True once, when the request first needs a blocking thread.
    pub(super) fn begins_computing(&self) -> bool {
        !self.0.has_computed.swap(true, Relaxed)
    }
}

fn with_account<T>(read: impl FnOnce(&Account) -> T) -> Option<T> {
    CURRENT.try_with(|ticket| Some(read(&ticket.as_ref()?.seat()?.account))).ok().flatten()
}

/// Has a task that a request starts count as that request.
pub(crate) fn carry<F: Future>(task: F) -> impl Future<Output = F::Output> {
    CURRENT.scope(Ticket::current(), memory::Claim::current().scope(task))
}

/// Waits until the request's tenant can afford `cost`. On a node to itself, it always can.
pub(crate) async fn spend(cost: Cost) {
    let wait = with_account(|account| account.book(cost)).unwrap_or_default();
    if !wait.is_zero() && !Ticket::current().is_some_and(|ticket| ticket.is_sprinting()) {
        Box::pin(tokio::time::sleep(wait)).await;
    }
}

/// Whether the request's tenant is giving way to quieter ones.
pub fn is_restrained() -> bool {
    with_account(Account::is_restrained).unwrap_or_default()
}
