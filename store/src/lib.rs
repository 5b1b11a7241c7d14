//! Storage for collaborative editors: an append-only log and snapshots for each document.
//!
//! - [`CollabStorage`] is the contract that an adapter implements.
//! - [`Room`] is the submit path of one document, on any adapter.
//! - [`Documents`] is what the Annals service does with one tenant's documents.
//!
//! The names that the manual shows are a promised interface. All others may change in any release.
//! Structs of settings, such as [`Policy`], may gain fields: end a literal with `..Default::default()`.

mod access;
pub mod archive;

pub mod contract;
mod counts;
mod documents;
mod error;
#[doc(hidden)]
pub mod fair;
mod memory;
mod pipe;
#[cfg(feature = "postgres")]
pub mod postgres;
#[doc(hidden)]
pub mod room;
pub mod storage;
#[doc(hidden)]
pub mod world;

pub use annals_model as model;
pub use async_trait::async_trait;

#[doc(inline)]
pub use self::fair::Capacity;
#[cfg(feature = "postgres")]
pub use self::postgres::PostgresStorage;
pub use self::{
    access::Secret,
    documents::{Append, Documents, Event, Permit, Sequencers},
    error::{Error, Result},
    memory::MemoryStorage,
    room::{Opaque, Policy, Room, Subscription},
    storage::CollabStorage,
};
#[doc(hidden)]
pub use self::{
    access::{IssuedToken, KeyTerms, NewToken, Scope, Scopes},
    documents::{LinkedEvent, Method, Saved, Stored, Tracked, VersionView},
};
