//! Legal holds: while one covers a document, nothing of it is destroyed.

mod check;
mod coverage;
mod kept;
mod naming;
mod register;

pub use self::naming::{hold_released_at, holds_on};
