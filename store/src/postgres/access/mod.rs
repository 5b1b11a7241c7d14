//! Who may do what: tenants and their settings, API keys, accounts and members.

pub mod accounts;
pub mod keys;
pub mod members;
pub mod rotation;
pub mod settings;
pub mod submissions;
pub mod tenants;
pub mod token;
