//! What must be kept and what must be deleted: holds, retention, erasure, and what a person wrote.

pub mod erasure;
pub mod holds;
pub mod people;
pub mod rebuild;
pub mod retention;
pub mod search;
