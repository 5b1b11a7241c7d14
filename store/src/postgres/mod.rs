//! PostgreSQL storage for any number of tenants. All of Annals' SQL is here and in the migrations.
//!
//! A [`Database`] hands out one [`PostgresStorage`] for each tenant, and nothing else reaches a
//! tenant's data.

mod adapter;
mod database;
pub mod embedded;
mod failure;
mod keyring;
mod keys;
mod log;
mod schema;
mod tenants;
mod transaction;

pub use self::{
    adapter::PostgresStorage,
    database::Database,
    keys::{Grant, IssuedKey, Key, KeyOrder, NewKey},
    tenants::{NewTenant, Tenant},
};
