//! Sharing one node among tenants: its requests, memory, threads and processor time.
//!
//! A request runs within a [`RequestContext`], which [`Fairness::admit`] binds to a tenant. All work below
//! finds the context by itself. Work without one, such as a job, counts only for its [`memory`].

mod admission;
#[cfg(feature = "postgres")]
mod long_transaction;
pub mod memory;
mod pace;
mod request;
mod semaphore;
mod tenant_load;
mod threads;

#[cfg(feature = "postgres")]
pub(crate) use self::long_transaction::LongTransaction;
pub(crate) use self::{
    admission::transfer,
    pace::Cost,
    request::{carry, spend},
    semaphore::{TenantPermit, TenantSemaphore},
    threads::start,
};
pub use self::{
    admission::{Capacity, Fairness, Overload},
    request::{RequestContext, is_restrained},
    threads::blocking,
};
