//! What an operator can see of the storage at work. None of it names a document or a user.

mod census;
mod load;
mod removals;
pub(super) mod spans;

pub(super) use self::removals::Removals;
pub use self::{
    census::{Backlog, Census, Stock},
    load::Load,
    removals::{Cause, Removed},
};
