//! The audit log: one hash chain for each tenant.

mod actors;
mod event;
mod list;
mod names;
mod record;
mod repeats;
mod verify;

pub use self::{
    actors::actors, event::AuditEvent, list::list, record::record_alone,
    repeats::record_missing_scope, verify::verify,
};
pub(crate) use self::{
    record::{record, start_log},
    repeats::{record_browsing, record_read},
};
