//! The node's one budget of memory, which work draws on before it allocates.
//!
//! Work runs within a claim, which it finds by itself as it does its context. [`need`] and
//! [`Reservation`] say what it is about to take, as [`cost`] estimates it. The claim keeps the most
//! that they have asked for until the work ends, so what a step returns stays covered. Without a
//! claim, as in a program that uses a storage directly, nothing is counted.
//!
//! Work that can start over ([`Attempts`]) never waits with memory or a connection in hand: it
//! fails, waits with nothing, and runs again. Other work ([`scope`]) waits where it stands. If such
//! pieces of work wait for each other's memory, the latest is refused at once.

mod attempts;
mod budget;
mod claim;
pub mod cost;
pub(crate) mod extent;
mod ledger;
#[cfg(feature = "postgres")]
mod limit;
#[cfg(test)]
mod tests;

#[cfg(feature = "postgres")]
pub use self::limit::{default_budget, process_limit};
pub use self::{
    attempts::Attempts,
    budget::{Budget, CACHE_FACTOR, Usage},
    claim::{need, scope, trim},
};
pub(crate) use self::{
    attempts::patiently,
    budget::Cache,
    claim::{Claim, Reservation},
};
pub(super) use self::{budget::Payer, claim::scope_for};
