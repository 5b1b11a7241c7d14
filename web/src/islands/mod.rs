//! The parts of pages that run in the browser. Each is drawn by the server first.

pub mod copy;
pub mod scrubber;
