//! Retention: dropping the past that a tenant's rules, or a call of `prune`, no longer want.
//!
//! A preview and a run both ask `verdict` about each document, so they cannot disagree.

mod enforce;
mod sweep;
mod verdict;

pub(super) use self::sweep::Sweep;
