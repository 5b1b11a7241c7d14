//! The audit log: one hash chain for each tenant.

mod event;
mod record;

pub use self::event::Event;
