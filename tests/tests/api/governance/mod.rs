//! Retention, holds, erasure, the audit log and the proofs.

pub mod audit;
mod erasure;
mod holds;
mod offboarding;
mod people;
pub mod proofs;
mod quotas;
mod restore;
pub mod retention;
mod search;
