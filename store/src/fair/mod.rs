//! Sharing one node among tenants: its requests, memory, threads and processor time.
//!
//! A request runs within a [`Ticket`], which [`Fairness::admit`] binds to a tenant. All work below
//! finds the ticket by itself. Work without one, such as a job, counts only for its [`memory`].

mod account;
mod admission;
pub mod memory;
mod pace;
mod shares;
#[cfg(feature = "postgres")]
mod sprint;
mod threads;
mod ticket;

#[cfg(feature = "postgres")]
pub(crate) use self::sprint::Sprint;
pub(crate) use self::{
    admission::transfer,
    pace::Cost,
    shares::{Share, Shares},
    threads::start,
    ticket::{carry, spend},
};
pub use self::{
    admission::{Capacity, Fairness, Overload},
    threads::blocking,
    ticket::{Ticket, is_restrained},
};
