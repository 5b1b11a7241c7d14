//! The Annals service: a hosted store for the edit history of collaborative documents.
//!
//! [`start`] runs it inside another program, on the storage that a [`Config`] names or on an
//! adapter of your own. [`serve`] does so until the process is told to stop.
//!
//! What these docs show is a promised interface: a later release may add to it, and breaks none of
//! it. Items that they hide are for the other crates of Annals, and may change in any release.
//! [`Config`] may gain fields: end a literal with `..Config::default()` or `..Config::from_env()?`.

#[doc(hidden)]
pub mod cli;
mod config;
mod connections;
mod dashboard;
mod demo;
mod http;
mod start;
mod static_key;
mod telemetry;
mod tenancy;
mod welcome;

pub use annals_model as model;
pub use annals_store as store;

pub use self::{
    cli::serve::serve,
    config::{Config, ConfigError},
    start::{Server, StartError, start},
};
#[doc(hidden)]
pub use dashboard::listed as dashboard_routes;
