//! Sharing one node among tenants: its requests, memory, threads and processor time.
//!
//! A request runs within a [`RequestContext`], which [`Fairness::admit`] binds to a tenant. All
//! work below finds the context by itself. A job has none: it counts for its [`memory`], and gives
//! way to requests.

mod admission;
pub mod memory;
mod pauses;
mod request;
mod semaphore;
mod tenant_load;
mod threads;

pub(crate) use self::{
    admission::transfer,
    request::{carry, give_way, note_batch},
    semaphore::{TenantPermit, TenantSemaphore},
    threads::start,
};
pub use self::{
    admission::{Capacity, Fairness, Overload},
    request::RequestContext,
    threads::blocking,
};
#[cfg(feature = "postgres")]
pub(crate) use self::{pauses::Pauses, request::pauses_to_keep};
