//! Storage for collaborative editors: an append-only log and snapshots for each document.
//!
//! - [`CollabStorage`] is the contract that an adapter implements.
//! - [`Room`] is the submit path of one document, on any adapter.
//! - [`Documents`] is what the Annals service does with one tenant's documents.

mod access;
pub mod archive;
#[cfg(feature = "postgres")]
mod choice;
pub mod contract;
mod counts;
mod documents;
mod error;
pub mod fair;
mod memory;
mod pipe;
#[cfg(feature = "postgres")]
pub mod postgres;
pub mod room;
pub mod storage;
pub mod world;

pub use annals_model as model;
pub use async_trait::async_trait;

pub use self::{
    access::{Scope, Scopes, Secret, Terms},
    documents::{Append, Content, Documents, Event, Permit, Sequencers, Sight, Tracked, View},
    error::{Error, Result},
    memory::MemoryStorage,
    room::{Opaque, Policy, Room},
    storage::CollabStorage,
};
#[cfg(feature = "postgres")]
pub use self::{
    choice::{Opened, StorageChoice, StorageSettings},
    postgres::PostgresStorage,
};
