//! Who wrote in a tenant, and what.

mod directory;
mod export;
