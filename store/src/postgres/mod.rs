//! PostgreSQL storage for any number of tenants. All of Annals' SQL is here and in the migrations.
//!
//! A `Database` hands out one [`PostgresStorage`] for each tenant, and nothing else reaches a
//! tenant's data.

mod accounts;
mod adapter;
mod audit;
mod calls;
#[doc(hidden)]
pub mod collab;
mod connection;
mod database;
#[doc(hidden)]
pub mod embedded;
mod erasure;
mod failure;
mod hints;
mod holds;
mod jobs;
mod keyring;
mod keys;
mod log;
mod members;
mod overview;
mod people;
mod pool;
mod readiness;
mod retention;
mod schema;
mod settings;
mod statements;
mod submissions;
mod telemetry;
mod tenants;
mod token;
mod transaction;

pub use self::adapter::PostgresStorage;
pub(crate) use self::failure::without_values;
#[doc(hidden)]
pub use self::{
    accounts::*,
    audit::Event,
    database::Database,
    erasure::*,
    holds::{hold_released_at, holds_on},
    keyring::Rotation,
    keys::{Grant, IssuedKey, Key, KeyOrder, NewKey},
    log::{Compacted, blob_contents},
    overview::{DocOrder, DocSort, ThreadOrder, ThreadScope},
    schema::{
        Migrated,
        citus::{Distributed, distribute},
        migrate,
    },
    settings::rule_hash,
    submissions::{Claim, Submission},
    telemetry::{Backlog, Cause, Census, Load, Removed, Stock},
    tenants::{Demo, NewTenant},
    token::TokenSeed,
};
