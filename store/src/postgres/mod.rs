//! PostgreSQL storage.

pub mod embedded;
