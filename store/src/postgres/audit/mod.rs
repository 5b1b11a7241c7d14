//! The audit log: one hash chain for each tenant.

mod actors;
mod event;
mod list;
mod names;
mod record;
mod repeats;
mod verify;
mod witness;

pub use self::event::Event;
pub(super) use self::repeats::Repeats;
pub(super) use self::witness::restore_event;
