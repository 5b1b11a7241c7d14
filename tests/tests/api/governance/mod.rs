//! Retention, holds, erasure, the audit log and the proofs.

mod erasure;
mod holds;
mod proofs;
mod quotas;
mod retention;
