//! What the commands print.

pub mod output;
pub mod progress;
