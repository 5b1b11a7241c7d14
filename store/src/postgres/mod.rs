//! PostgreSQL storage for any number of tenants.
//!
//! The modules below are layers, and each imports only from those before it. A subject is a module
//! of functions that take a transaction or a tenant's handle, such as `holds::covers(&mut tx, id)`.

#[doc(hidden)]
pub mod db;

#[doc(hidden)]
pub mod log;

#[doc(hidden)]
pub mod audit;

#[doc(hidden)]
pub mod governance;

#[doc(hidden)]
pub mod access;

#[doc(hidden)]
pub mod feed;

#[doc(hidden)]
pub mod reports;

#[doc(hidden)]
pub mod adapter;

pub use self::adapter::PostgresStorage;
